// All the memory that a manager's objects own, so that an address can be given its path.
#ifndef CXXRAY_SRC_MEMORY_ADDRESS_MAP_HPP
#define CXXRAY_SRC_MEMORY_ADDRESS_MAP_HPP

#include "allocations.hpp"
#include "areas.hpp"
#include "start_table.hpp"
#include "values.hpp"

namespace cxxray::detail {

inline constexpr std::size_t unranked = SIZE_MAX;

/// Something that a checkpoint writes under a name of its own.
struct Object {
    Allocation allocation;
    /// Its place in a checkpoint. A heap object has none until a search meets it.
    std::size_t rank = unranked;
    /// The pointer through which a heap object was found.
    const void* found_at = nullptr;
    const Type* found_by = nullptr;
    /// Where its pointers start in the survey's list of them.
    std::size_t first_link = 0;
    bool is_reached = false;
    /// Whether a smart pointer owns it.
    bool is_owned = false;
    /// Whether it turned out to be part of something larger.
    bool is_absorbed = false;
    /// Whether it is known to be one value, and not the start of an array.
    bool is_single = false;
};

enum class Match : std::uint8_t {
    exact,     ///< A value or base of the wanted type.
    outermost, ///< The largest value that starts at the address.
    innermost, ///< The smallest.
};

struct Query {
    const void* address = nullptr;
    const Type* type = nullptr;
    Match match = Match::exact;
};

struct Found {
    /// For a base, this is the derived object.
    Ref value;
    /// Whether it ends an array or vector.
    bool is_last = false;
};

/// Searches the bytes of one value. If `path` is given, the steps to what was found are appended.
std::optional<Found> find_inside(const Ref& value, const Query& query, std::string* path);

struct Location {
    Object* object = nullptr;
    Found found;
    /// Whether the way there leads through a set or map whose keys hold pointers.
    bool passes_pointer_keys = false;
};

class AddressMap {
public:
    /// `pointers` orders the keys on the way to a location.
    AddressMap(const Allocations& allocations, PointerOrder* pointers);

    /// The locals, externs and statics, in checkpoint order.
    std::deque<Object>& fixed_objects() { return fixed_; }
    Object& object_of(const Allocation& allocation);
    Object& object_of(const Member& static_member) { return *statics_.at(&static_member); }
    /// The heap objects that smart pointers own or that have been adopted, and that are still reached.
    std::vector<const Object*> heap_objects();

    /// If `path` is given, the steps after the object's name are appended.
    std::optional<Location> locate(const Query& query, std::string* path);
    /// Where a pointer or iterator leads. That may be one past the end of an array.
    std::optional<Location> locate_target(const Ref& link, std::string* path);
    /// The slot of the heap object that a pointer leads to, if that has just the pointer's type. Otherwise null.
    StartTable::Slot* whole_target(const Ref& pointer);
    /// Says that the pointers in an object will soon be asked about.
    void expect(const Object& object) const;
    void expect(const Ref& pointer) const { starts_.expect(pointer_value(pointer)); }
    /// The same as `locate_target` for a `char *` that leads into a `std::string`.
    std::optional<Location> locate_in_string(const void* address, std::string* path);
    Area area_of(const void* address) { return areas_.of(address); }
    /// Whether every whole checkpoint holds it.
    bool is_saved_variable(const Object& object) const;
    /// Takes in, as heap objects, all that raw pointers lead to from `root` and from the variables.
    void adopt_from(Object& root);

private:
    /// A heap object, or some of a container's elements.
    struct Region {
        std::size_t size = 0;
        Object* object = nullptr;
        const Ref* container = nullptr;
        std::uint32_t index = 0;
        bool passes_pointer_keys = false;
    };
    using Regions = AddressIndex<Region>;

    Object* fixed_object_at(const void* address) const;
    const Regions::Item* region_at(const void* address) const;
    void add_region(const void* start, const Region& region);
    void index_everything();
    void index_waiting_objects();
    void index_value(const Ref& value, Object& object, bool passes_pointer_keys);
    void index_elements(const Ref& container, Object& object, bool passes_pointer_keys);
    /// Notes what a pointer tells of its `whole_target`, if it has one.
    bool add_known_target(const Ref& pointer);
    void add_target(const Ref& pointer);
    Object* adopt_target(const Ref& pointer);
    bool may_adopt(const void* address);
    /// `entry` is what the manager knows at that address, or null.
    void add_new_target(const Ref& pointer, const Entry* entry);
    void index_strings(const Ref& value);

    std::optional<Location> locate_element(const Regions::Item& region, const Query& query, std::string* path);
    std::optional<Location> locate_past_end(const void* address, const Type& type, std::string* path);
    std::optional<Location> locate_iterator(const Ref& iterator, std::string* path);
    void append_element_path(const Ref& container, std::size_t stored_index, std::string& path);

    const Allocations* allocations_;
    PointerOrder* pointers_;
    std::deque<Object> fixed_;
    std::vector<std::pair<std::uintptr_t, Object*>> fixed_by_address_;
    std::unordered_map<const Member*, Object*> statics_;

    // The rest is filled when an address is first missing from the fixed objects.
    bool is_indexed_ = false;
    Pool<Object> heap_;
    StartTable starts_;
    Regions regions_;
    std::vector<Object*> waiting_;
    std::deque<Ref> raw_pointers_;
    std::deque<Ref> containers_;
    /// An adoption follows each raw pointer itself.
    bool is_adopting_ = false;
    Areas areas_;
    /// By the address of their text, once a `char *` has been looked for.
    std::optional<std::map<std::uintptr_t, std::string*>> strings_;
    /// For each iterator type, the container and stored index that an iterator's bytes stand for.
    std::map<const Type*, std::unordered_map<std::string, std::pair<std::size_t, std::size_t>>> iterators_;
    /// For each set or map, the written position of each stored element.
    std::map<const void*, std::vector<std::size_t>> positions_;
};

/// The object that a pointer implies, or nothing if its type or length cannot be told.
Ref heap_object_at(const Ref& pointer, const Allocations& allocations);

/// Whether a pointer or iterator leads nowhere.
bool is_null(const Ref& link);

} // namespace cxxray::detail

#endif
