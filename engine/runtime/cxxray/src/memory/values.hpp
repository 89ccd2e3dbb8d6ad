// What can be done to a value through its descriptor.
#ifndef CXXRAY_SRC_MEMORY_VALUES_HPP
#define CXXRAY_SRC_MEMORY_VALUES_HPP

#include "../../adapter.hpp"
#include "../../manager.hpp"
#include "../text/scalar.hpp"

namespace cxxray::detail {

class Scanner;

/// Orders the pointers in keys, which takes knowing where they lead.
class PointerOrder {
public:
    virtual ~PointerOrder() = default;
    virtual int compare(const Ref& left, const Ref& right) = 0;
};

/// The private side of Ref and Children.
struct RefAccess {
    static Ref static_member(const Member& member) { return static_member(member, member.static_address); }
    static Ref static_member(const Member& member, void* address);
    /// A field, whether or not it is alive.
    static Ref field(const Ref& record, std::size_t index);
    /// The object whose class declares `value.member()`, or nothing for a static.
    static Ref owner(const Ref& value);
    static NumberSlot slot(const Ref& number);
    static Scalar load(const Ref& number);
    static void store(const Ref& number, const Scalar& value);
    /// The children in the order that costs nothing.
    static Children stored(const Ref& parent);
    static Children ordered(const Ref& parent, PointerOrder* pointers);
    static Children with_elements(const Ref& parent, std::vector<void*> elements);
};

/// Calls `visit` with each restored child for whose type `matters` holds. The others cost next to nothing.
template <class Matters, class Visit>
void for_each_child(const Ref& parent, const Children& children, Matters matters, Visit visit) {
    const Type& type = parent.type();
    if (type.element != nullptr && !matters(*type.element)) {
        return;
    }
    for (std::size_t index = 0; index < children.size(); ++index) {
        if (type.kind != Kind::record || matters(*type.fields[index].member->type)) {
            if (const Ref child = children[index]; child && is_restored(child.member())) {
                visit(child);
            }
        }
    }
}

/// Writes only what differs, since a pointer to const may lead to a constant in read-only memory.
inline void update_bytes(void* place, const void* bytes, std::size_t size) {
    const auto update = [&](std::size_t count) {
        if (std::memcmp(place, bytes, count) != 0) {
            std::memcpy(place, bytes, count);
        }
    };
    // With a constant size, the compiler needs no calls.
    if (size == sizeof(double)) {
        update(sizeof(double));
    } else {
        update(size);
    }
}

/// Key order. Without `pointers`, all pointers are equal.
int compare_values(const Ref& left, const Ref& right, PointerOrder* pointers);

/// Follows the rest of a path. A manager lets it index an array through a pointer that has no `[Length]`.
Ref follow_steps(Ref value, Scanner& scanner, const Manager* manager);

/// The static member or variable with a name such as `sim::Counter::total`, or null.
const Member* find_static(const Dictionary& dictionary, std::string_view name);

// Lifetimes.

/// Why `type.can_create()` is false, and what to do about it.
std::string why_not_creatable(const Type& type);
void construct(const Type& type, void* place);
void destroy(const Type& type, void* object);
/// Zeroed memory with a new value in it.
void* make_local(const Type& type);
void destroy_local(const Type& type, void* object);
bool can_make_on_heap(const Type& type);
/// As the program would: by `new` or `new[]`.
void* make_on_heap(const Type& type);
void delete_from_heap(const Type& type, void* object);

/// How much of a value is zeroed or emptied, from the least to the most.
enum class Clearing : std::uint8_t { none, as_trick, whole };

/// Whether `clear` can reach into a member.
bool is_clearable(const Member& member);
/// Whether it does so.
bool is_cleared(const Member& member, Clearing clearing);
void clear(const Ref& value, Clearing clearing = Clearing::whole);

// Adapted values.

inline constexpr std::string_view unknown_function =
    "it leads to a lambda, or to a function that the exported headers do not declare";

/// The name of the function that a pointer leads to, which is empty for null, or nothing if that is not known.
std::optional<std::string_view> function_name(const Type& type, const void* pointer);

/// Calls `change` with the plain form of a value, and then rebuilds the value from that.
template <class Change>
void change_plain(const Ref& adapted, Change change) {
    const PlainValue plain = PlainValue::for_restore(adapted);
    change(plain.ref());
    plain.store(adapted);
}

// Unions.

bool is_bytes(const Ref& value);
bool is_untagged_union(const Ref& value);
/// Whether `member` is the one that its union holds when the tag has this value.
bool is_selected(const Member& member, const Type& tag_type, const Scalar& tag);
/// Whether a field is alive, which only a tag can deny.
bool is_alive(const Ref& record, const Ref& field);
Ref tagged_value(const Ref& record, const TaggedMember& tagged);
/// Which of a record's tagged members are alive.
std::vector<bool> selected_members(const Ref& record);
/// After tags have changed, destroys the members that they selected before and makes those they select now.
void switch_members(const Ref& record, const std::vector<bool>& selected_before);

// Pointers.

void* pointer_value(const Ref& pointer);
void set_raw_pointer(const Ref& pointer, const void* value);
/// The value of its `[Length]`, if it has one.
std::optional<std::size_t> pointer_length(const Ref& pointer);
inline Allocator allocator_of(const Member* member) {
    return member == nullptr ? Allocator::unowned : member->placement.allocator;
}
/// Whether it is a `char *` with no `[Length]`.
bool may_be_c_string(const Type& type, const Member* member);
/// The complete object around a value, or nothing if that takes RTTI or a class that is not registered.
Ref complete_object(const Ref& value);

} // namespace cxxray::detail

#endif
