// What generated code calls to fill in descriptors. Programs have no need of it.
#ifndef CXXRAY_REGISTRATION_HPP
#define CXXRAY_REGISTRATION_HPP

#include "detail/adapters.hpp"
#include "detail/vacancy.hpp"
#include "reflect.hpp"

#include <cstddef>
#include <initializer_list>
#include <typeinfo>

/// A getter and a setter for a public bit-field.
#define CXXRAY_BIT_FIELD(Record, name)                                                                                 \
    ::cxxray::detail::BitAccess {                                                                                      \
        [](const void* cxxray_record, ::std::size_t, unsigned) {                                                       \
            return static_cast<::std::uint64_t>(static_cast<const Record*>(cxxray_record)->name);                      \
        },                                                                                                             \
            [](void* cxxray_record, ::std::size_t, unsigned, ::std::uint64_t cxxray_value) {                           \
                static_cast<Record*>(cxxray_record)->name = static_cast<decltype(Record::name)>(cxxray_value);         \
            }                                                                                                          \
    }

// The address of something that the headers only declare. Where the linker allows it, that is null if the program has
// no definition.
#if defined(__ELF__) && defined(__GNUC__)
#define CXXRAY_MAY_LINK(alias, Type, symbol) static Type alias __attribute__((weakref(symbol)));
// GCC's address sanitizer would guard the alias as a variable of one byte, but it passes over what is so aligned.
#define CXXRAY_MAY_LINK_DATA(alias, symbol) static char alias __attribute__((weakref(symbol), aligned(128)));
#define CXXRAY_SYMBOL(alias, Pointer, name) reinterpret_cast<Pointer>(&alias)
#else
#define CXXRAY_MAY_LINK(alias, Type, symbol)
#define CXXRAY_MAY_LINK_DATA(alias, symbol)
#define CXXRAY_SYMBOL(alias, Pointer, name) static_cast<Pointer>(&name)
#endif

// The symbol of a variable that holds a string or a list depends on the standard library. If this program's is not the
// dump's, the alias would find nothing, so the variable must be defined.
#if defined(_GLIBCXX_DEBUG)
#define CXXRAY_HAS_ABI_TAGS (-1)
#elif defined(_GLIBCXX_USE_CXX11_ABI)
#define CXXRAY_HAS_ABI_TAGS _GLIBCXX_USE_CXX11_ABI
#else
#define CXXRAY_HAS_ABI_TAGS 0
#endif
#define CXXRAY_TAGGED_SYMBOL(has_tag, alias, Pointer, name)                                                            \
    (has_tag == CXXRAY_HAS_ABI_TAGS ? CXXRAY_SYMBOL(alias, Pointer, name) : static_cast<Pointer>(&name))

CXXRAY_QUIET_BEGIN

namespace cxxray::registration {

/// The type of a member, with its constness.
template <class T>
detail::TemplateArgument declared() {
    return detail::argument<T>();
}

// An explicit instantiation may name private members. These carry what it learns out to the tables.

template <class T, std::size_t Offset>
struct PrivateField {
    using Declared = T;
    static constexpr std::size_t offset = Offset;
    /// A reference takes the room of a pointer.
    static constexpr std::size_t end = Offset + sizeof(std::conditional_t<std::is_reference_v<T>, void*, T>);
};

template <auto Value>
struct PrivateValue {
    static constexpr auto value = Value;
};

template <class Enum>
constexpr std::int64_t number(Enum enumerator) {
    return static_cast<std::int64_t>(enumerator);
}

template <auto... Values>
struct PrivateValues {
    static constexpr std::int64_t values[] = {number(Values)...};
};

/// Whether an aggregate accepts a list that has one initializer more than it had parts.
template <template <class> class LongerList, class T>
constexpr bool takes() {
    if constexpr (std::is_aggregate_v<T>) {
        return detail::compiles<LongerList, T>;
    } else {
        return false;
    }
}

template <class T>
struct Wrapped {
    using Inner = T;
};

/// Places bit-fields as the Itanium ABI does, starting where the compiler ended the member before them.
class BitCursor {
public:
    explicit BitCursor(std::size_t start_byte) : next_bit_(start_byte * 8) {}

