// A restore in waiting. A checkpoint is read into a tree of edits, which is matched with the live objects,
// checked, and only then applied.
#ifndef CXXRAY_SRC_RESTORE_PLAN_HPP
#define CXXRAY_SRC_RESTORE_PLAN_HPP

#include "../binary/runs.hpp"
#include "../evolve/migrations.hpp"
#include "../memory/allocations.hpp"
#include "edits.hpp"

namespace cxxray::detail {

/// A statement that only a lenient restore gets past, though nothing is wrong with it.
class MissingMember : public Error {
public:
    using Error::Error;
};

/// A use of a name that a later declaration may explain.
class NotYetDeclared : public Error {
public:
    using Error::Error;
};

/// A mention of an object whose type the program lacks.
class UnknownObject : public MissingMember {
public:
    using MissingMember::MissingMember;
};

/// Where a reader is to put the value of a member that a migration wants, if any does.
struct Capture {
    OldValue* value = nullptr;
    /// The value is not restored as well.
    bool is_taken = false;
};

/// The order in which an unordered container is to iterate, as indices of its elements.
struct Iteration {
    Buckets buckets;
    std::vector<std::uint32_t> order;
};

class Plan {
public:
    Plan(const Dictionary& dictionary, Allocations& allocations, std::string_view text, const RestoreOptions& options);
    ~Plan();
    Plan(const Plan&) = delete;
    Plan& operator=(const Plan&) = delete;

    static Plan& of(const Changes& changes) { return *changes.plan_; }

    /// Forgets all that has been read.
    void start_over();
    /// Calls the migrations that the file has made due.
    void migrate();
    /// Matches, makes and checks. If it throws, nothing has changed.
    void check();
    /// Does all that may throw, in a way that the destructor undoes unless `apply` follows.
    void prepare();
    void apply();
    /// Whether `apply` needs the file.
    bool has_packed_values() const { return !runs_.empty(); }
    std::vector<std::string> not_given() const;
    /// Turns the arrays in which Trick saves containers into edits of those containers.
    void take_trick_containers();

    /// Takes a catalog for the part of the file up to `end`, from `start` on. Later parts come later.
    void add_catalog(std::string text, std::size_t start = 0, std::size_t end = SIZE_MAX);
    /// Says that the next calls stem from a statement that starts here.
    void start_statement(std::size_t position) {
        position_ = static_cast<std::uint32_t>(position);
        catalog_ = catalog_at(position);
    }
    const Catalog* catalog() const { return catalog_; }
    Pairings& pairings() { return *pairings_; }

    /// Declares an object whose type the file spells so. That is null if the program lacks it.
    Root& declare(const Type* type, std::string_view spelling, std::string_view name);
    /// The same for the next heap object in order.
    Root& declare_next(const Type* type, std::string_view spelling);
    /// An extern or a static that a file lists with its type. It is null if a lenient restore passes over it.
    Root* open_listed(std::string_view name, Storage storage, std::string_view spelling);
    Root* find_root(std::string_view name);
    /// Throws UnknownObject for one whose type the program lacks.
    Place place_of(Root& root);
    /// The same for a pointer's target, which changes its type and units along with the pointer.
    Place target_of(const Place& pointer, Root& root);
    /// Makes a pointer lead to the heap object with this number, if that has just the pointer's type.
    bool point_to_numbered(const Place& pointer, std::size_t number);
    /// Makes a pointer lead to a path.
    void point(const Place& pointer, std::string_view path);
    void add_link(const Place& pointer, const Place* target, std::size_t offset);

    Edit& edit_of(const Place& place);
    Place child_of(const Place& parent, std::size_t index);
    /// What has become of a part that the file describes. It is nothing if that is gone.
    std::optional<Place> matched_child(const Place& parent, std::size_t part);
    Capture capture(const Place& record, std::string_view name);
    void assign(const Place& place, Assignment::Form form, const Scalar& value);
    /// Makes room for so many assignments to the parts of a place.
    void expect(const Place& place, std::size_t count) { edit_of(place).assignments.reserve(count); }
    /// Sets the elements of a place, or with a count of 0 some of its members, from the bytes at the present position.
    void assign_packed(const Place& place, Packed packed);
    /// Keeps a run for as long as the plan.
    const Run* keep(Run run);
    void set_iteration(const Place& keyed, Iteration iteration);
    /// Lists an error that a lenient restore gets past. `spot` is as far as the reader got, if anywhere.
    void skip(const Error& error, const std::string& path, Spot spot = {});
    /// The same for a value of such an object, which is listed as a whole, or else for a pointer to it.
    void skip_unknown(const UnknownObject& error, const std::string& path, const Place* pointer);

