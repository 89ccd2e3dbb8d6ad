// What a checkpoint asks for, as a tree of edits for each object.
#ifndef CXXRAY_SRC_RESTORE_EDITS_HPP
#define CXXRAY_SRC_RESTORE_EDITS_HPP

#include "../../agent.hpp"
#include "../evolve/pairing.hpp"
#include "../memory/values.hpp"

namespace cxxray::detail {

struct Root;
struct Run;

/// The index by which an edit refers to its own value, and not to a child.
inline constexpr std::uint32_t itself = UINT32_MAX;

/// A map from numbers or strings to others may have millions of entries, so those get no edits. The map's own
/// assignments say which part of an entry they are for.
inline constexpr std::uint8_t key_part = 1;
inline constexpr std::uint8_t mapped_part = 2;

/// A new value for something that has no children, or for a run of such values.
struct Assignment {
    enum class Form : std::uint8_t { number, string, bytes, link, packed };

    std::uint32_t index = 0;
    /// Where the checkpoint says so.
    std::uint32_t position = 0;
    Form form = Form::number;
    std::uint8_t part = 0;
    /// The number itself, a `Packed`, or an index into the plan's strings or links.
    Scalar value;
};

/// Values that are left in a binary file, at their assignment's position, until they are applied.
struct Packed {
    const Run* run = nullptr;
    /// So many elements, or with 0 the members of the value itself.
    std::uint32_t count = 0;
};

struct Edit;

/// The edits inside one, by index. Most have none, and then this is a single word.
class ChildEdits {
public:
    using Map = std::map<std::uint32_t, Edit*>;

    Map::const_iterator begin() const { return map_ == nullptr ? Map::const_iterator() : map_->cbegin(); }
    Map::const_iterator end() const { return map_ == nullptr ? Map::const_iterator() : map_->cend(); }
    std::size_t size() const { return map_ == nullptr ? 0 : map_->size(); }
    bool empty() const { return size() == 0; }
    Map& map() { return *(map_ == nullptr ? map_ = std::make_unique<Map>() : map_); }
    /// Null if there is none.
    Edit* find(std::size_t index) const;

private:
    std::unique_ptr<Map> map_;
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
    /// A lenient restore leaves out some of its entries.
    bool drops_entries = false;
    /// A pointer or iterator leads to one of its elements.
    bool is_pointed_into = false;
    std::vector<Assignment> assignments;
    ChildEdits children;

    bool is_cleared() const { return clearing != Clearing::none; }
};

/// A child of an edit, or with `itself` the edit's own value.
struct Spot {
    Edit* edit = nullptr;
    std::uint32_t index = itself;
    std::uint8_t part = 0;
};

/// A new value for a pointer or iterator.
struct Link {
    Spot pointer;
    const Type* type = nullptr;
    const Member* member = nullptr;
    /// Its edit is null for `NULL`.
    Spot target;
    std::uint32_t position = 0;
    std::uint32_t subobject = 0;
    /// Set if the path names another type than the pointer's, as Trick's do. Only the address counts then.
    std::optional<std::uint32_t> offset;
    /// The index of the character, if it leads into the `std::string` that is its target.
    std::optional<std::uint32_t> character;
    /// That of the heap object, if it is known to lead to one as a whole.
    std::uint32_t number = itself;
    /// It is a unique pointer that already owns the managed object that it is to lead to.
    bool owns_already = false;
};

/// An object that the checkpoint names.
struct Root {
    /// A declared object has no address until it is made, or matched with a live one.
    Allocation allocation;
    /// The catalog that describes it, and what that says.
    const Catalog* catalog = nullptr;
    Pairing* pairing = nullptr;
    /// That of a heap object whose name is not spelled out.
    std::uint32_t number = itself;
    /// Where the checkpoint declares it.
    std::uint32_t declared_at = 0;
    bool is_declared = false;
    /// The plan made it, and destroys it if the restore fails.
    bool is_created = false;
    /// This restore or an earlier one made it.
    bool is_from_file = false;
    bool is_reached = false;
    /// It has been mentioned since the last `clear_all`.
    bool is_fresh_mention = false;
    /// It was only Trick's way to spell a container, or the program lacks its type.
    bool is_consumed = false;
    bool has_unknown_type = false;
    /// A pointer has settled its type and units.
    bool is_suited = false;
    /// The strongest kind of pointer that leads to it.
    PointerKind ownership = PointerKind::raw;
    /// How the classes that point to it get such memory.
    Allocator allocator = Allocator::unowned;

    Edit edit;
    std::shared_ptr<void> owner;

    std::string name() const {
        return number == itself ? allocation.name : std::string(heap_prefix) + std::to_string(number);
    }
};

/// The key of a set's or map's element: an assignment if it is a number or a string, and otherwise an edit. It is
/// neither if the checkpoint leaves it at its default.
struct Key {
    Edit* edit = nullptr;
    const Assignment* value = nullptr;
};

/// The edit's assignments must have been through `drop_replaced`.
Key key_of(const Edit& keyed, std::uint32_t index);

inline bool is_leaf(const Type& stored) { return is_number(stored) || stored.kind == Kind::string; }

/// Whether it is a map whose entries get no edits.
inline bool has_rows(const Type& type) {
    return type.kind == Kind::map && is_leaf(key_type(type)) && is_leaf(*type.element->members.back().type);
}

const Assignment* last_assignment(const Edit& edit, std::size_t index, std::uint8_t part = 0);

/// At most so many of its elements get values.
std::size_t given_elements(const Edit& edit);

/// Puts assignments in order of their places, and leaves only the last to each.
void drop_replaced(std::vector<Assignment>& assignments);

/// Forgets all that was asked of a value. Its edits stay, since pointers may lead to them.
void wipe(Edit& edit);

/// How many steps into its object a value lies.
std::size_t depth_of(const Edit& edit);

/// The set or map, and the index in it, of the innermost key that a spot is or lies in. Its edit is null for none.
Spot key_around(Spot spot);

} // namespace cxxray::detail

#endif
