// Deduces a descriptor from a C++ type. The standard library's types are in library.hpp and containers.hpp.
#ifndef CXXRAY_DETAIL_DESCRIBE_HPP
#define CXXRAY_DETAIL_DESCRIBE_HPP

#include "lifecycle.hpp"

#include <limits>
#include <typeinfo>

CXXRAY_QUIET_BEGIN

namespace cxxray::detail {

/// An empty descriptor that lives for ever.
Type& new_type();
/// Works out what follows from a descriptor's parts, and lets dictionaries find it.
Type& finish(Type& type);
const Type& reference_to(const Type& referent, bool is_const);
/// Runs the tables of all `io_` headers, unless that has been done.
void load_exports();
/// Works out again what depends on other descriptors, after some have changed.
void refresh_types();
/// Moves the saved members of one object into another, for types that C++ cannot safely move.
void transfer(const Type& type, void* from, void* to);

/// How to make the descriptor of a type. It is data, which costs a compiler far less than code does.
struct Recipe {
    /// One of these makes it: the first for a type with code of its own, and the second for one made from `part`.
    const Type& (*make)() = nullptr;
    const Type& (*derive)(const Recipe& recipe) = nullptr;
    /// What tells the type in every library of the program, if there is RTTI.
    const std::type_info* identity = nullptr;
    Recipe* part = nullptr;
    std::size_t length = 0;
    const VectorElement* element = nullptr;
    bool is_const = false;
    const Type* made = nullptr;
};

/// The descriptor that any library of the program has made for the recipe's type, or else a new one.
const Type& describe(Recipe& recipe);
const Type& make_opaque();
const Type& derive_qualified(const Recipe& recipe);
const Type& derive_pointer(const Recipe& recipe);
const Type& derive_array(const Recipe& recipe);
const Type& derive_vector(const Recipe& recipe);

/// A class or enum starts out opaque, so it may be incomplete. Its export fills it in.
template <class T, class = void>
struct Describe {
    static constexpr auto make = make_opaque;
};

/// The `type_info` of T itself may be hidden in a library, or missing from it.
template <class T>
struct Named {};

template <class T>
inline constexpr bool is_qualified = std::is_const_v<T> || std::is_volatile_v<T>;

// NOLINTBEGIN(cppcoreguidelines-avoid-non-const-global-variables): a recipe keeps what it made.
template <class T, class = void>
#if defined(__cpp_rtti)
inline Recipe recipe{Describe<T>::make, nullptr, &typeid(Named<T>)};
#else
inline Recipe recipe{Describe<T>::make};
#endif

template <class T>
inline Recipe recipe<T, std::enable_if_t<is_qualified<T>>>{
    nullptr, derive_qualified, nullptr, &recipe<std::remove_cv_t<T>>, 0, nullptr, std::is_const_v<T>};

template <class T>
inline Recipe recipe<T*, std::enable_if_t<!std::is_function_v<T>>>{nullptr, derive_pointer, nullptr, &recipe<T>};

template <class T, std::size_t Length>
inline Recipe recipe<T[Length], std::enable_if_t<!is_qualified<T>>>{nullptr, derive_array, nullptr, &recipe<T>, Length};
// NOLINTEND(cppcoreguidelines-avoid-non-const-global-variables)

template <class T>
const Type& descriptor() {
    static const Type& type = describe(recipe<T>);
    return type;
}

/// The descriptor of a class or enum, to be filled in.
template <class T>
Type& open_descriptor() {
    return const_cast<Type&>(descriptor<T>());
}

template <class T>
TemplateArgument argument() {
    return {&descriptor<T>(), std::is_const_v<T>};
}

template <class T>
Type& start_type(Kind kind, std::string_view stem) {
    Type& type = new_type();
    set_size<T>(type, kind);
    set_lifecycle<T>(type);
    type.internals.spelling.stem = stem;
    return type;
}

template <class T>
const Type& make_number(std::string_view name) {
    constexpr Kind whole_kind = std::is_same_v<T, bool> ? Kind::boolean : Kind::integer;
    Type& type = start_type<T>(std::is_floating_point_v<T> ? Kind::floating : whole_kind, name);
    type.is_signed = static_cast<T>(-1) < static_cast<T>(1) && !std::is_same_v<T, bool>;
    return type;
}

// These are defined once, in the runtime, which keeps each `io_` header quick to compile.
#define CXXRAY_BUILT_IN(T)                                                                                             \
    template <>                                                                                                        \
    struct Describe<T> {                                                                                               \
        static const Type& make();                                                                                     \
    };

#if defined(__SIZEOF_INT128__)
#define CXXRAY_FOR_WIDE_INTEGERS(DO) DO(__int128) DO(unsigned __int128)
#else
#define CXXRAY_FOR_WIDE_INTEGERS(DO)
#endif

// clang-format off
#define CXXRAY_FOR_NUMBERS(DO)                                                                                         \
    DO(bool) DO(char) DO(signed char) DO(unsigned char) DO(wchar_t) DO(char16_t) DO(char32_t)                          \
    DO(short) DO(unsigned short) DO(int) DO(unsigned int) DO(long) DO(unsigned long)                                   \
    DO(long long) DO(unsigned long long) DO(float) DO(double) DO(long double) CXXRAY_FOR_WIDE_INTEGERS(DO)
// clang-format on

CXXRAY_FOR_NUMBERS(CXXRAY_BUILT_IN)
CXXRAY_BUILT_IN(void)
CXXRAY_BUILT_IN(std::string)
#undef CXXRAY_BUILT_IN

#if defined(__cpp_char8_t)
template <>
struct Describe<char8_t> {
    static const Type& make() { return make_number<char8_t>("char8_t"); }
};
#endif

template <>
struct Describe<std::byte> {
    static const Type& make() { return start_type<std::byte>(Kind::enumeration, "std::byte"); }
};

#if defined(__GNUC__)
template <class T>
struct Describe<T* __restrict> {
    static const Type& make() { return descriptor<T*>(); }
};
#endif

template <class T>
struct Describe<T, std::enable_if_t<std::is_reference_v<T>>> {
    using Referent = std::remove_reference_t<T>;
    static const Type& make() { return reference_to(descriptor<Referent>(), std::is_const_v<Referent>); }
};

} // namespace cxxray::detail

CXXRAY_QUIET_END

#endif
