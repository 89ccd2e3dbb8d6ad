// The thunks through which the runtime handles values whose types it does not know. None of this is API.
#ifndef CXXRAY_DETAIL_OPERATIONS_HPP
#define CXXRAY_DETAIL_OPERATIONS_HPP

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace cxxray {

struct Type;
struct Member;

namespace detail {

/// `new[]` and `delete[]` for a class with a destructor, which keep a count where only the compiler knows.
struct CountedArrays {
    void* (*allocate)(std::size_t count) = nullptr;
    void (*release)(void* first) = nullptr;
};

/// An operation that a type does not allow is null.
struct Lifecycle {
    void (*construct)(void* place) = nullptr;
    void (*destroy)(void* object) = nullptr;
    /// Whether `new` and `delete` use the global operators, so that the runtime can do their work without thunks.
    bool has_usual_heap = false;
    const CountedArrays* counted_arrays = nullptr;
    /// `new T()` and `new T[count]()`, for objects that the program will delete.
    void* (*create)() = nullptr;
    void* (*create_array)(std::size_t count) = nullptr;
    void (*dispose)(void* object) = nullptr;
    void (*dispose_array)(void* first) = nullptr;
    /// What `set_factory` was given. It returns a value of the type.
    void (*factory)() = nullptr;
    /// Whether a standard container can make one in place.
    bool can_emplace = false;
    /// Whether making one runs code of the program's that may throw.
    bool may_throw = false;
};

/// Reaches a value that has no address. `position` is an index or a bit offset.
struct BitAccess {
    std::uint64_t (*get)(const void* holder, std::size_t position, unsigned width) = nullptr;
    void (*set)(void* holder, std::size_t position, unsigned width, std::uint64_t value) = nullptr;
};

/// Containers whose iterators have the same type belong to one family.
enum class IteratorFamily : std::uint8_t { none, vector, deque, list, tree };

/// What decides, besides the keys, the order in which an unordered container iterates and grows.
struct Buckets {
    std::size_t count = 0;
    float max_load = 1;
};

/// All that the runtime needs to know of T to handle a `std::vector<T>`.
struct VectorElement {
    std::size_t size = 0;
    /// Without these, a new element is zeros, an old one needs nothing, and one moves as its bytes.
    void (*construct)(void* place) = nullptr;
    void (*destroy)(void* object) = nullptr;
    void (*move)(void* from, void* place) = nullptr;
    bool is_class = false;
};

struct ContainerOperations {
    /// Of a vector that has no thunks of its own.
    const VectorElement* vector_element = nullptr;
    std::function<std::size_t(const void* container)> size;
    /// Exactly one of `data`, `list` and `bits` gives the elements.
    void* (*data)(void* container) = nullptr;
    void (*list)(void* container, std::vector<void*>& elements) = nullptr;
    BitAccess bits;
    /// Sets and maps are resized only to 0.
    std::function<void(void* container, std::size_t size)> resize;
    /// Moves a vector's elements to a buffer of this size. What it returns puts them back at their old addresses.
    std::function<std::function<void()>(void* container, std::size_t size)> reserve_aside;
    void (*swap)(void* left, void* right) = nullptr;
    /// Moves a key into a set or map, unless it is there, and returns its element.
    void* (*insert)(void* container, void* key) = nullptr;
    /// Erases all but `elements`, which are sorted by address.
    void (*retain)(void* container, const std::vector<void*>& elements) = nullptr;
    /// The bytes of each iterator, from `begin()` to `end()`.
    std::function<void(void* container, std::vector<std::string>& iterators)> iterators;
    Buckets (*buckets)(const void* container) = nullptr;
    std::size_t (*bucket_of)(const void* container, void* element) = nullptr;
    /// Takes each of `elements` out and puts it in again, in that order. With `hints`, each is put by the one before.
    void (*reinsert)(void* container, Buckets buckets, const std::vector<void*>& elements, bool hints) = nullptr;
    /// Frees a vector's memory and ends its life, without destroying its elements.
    std::function<void(void* container)> abandon;
    IteratorFamily family = IteratorFamily::none;
    std::size_t capacity = SIZE_MAX;
    /// Whether `resize` works even if the runtime cannot make an element.
    bool makes_its_elements = false;
    bool allows_equal_keys = false;
    bool is_sorted = false;
    bool has_standard_comparator = false;
    /// Whether its comparator or hash holds anything.
    bool has_order_with_state = false;
};

struct IteratorOperations {
    /// What tells it from the other iterators, as `ContainerOperations::iterators` gives it.
    std::string (*bytes)(const void* iterator) = nullptr;
    /// With no bytes, it leads nowhere.
    void (*assign)(void* iterator, std::string_view bytes, const void* container) = nullptr;
    void (*swap)(void* left, void* right) = nullptr;
};

struct SmartPointerOperations {
    void* (*get)(const void* pointer) = nullptr;
    /// A unique pointer takes `target`; the others share `owner`.
    void (*reset)(void* pointer, void* target, const std::shared_ptr<void>& owner) = nullptr;
    std::shared_ptr<void> (*share)(const void* pointer) = nullptr;
    void (*release)(void* pointer) = nullptr;
    void (*swap)(void* left, void* right) = nullptr;
    bool is_array = false;
};

struct VariantOperations {
    std::size_t (*index)(const void* variant) = nullptr;
    void* (*value)(void* variant) = nullptr;
    void (*select)(void* variant, std::size_t index) = nullptr;
};

struct ClassOperations {
    /// Gives the complete object around a polymorphic one, and its `std::type_info`. It needs RTTI.
    void* (*most_derived)(void* object, const void** type_info) = nullptr;
    /// The `std::type_info::name` of a template with the class as its argument.
    const char* wrapped_name = nullptr;
    /// Takes ownership in the way that `std::enable_shared_from_this` needs.
    std::shared_ptr<void> (*share)(void* object) = nullptr;
    /// The same, but nothing is deleted.
    std::shared_ptr<void> (*borrow)(void* object) = nullptr;
    /// Lets go of what `borrow` left in an object that will never be destroyed.
    void (*forget_owner)(void* object) = nullptr;
    bool is_final = false;
};

/// How a type is saved as a plain one. Each plain value comes from `new`.
struct Adaptation {
    const Type* plain = nullptr;
    void* (*make_blank)() = nullptr;
    void* (*save)(const Type& type, const void* object) = nullptr;
    void (*restore)(const Type& type, void* object, const void* plain) = nullptr;
    void (*dispose)(void* plain) = nullptr;
    /// For a duration or a time point, the seconds in a tick, as a fraction.
    std::uint64_t tick_numerator = 0;
    std::uint64_t tick_denominator = 0;
    /// For a pointer to a function, those that it may lead to.
    std::optional<std::vector<std::pair<std::string_view, void (*)()>>> functions;
};

/// A member, base or variable that has state and is not reflected.
struct Unsaved {
    /// Its name in a side file.
    std::string_view name;
    std::string_view cause;
    /// What lets a checkpoint be written in spite of it.
    std::string_view annotation;
    /// Whether it is null or empty, if that can be told.
    bool (*is_vacant)(const void* value) = nullptr;
    /// In its class, or the address of a variable.
    std::uintptr_t offset = 0;
};

/// How the class that holds a raw pointer gets the memory for it.
enum class Allocator : std::uint8_t {
    unowned, ///< Nothing suggests that the class frees it.
    unknown, ///< It may, in a way that the export could not see.
    single_new,
    array_new,
    c_library,
};

/// How to reach a member where its offset is not enough, and what its raw pointers lead to.
struct Placement {
    void* (*locate)(void* owner) = nullptr;
    BitAccess bits;
    std::size_t bit_offset = 0;
    /// It is in an anonymous union that is saved as bytes.
    bool overlaps = false;
    /// Its position in the union around it.
    std::size_t alternative = 0;
    /// The tag of the anonymous union around it.
    std::string_view selector;
    Allocator allocator = Allocator::unowned;
    /// Why a pointer with no `[Length]` seems to lead to an array, and the likely length.
    std::string_view array_sign;
    std::string_view count;
    /// Whether it is a variable that every whole checkpoint holds.
    bool is_state = false;
};

/// A member that is alive only while a tag selects it. The indices are into the record's fields.
struct TaggedMember {
    const Member* member = nullptr;
    std::size_t tag_field = 0;
    std::size_t field = 0;
    /// If `field` is a named union, the member's index in that.
    std::optional<std::size_t> inner_field;
};

struct TemplateArgument {
    const Type* type = nullptr;
    bool is_const = false;
};

/// A name in parts, since the types in it may get their names later.
struct Spelling {
    /// It is empty for C arrays, raw pointers and references.
    std::string_view stem;
    std::vector<TemplateArgument> arguments;
    /// What follows the last argument.
    std::string tail;
};

struct Internals {
    Spelling spelling;
    Lifecycle lifecycle;
    ContainerOperations container;
    IteratorOperations iterator;
    SmartPointerOperations smart_pointer;
    VariantOperations variant;
    ClassOperations class_operations;
    Adaptation adaptation;
    std::vector<Unsaved> unsaved;
    std::vector<TaggedMember> tagged_members;
    /// For an adapted class, the one member that a class derived from it has in place of its own.
    std::vector<Member> whole;
    bool is_tuple = false;
    bool points_to_const = false;
    bool is_trivially_copyable = false;
    bool is_saved_as_bytes = false;
    /// Whether the export left out a field, or a base that has state.
    bool has_omitted_state = false;
    /// Whether the export has each member, and no attribute moves one, so that a gap can only be a new member.
    bool lists_every_member = false;
    /// A class, this one or one that it holds, which has gained a member since its export.
    const Type* outdated_part = nullptr;
    /// These look through saved members and elements, so that walks can pass over plain data.
    bool holds_pointers = false;
    bool holds_containers = false;
    bool holds_smart_pointers = false;
    bool holds_strings = false;
    /// Something that a write has to look at, and may refuse.
    bool holds_doubts = false;
    /// A constructor or an adapter that may throw during a restore.
    bool holds_risks = false;
};

} // namespace detail
} // namespace cxxray

#endif