    /// The bit offset of the next bit-field.
    template <class T>
    std::size_t place(unsigned width, bool is_packed) {
        return place(sizeof(T) * 8, alignof(T) * 8, width, is_packed);
    }

private:
    std::size_t place(std::size_t unit_bits, std::size_t alignment_bits, unsigned width, bool is_packed);

    std::size_t next_bit_;
};

/// Adds details to the member that was just registered.
class MemberTable {
public:
    explicit MemberTable(Member& member) : member_(&member) {}

    MemberTable& access(Access access);
    MemberTable& units(std::string_view units);
    MemberTable& description(std::string_view description);
    MemberTable& length(std::string_view expression);
    MemberTable& tag(std::string_view sibling);
    /// Trick's bits: 1 to get, 2 to set, 4 to save and 8 to restore.
    MemberTable& io(unsigned bits);
    MemberTable& hidden();
    MemberTable& read_only();
    MemberTable& allocator(detail::Allocator allocator);
    /// Why it seems to lead to an array, and the likely length.
    MemberTable& seems_array(std::string_view sign, std::string_view count);
    /// It is in an anonymous union that is saved as bytes.
    MemberTable& overlapping();
    /// Its position in the union around it, and that union's tag if it is anonymous.
    MemberTable& alternative(std::size_t position, std::string_view selector = {});

private:
    Member* member_;
};

/// Fills in one class. If an earlier export has done so, this one's table is dropped.
class RecordTable {
public:
    RecordTable(Type& type, std::string_view name);

    void description(std::string_view description);
    /// It is a union that is trivially copyable and holds no pointer.
    void saved_as_bytes();
    /// It has a field, or a base with state, that is not registered.
    void omits_state();
    /// One of those that matters to a checkpoint, with the way to tell that it is null or empty.
    void unsaved(detail::Unsaved unsaved, bool (*is_vacant)(const void*) = nullptr, std::size_t offset = 0);
    /// Its table lists every field, each at its natural alignment. The argument tells if the compiler knows of more.
    void has_no_other_members(bool takes_more_initializers);
    MemberTable field(std::string_view name, detail::TemplateArgument declared, std::size_t offset);
    MemberTable bit_field(std::string_view name, detail::TemplateArgument declared, unsigned width,
                          detail::BitAccess access);
    MemberTable bit_field(std::string_view name, detail::TemplateArgument declared, unsigned width,
                          std::size_t bit_offset);
    void methods(std::initializer_list<Method> methods);

    template <class Derived, class Parent>
    void base(Access access, bool is_virtual) {
        // Only a C-style cast reaches a private base.
        const auto upcast = [](void* derived) -> void* { return (Parent*)static_cast<Derived*>(derived); };
        add_base({&detail::descriptor<Parent>(), access, is_virtual, upcast});
    }

    template <class T>
    MemberTable static_member(std::string_view name, T* address) {
        return static_member(name, declared<T>(), detail::address_of(*address));
    }

    /// A constant that may have no definition, and so no address.
    template <class T>
    MemberTable constant(std::string_view name, T value) {
        return constant(name, declared<const T>(), &value, sizeof value);
    }

private:
    void add_base(const Base& base);
    Member& add(std::string_view name, detail::TemplateArgument declared);
    MemberTable static_member(std::string_view name, detail::TemplateArgument declared, void* address);
    MemberTable constant(std::string_view name, detail::TemplateArgument declared, const void* value, std::size_t size);

