// What generated code calls to fill in descriptors. Programs have no need of it.
#ifndef CXXRAY_REGISTRATION_HPP
#define CXXRAY_REGISTRATION_HPP

#include "detail/adapters.hpp"
#include "detail/rows.hpp"
#include "detail/vacancy.hpp"

#include <cstddef>

// A large export may be compiled in so many parts, each in a translation unit of its own.
#if !defined(CXXRAY_PARTS)
#define CXXRAY_PARTS 1
#define CXXRAY_PART 0
#elif !defined(CXXRAY_PART) || CXXRAY_PART < 0 || CXXRAY_PART >= CXXRAY_PARTS
#error "With CXXRAY_PARTS, define CXXRAY_PART as a number from 0 to CXXRAY_PARTS - 1."
#endif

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

// An explicit instantiation may name private members. These carry what it learns out to the tables.

template <class T, std::size_t Offset>
struct PrivateField {
    using Declared = T;
    static constexpr std::size_t offset = Offset;
    /// A reference takes the room of a pointer.
    static constexpr std::size_t end = Offset + sizeof(std::conditional_t<std::is_reference_v<T>, void*, T>);
};

template <class... Types>
struct TypeList;

template <class Types, std::size_t... Offsets>
struct PrivateFields;

template <class... Types, std::size_t... Offsets>
struct PrivateFields<TypeList<Types...>, Offsets...> {
    static constexpr Place places[] = {{&recipe<Types>, Offsets}...};
};

template <auto Value>
struct PrivateValue {
    static constexpr auto value = Value;
};

template <auto... Values>
struct PrivateValues {
    static constexpr std::int64_t values[] = {static_cast<std::int64_t>(Values)...};
};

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

/// Completes the members of a class that are no plain fields. Each goes by its index in the class's rows.
class Amendment {
public:
    explicit Amendment(Type& type) : type_(&type) {}

    void field(std::size_t index, Place place);
    void bit_field(std::size_t index, Recipe& type, unsigned width, detail::BitAccess access);
    void bit_field(std::size_t index, Recipe& type, unsigned width, std::size_t bit_offset);
    /// Something that is not registered and matters to a checkpoint, with the way to tell that it is null or empty.
    void unsaved(detail::Unsaved unsaved, bool (*is_vacant)(const void*) = nullptr, std::size_t offset = 0);

    template <class T>
    void static_member(std::size_t index, T* address) {
        typed(index, recipe<T>).static_address = detail::address_of(*address);
    }

    /// A constant that may have no definition, and so no address.
    template <class T>
    void constant(std::size_t index, T value) {
        typed(index, recipe<const T>).static_address = keep(&value, sizeof value);
    }

private:
    Member& typed(std::size_t index, Recipe& type);
    static void* keep(const void* value, std::size_t size);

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

/// These fill in descriptors. One that an earlier export has filled in is left as it is.
void add(Rows<RecordRow> records);
void add(Rows<EnumRow> enums);
void add(Rows<AliasRow> aliases);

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

template <class With>
using TickOf = typename With::Tick;

template <class T, class With>
void adapt(std::string_view name) {
    using Plain = typename With::Plain;
    if (Type* type = open_adapted<T>(name)) {
        detail::Adaptation& adaptation = type->internals.adaptation;
        set_plain<Plain>(adaptation);
        if constexpr (detail::compiles<TickOf, With>) {
            adaptation.tick_numerator = With::Tick::num;
            adaptation.tick_denominator = With::Tick::den;
        }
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
void variable(const MemberRow& row, void* address, bool is_state);

template <class T>
void variable(const char* name, T* address, bool is_state, const Notes& notes) {
    variable({name, {&recipe<T>}, Access::public_access, &notes}, detail::unqualified(address), is_state);
}

void unsaved_variable(detail::Unsaved unsaved, bool (*is_vacant)(const void*) = nullptr,
                      const volatile void* address = nullptr);

/// Adds an export's tables to the program's list, once for each `id` and part.
struct Export {
    Export(std::string_view id, void (*tables)(), int part, int parts);
};

} // namespace cxxray::registration

CXXRAY_QUIET_END

#endif
