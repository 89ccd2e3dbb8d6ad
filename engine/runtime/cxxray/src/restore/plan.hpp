// A restore in waiting. A checkpoint is read into a tree of edits, which is matched with the live objects,
// checked, and only then applied.
#ifndef CXXRAY_SRC_RESTORE_PLAN_HPP
#define CXXRAY_SRC_RESTORE_PLAN_HPP

#include "../../agent.hpp"
#include "../memory/allocations.hpp"
#include "../memory/values.hpp"

namespace cxxray::detail {

struct Root;

/// The index by which an edit refers to its own value, and not to a child.
inline constexpr std::uint32_t itself = UINT32_MAX;

/// A new value for something that has no children.
struct Assignment {
    enum class Form : std::uint8_t { number, string, bytes, link };

    std::uint32_t index = 0;
    /// Where the checkpoint says so.
    std::uint32_t position = 0;
    Form form = Form::number;
    /// The number itself, or an index into the plan's strings or links.
    Scalar value;
};

/// What is to happen to one value.
struct Edit {
    const Type* type = nullptr;
    Root* root = nullptr;
    Edit* parent = nullptr;
    std::uint32_t index = 0;
    std::uint32_t position = 0;
    /// A container's new size, or a variant's new index.
    std::optional<std::uint32_t> shape;
    /// At most this many of a container's elements survive.
    std::uint32_t kept = UINT32_MAX;
    /// The size or index that it will have. Checking works it out.
    std::size_t final_shape = 0;
    Clearing clearing = Clearing::none;
    /// Its union will hold another member.
    bool is_unselected = false;
    /// Checking found that the value will be there.
    bool will_exist = false;
    /// It is a set or map that waits for its keys' targets.
    bool is_postponed = false;
    std::vector<Assignment> assignments;
    std::map<std::uint32_t, Edit*> children;

    bool is_cleared() const { return clearing != Clearing::none; }
};

/// A child of an edit, or with `itself` the edit's own value.
struct Spot {
    Edit* edit = nullptr;
    std::uint32_t index = itself;
};

/// A new value for a pointer or iterator.
struct Link {
    Place pointer;
    std::uint32_t position = 0;
    /// Its edit is null for `NULL`.
    Spot target;
    Place target_place;
    std::uint32_t subobject = 0;
    /// Set if the path names another type than the pointer's, as Trick's do. Only the address counts then.
    std::optional<std::size_t> offset;
    void* address = nullptr;
    /// The index of the character, if it leads into the `std::string` that is its target.
    std::optional<std::size_t> character;
    /// A unique pointer that already owns the managed object that it is to lead to.
    Ref present_owner;
};

/// An object that the checkpoint names.
struct Root {
    /// A declared object has no address until it is made, or matched with a live one.
    Allocation allocation;
    Edit edit;
    bool is_declared = false;
    /// Where the checkpoint declares it.
    std::uint32_t declared_at = 0;
    /// The plan made it, and destroys it if the restore fails.
    bool is_created = false;
    /// This restore or an earlier one made it.
    bool is_from_file = false;
    bool is_reached = false;
    /// It has been mentioned since the last `clear_all`.
    bool is_fresh_mention = false;
    /// It was only Trick's way to spell a container.
    bool is_consumed = false;
    /// The strongest kind of pointer that leads to it.
    PointerKind ownership = PointerKind::raw;
    /// How the classes that point to it get such memory.
    Allocator allocator = Allocator::unowned;
    std::shared_ptr<void> owner;
    /// The unique pointer that has the live object now.
    Ref present_owner;
};

/// A statement that lenient mode may skip.
class MissingMember : public Error {
public:
    using Error::Error;
};

/// A use of a name that a later declaration may explain.
class NotYetDeclared : public Error {
public:
    using Error::Error;
};

class Plan {
public:
    Plan(const Dictionary& dictionary, Allocations& allocations, std::string_view text, const RestoreOptions& options);
    ~Plan();
    Plan(const Plan&) = delete;
    Plan& operator=(const Plan&) = delete;

    /// Forgets all that has been read.
    void start_over();
    /// Matches, makes and checks. If it throws, nothing has changed.
    void check();
    /// Does all that may throw, in a way that the destructor undoes unless `apply` follows.
    void prepare();
    void apply();
    std::vector<std::string> not_given() const;
    /// Turns the arrays in which Trick saves containers into edits of those containers.
    void take_trick_containers();

    Error error(std::string cause, std::string path) const;
    std::vector<Error> take_warnings() { return std::move(warnings_); }

    static Spot spot_of(const Place& place) { return {place.owner_, place.index_}; }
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
    Root* find_root(std::string_view name);
    Place place_of(Root& root);
    Edit& edit_of(const Place& place);
    Place child_of(const Place& parent, std::size_t index);
    Place through_pointer(const Place& pointer, std::size_t index);
    Place present_target(const Place& pointer);
    void assign(const Place& place, Assignment::Form form, const Scalar& value);
    void add_link(const Place& pointer, const Place* target, std::size_t offset);
    void add_cleared_roots();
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
    bool has_resized_ = false;
    bool declares_locals_ = false;

    std::deque<Root> roots_;
    std::unordered_map<std::string_view, Root*> declared_;
    /// By the address of the manager's entry, or of the static member.
    std::unordered_map<const void*, Root*> existing_;
    std::vector<Root*> fresh_mentions_;
    std::map<Storage, std::vector<const Entry*>> unnamed_;
    std::deque<Edit> edits_;
    std::deque<Link> links_;
    std::deque<std::string> strings_;
    /// Each `char *` that has its new text already, by the index of that text.
    std::unordered_map<std::size_t, const void*> unchanged_strings_;
    /// Texts from malloc that their classes own, and that get a successor.
    std::unordered_set<const void*> replaced_strings_;
    /// The links that no later statement replaced, in objects that something reaches.
    std::vector<Link*> live_links_;

    /// What takes back each step of `prepare`.
    std::vector<std::function<void()>> undo_;

    std::unordered_set<const Member*> not_given_;
    std::vector<Error> warnings_;
    /// The start of the last line that an error was placed on, and its number.
    mutable std::pair<std::size_t, std::size_t> last_line_{0, 1};
};

/// Forgets all that was asked of a value. Its edits stay, since pointers may lead to them.
void wipe(Edit& edit);

/// How many steps into its object a value lies.
std::size_t depth_of(const Edit& edit);

/// The edit of the key of a set's or map's element, or null if the checkpoint leaves that at its default.
Edit* key_edit(const Edit& keyed, std::size_t index);

/// Applies an edit or an assignment that has no links to a value of its own.
void write_alone(Plan& plan, Edit& edit, const Ref& value);
void assign_alone(Plan& plan, const Assignment& assignment, const Ref& value);
/// Puts the key of this edit, which has no links, into a map. Returns its entry.
void* insert_alone(Plan& plan, const Ref& map, Edit* key);

/// Makes a heap object as the classes that point to it would, and frees such an object.
void* make_for(const Root& root);
void dispose_of(const Root& root);

/// Sorts a priority queue that is no heap, if its order is the standard one. Leaves any other value as it is.
void restore_heap_order(const Ref& container);

/// Throws MissingMember unless a checkpoint may change this place.
void require_restorable(const Place& place);

/// Where a path's last step starts, so that the next statement can begin there.
struct LastStep {
    Place parent;
    std::size_t position = 0;
};

/// Reads `.name`, `->name` and `[index]` for as long as they come.
Place read_steps(Scanner& scanner, Changes& changes, Place place, LastStep* last_step);
Place require_root(Changes& changes, std::string_view name);

} // namespace cxxray::detail

#endif