    Type* type_;
};

/// Where a base that is not virtual lies.
template <class Derived, class Parent>
std::size_t base_offset() {
    // The conversion only adds to the address, which must not be null.
    const std::uintptr_t address = alignof(Derived);
    return reinterpret_cast<std::uintptr_t>((Parent*)reinterpret_cast<Derived*>(address)) -
           address; // NOLINT(performance-no-int-to-ptr)
}

template <class T>
void set_class_operations(detail::ClassOperations& operations) {
    operations.is_final = std::is_final_v<T>;
#if defined(__cpp_rtti)
    if constexpr (std::is_polymorphic_v<T>) {
        operations.most_derived = [](void* address, const void** type_info) {
            T* object = static_cast<T*>(address);
            *type_info = &typeid(*object);
            return dynamic_cast<void*>(object);
        };
        // The type_info of T itself may be hidden in a library, or missing from it.
        operations.wrapped_name = typeid(Wrapped<T>).name();
    }
#endif
}

void alias(std::string_view name, const Type& type);

template <class T, bool MayConstruct = true>
RecordTable record(std::string_view name) {
    Type& type = detail::open_descriptor<T>();
    const bool is_new = type.kind == Kind::opaque;
    RecordTable table(is_new ? type : detail::new_type(), name);
    if (!is_new) {
        return table;
    }
    alias(name, type);
    detail::set_size<T>(type, Kind::record);
    type.is_union = std::is_union_v<T>;
    type.is_abstract = std::is_abstract_v<T>;
    type.is_polymorphic = std::is_polymorphic_v<T>;
    set_class_operations<T>(type.internals.class_operations);
    if constexpr (MayConstruct && may_construct<T>) {
        detail::set_lifecycle<T>(type);
        type.internals.lifecycle.may_throw = !std::is_nothrow_default_constructible_v<T>;
        if constexpr (detail::has_default_constructor<T>) {
            detail::allow_sharing<T>(type);
        }
    }
    return table;
}

void enumeration(Type& type, const Type& underlying, std::string_view name, std::string_view description,
                 std::initializer_list<Enumerator> enumerators);

template <class T>
void enumeration(std::string_view name, std::string_view description, std::initializer_list<Enumerator> enumerators) {
    const Type& underlying = detail::descriptor<std::underlying_type_t<T>>();
    enumeration(detail::open_descriptor<T>(), underlying, name, description, enumerators);
}

template <class T>
void alias(std::string_view name) {
    alias(name, detail::descriptor<T>());
}

/// Makes a type one of `Kind::adapted`, unless an earlier export has done so.
bool start_adapting(Type& type, std::string_view name);
void name_functions(Type& type);
void add_function(Type& pointer, std::string_view name, void (*function)());

template <class Plain>
void set_plain(detail::Adaptation& adaptation) {
    adaptation.plain = &detail::descriptor<Plain>();
    adaptation.make_blank = []() -> void* { return new Plain(); };
    adaptation.dispose = [](void* plain) { delete static_cast<Plain*>(plain); };
}

template <class T>
Type* open_adapted(std::string_view name) {
    Type& type = detail::open_descriptor<T>();
    if (!start_adapting(type, name)) {
        return nullptr;
    }
    detail::set_size<T>(type, Kind::adapted);
    if constexpr (may_construct<T>) {
        detail::set_lifecycle<T>(type);
    }
    return &type;
}

template <class T, class With>
void adapt(std::string_view name) {
    using Plain = typename With::Plain;
    if (Type* type = open_adapted<T>(name)) {
        detail::Adaptation& adaptation = type->internals.adaptation;
        set_plain<Plain>(adaptation);
        adaptation.save = [](const Type& /*type*/, const void* object) -> void* {
            return new Plain(With::save(detail::object_at<const T>(object)));
        };
        adaptation.restore = [](const Type& /*type*/, void* object, const void* plain) {
            With::restore(detail::object_at<T>(object), detail::object_at<const Plain>(plain));
        };
    }
}

template <class Pointer>
void function_pointer(std::string_view name) {
    if (Type* type = open_adapted<Pointer>(name)) {
        name_functions(*type);
    }
}

template <class Pointer>
void function(std::string_view name, Pointer address) {
    add_function(detail::open_descriptor<Pointer>(), name, reinterpret_cast<void (*)()>(address));
}

/// A variable at namespace scope. It is dropped if it has no address, or if an earlier export has it.
MemberTable variable(std::string_view name, detail::TemplateArgument declared, void* address, bool is_state);

template <class T>
MemberTable variable(std::string_view name, T* address, bool is_state) {
    return variable(name, declared<T>(), detail::unqualified(address), is_state);
}

void unsaved_variable(detail::Unsaved unsaved, bool (*is_vacant)(const void*) = nullptr,
                      const volatile void* address = nullptr);

/// Adds an export's tables to the program's list, once for each `id`.
struct Export {
    Export(std::string_view id, void (*tables)());
};

} // namespace cxxray::registration

CXXRAY_QUIET_END

#endif