    Error error(std::string cause, std::string path) const;
    std::vector<Error> take_warnings() { return std::move(warnings_); }

    static Spot spot_of(const Place& place) { return {place.owner_, place.index_, place.part_}; }
    static Pairing* pairing_of(const Place& place) { return place.pairing_; }
    /// The same value as a child of its parent, if it has one.
    static Spot as_child(Spot spot);
    /// The type in memory, and the one that files show, which differ if it is adapted.
    static const Type& stored_type_at(Spot spot);
    static const Type& type_at(Spot spot) { return plain_of(stored_type_at(spot)); }
    static std::string path_of(Spot spot);
    static bool has_changes(const Edit& edit);

    Link& link_of(const Assignment& assignment) { return links_[assignment.value.as<std::size_t>()]; }
    std::string& string_of(const Assignment& assignment) { return strings_[assignment.value.as<std::size_t>()]; }

private:
    friend class cxxray::Changes;
    friend class Applier;
    friend class Matcher;
    friend class Preparer;
    friend class TrickContainers;
    friend class Verifier;

    Plan& operator=(Plan&&) = default;

    [[noreturn]] void fail(std::uint32_t position, Spot spot, std::string cause);
    /// Counts new memory against the limit. The file has values for `given` of the `count`.
    void spend(std::size_t count, std::size_t size, std::size_t given = 0);
    void spend_on(Edit& declared);
    void clear_all(Clearing clearing);
    void mark_cleared(Root& root) const;

    Root& add_root(Allocation allocation);
    Root& root_of(const Allocation& allocation);
    Root& root_of(const Member& static_member);
    Root& require_listed(std::string_view name, Storage storage, std::string_view spelling);
    Root& declare_extern(const Allocation& existing, const Type* type, std::string_view spelling);
    Root& add_declared(const Type* type, std::string_view spelling, Storage storage);
    const Catalog* catalog_at(std::size_t position) const;
    Root& pair_with_catalog(Root& root, std::string_view name);
    void retarget(const Place& pointer, Root& root);
    Place place_at(Spot spot);

    bool is_dropped(const Edit& keyed, std::uint32_t index) const {
        return keyed.drops_entries && dropped_.count({&keyed, index}) != 0;
    }
    Place through_pointer(const Place& pointer, std::size_t index);
    Place present_target(const Place& pointer);
    void add_cleared_roots();
    void list_unknown_objects();
    void match();

    const Dictionary* dictionary_;
    Allocations* allocations_;
    std::string_view text_;
    RestoreOptions options_;
    std::uint32_t position_ = 0;
    std::size_t spent_bytes_ = 0;
    /// How much of the text no reservation has been made against.
    std::size_t unreserved_bytes_;
    Clearing clearing_ = Clearing::none;
    bool is_applied_ = false;
    bool has_resized_ = false;
    /// Whether most values come as runs, so that no room is reserved for each.
    bool is_packing_;
    bool declares_locals_ = false;

    bool has_migrations_ = has_migrations();

    struct Section {
        std::size_t start;
        std::size_t end;
        std::unique_ptr<Catalog> catalog;
    };
    std::vector<Section> sections_;
    const Catalog* catalog_ = nullptr;
    std::unique_ptr<Pairings> pairings_ = std::make_unique<Pairings>();
    /// The last type that was declared, with what follows from it.
    struct {
        const Type* type = nullptr;
        const Catalog* catalog = nullptr;
        std::string spelling;
        Pairing* pairing = nullptr;
    } last_declared_;
    /// The spelling of each type that the program lacks.
    std::unordered_map<const Root*, std::string> unknown_types_;
    struct Captured {
        Place place;
        std::uint32_t position;
        OldValue values;
        std::set<const Migration*> due;
    };
    std::deque<Captured> captured_;
    std::unordered_map<const Edit*, std::size_t> captured_by_edit_;
    std::set<std::pair<const Edit*, std::uint32_t>> dropped_;
    std::unordered_map<const Edit*, Iteration> iterations_;
    std::deque<Run> runs_;

