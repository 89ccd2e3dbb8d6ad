// Type descriptors. There is one for each C++ type, and it lives as long as the program.
#ifndef CXXRAY_TYPE_HPP
#define CXXRAY_TYPE_HPP

#include "detail/operations.hpp"

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace cxxray {

struct Type;

/// What a type is. Every algorithm in the runtime is a walk over these. Its switches name every kind, so that the
/// compiler lists the places that a new one needs.
enum class Kind : std::uint8_t {
    opaque, ///< `void`, or a type that no export registered.
    boolean,
    integer, ///< Character types too.
    floating,
    enumeration,
    string,
    pointer, ///< References and smart pointers too.
    iterator,
    array,    ///< A C array or `std::array`.
    sequence, ///< Any other container whose elements go by position.
    set,
    map,
    optional,
    variant,
    atomic,  ///< A Ref shows the value inside.
    record,  ///< A struct, class, union, pair or tuple.
    adapted, ///< It is saved as a plain type, which a PlainValue shows.
};

enum class PointerKind : std::uint8_t { raw, reference, unique, shared, weak };

enum class Access : std::uint8_t { public_access, protected_access, private_access };

/// Trick's four permissions.
struct Io {
    bool get = true;
    bool set = true;
    bool save = true;
    bool restore = true;
};

/// What comments or a side file say of a member.
struct Annotations {
    /// `1` if there are none, and `--` to forbid conversion.
    std::string_view units = "1";
    std::string_view description;
    /// For a pointer, an expression over sibling members that counts its elements.
    std::string_view length;
    /// For a union, the sibling member that says which of its members is alive.
    std::string_view tag;
    Io io;
    bool is_hidden = false;
    bool is_read_only = false;
    /// The names that older files may give it, each followed by a `;`.
    std::string_view former_names;
};

/// A data member, as its class declares it.
struct Member {
    std::string name;
    const Type* type = nullptr;
    /// Null for a variable at namespace scope, whose name is in full.
    const Type* owner = nullptr;
    Access access = Access::public_access;
    Annotations annotations;
    bool is_const = false;
    /// Bytes from the start of `owner`. Statics, bit-fields and the parts of a pair or tuple have none.
    std::size_t offset = 0;
    /// The width of a bit-field, or 0.
    unsigned bit_width = 0;
    /// Where a static member is, or null.
    void* static_address = nullptr;

    detail::Placement placement;
};

/// A direct base class.
struct Base {
    const Type* type = nullptr;
    Access access = Access::public_access;
    bool is_virtual = false;
    /// Converts a pointer to the derived class into one to this base.
    void* (*upcast)(void* derived) = nullptr;
};

/// An object's own class or one of its bases, direct or not.
struct Subobject {
    const Type* type = nullptr;
    /// The index of the subobject that it is a direct base of.
    std::size_t parent = 0;
    /// Null for the class itself.
    const Base* base = nullptr;
    /// The class's name, or the chain of bases that leads to it if it occurs more than once.
    std::string name;
    bool is_repeated = false;
};

/// A non-static member of an object, declared or inherited.
struct Field {
    /// As paths spell it: `id`, or `Body::id` where that is needed.
    std::string name;
    const Member* member = nullptr;
    /// The index of the subobject that declares it.
    std::size_t subobject = 0;
};

struct Enumerator {
    std::string_view name;
    /// Unsigned values above the signed range wrap around.
    std::int64_t value = 0;
    /// As in `Annotations`.
    std::string_view former_names = {}; // NOLINT(readability-redundant-member-init): lets a list leave it out.
};

struct Method {
    std::string_view name;
    /// Its type, such as `void (double) const`.
    std::string_view signature;
    Access access = Access::public_access;
    bool is_static = false;
    bool is_virtual = false;
};

/// A C++ type. Only the parts that suit its kind are filled in.
struct Type {
    Kind kind = Kind::opaque;
    std::size_t size = 0;
    std::size_t alignment = 1;
    std::string_view description;
    /// Of a class or enum, in full. They are listed as in `Annotations`.
    std::string_view former_names;

    /// Of an integer or enum.
    bool is_signed = false;
    std::vector<Enumerator> enumerators;

    /// What a container, optional or atomic holds, or a pointer or iterator leads to. A map holds pairs.
    const Type* element = nullptr;
    /// Of an array.
    std::size_t length = 0;
    PointerKind pointer_kind = PointerKind::raw;
    /// Of a variant.
    std::vector<const Type*> alternatives;

    bool is_union = false;
    bool is_abstract = false;
    bool is_polymorphic = false;
    std::vector<Base> bases;
    /// Those that the class itself declares, static ones included.
    std::vector<Member> members;
    std::vector<Method> methods;
    /// The class itself, then all its bases, depth first. A virtual base comes once.
    std::vector<Subobject> subobjects;
    /// Every non-static member of an object, those of its bases first.
    std::vector<Field> fields;

    detail::Internals internals;

    Type() = default;
    Type(const Type&) = delete;
    Type& operator=(const Type&) = delete;

    /// Such as `std::vector<sim::Wheel *>`.
    std::string name() const;
    /// Such as `int (*rows)[4]`.
    std::string declaration(std::string_view variable) const;

    /// The index in `fields` of `id`, `Body::id` or `Left::Body::id`, unless it is unknown or ambiguous.
    std::optional<std::size_t> find_field(std::string_view name) const;
    /// The index in `subobjects` of `Body` or `Left::Body`, unless it is unknown or ambiguous.
    std::optional<std::size_t> find_subobject(std::string_view name) const;
    /// A static member of this class or of a base, or null.
    const Member* find_static(std::string_view name) const;
    /// Where a subobject lies in an object of this class.
    void* subobject_address(void* object, std::size_t index) const;
    /// Whether this is `base` or derives from it.
    bool is_a(const Type& base) const;
    /// Whether the runtime can make one, with a default constructor or a factory.
    bool can_create() const;
};

inline bool operator==(const Type& left, const Type& right) { return &left == &right; }
inline bool operator!=(const Type& left, const Type& right) { return &left != &right; }

/// Identifies a type within one run of a program. It can be compared, ordered and hashed.
using TypeId = const Type*;

/// The type `element[length]`.
const Type& array_of(const Type& element, std::size_t length);
/// The type `pointee *`, or `const pointee *`.
const Type& pointer_to(const Type& pointee, bool is_const = false);

} // namespace cxxray

#endif