    Pool<Root> roots_;
    /// The heap objects that are declared in order, by number. `declared_` has all other declared objects.
    /// Each has what most pointers to it need, since a look at its root would be a cache miss.
    struct Numbered {
        Root* root;
        const Type* type;
    };
    std::vector<Numbered> numbered_;
    std::unordered_map<std::string_view, Root*> declared_;
    /// By the address of the manager's entry, or of the static member.
    std::unordered_map<const void*, Root*> existing_;
    std::vector<Root*> fresh_mentions_;
    /// How many of the roots a `clear_all` has met.
    std::size_t cleared_roots_ = 0;
    std::map<Storage, std::vector<const Entry*>> unnamed_;
    Pool<Edit> edits_;
    Pool<Link> links_;
    Pool<std::string> strings_;
    /// Each `char *` that has its new text already, by the index of that text.
    std::unordered_map<std::size_t, const void*> unchanged_strings_;
    /// Texts from malloc that their classes own, and that get a successor.
    std::unordered_set<const void*> replaced_strings_;
    /// The links that need a check: no later statement replaced them, and they are in objects that something reaches.
    std::vector<Link*> live_links_;

    /// The unique pointers that have objects now which are restored in place.
    std::vector<Ref> present_owners_;
    /// Where each link with an offset leads.
    std::unordered_map<const Link*, void*> addresses_;
    /// What takes back each step of `prepare`.
    std::vector<std::function<void()>> undo_;

    std::unordered_set<const Member*> not_given_;
    std::vector<Error> warnings_;
    /// The start of the last line that an error was placed on, and its number.
    mutable std::pair<std::size_t, std::size_t> last_line_{0, 1};
};

/// Applies an edit or an assignment that has no links to a value of its own.
void write_alone(Plan& plan, Edit& edit, const Ref& value);
void assign_alone(Plan& plan, const Assignment& assignment, const Ref& value);
/// Puts a key that has no links into a map. Returns its entry.
void* insert_alone(Plan& plan, const Ref& map, Key key);

/// Makes a heap object as the classes that point to it would, and frees such an object.
void* make_for(const Root& root);
void dispose_of(const Root& root);

/// Sorts a priority queue that is no heap, if its order is the standard one. Leaves any other value as it is.
void restore_heap_order(const Ref& container);

/// Puts the elements of an unordered container, which are given in the file's order, into the order that they had.
void restore_iteration(const Ref& container, const std::vector<void*>& elements, const Iteration& iteration);

/// Throws Error unless a checkpoint may change this place.
void require_restorable(const Place& place);
void require_type(bool is_right, const Place& place, const char* what);
/// Throws Error if the file has another kind of value there.
void require_suitable(const Place& place);
/// Throws Error if it is one past the end of an array, where only a pointer may lead.
void require_within(const Place& place);
MissingMember no_such_member(const Type& record, std::string_view name);
NumberSlot slot_of(const Place& number);

/// Where a path's last step starts, so that the next statement can begin there.
struct LastStep {
    Place parent;
    std::size_t position = 0;
    /// Is shown each member that a migration wants.
    std::function<void(Capture)> capture;
};

/// Reads `.name`, `->name` and `[index]` for as long as they come.
Place read_steps(Scanner& scanner, Changes& changes, Place place, LastStep* last_step);
/// The type with this spelling, or null if the dictionary lacks it. Throws Error if it is malformed.
const Type* find_spelled(const Dictionary& dictionary, std::string_view spelling);
/// The number in the name of a heap object, if that is spelled as a writer spells it, and otherwise SIZE_MAX.
std::size_t heap_number(std::string_view name);
Root& require_root(Plan& plan, std::string_view name);

} // namespace cxxray::detail

#endif
