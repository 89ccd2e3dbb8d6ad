// Makes and destroys values of any type that allows it, and never copies one.
#ifndef CXXRAY_DETAIL_LIFECYCLE_HPP
#define CXXRAY_DETAIL_LIFECYCLE_HPP

#include "../type.hpp"
#include "quiet.hpp"

#include <cstring>
#include <new>
#include <type_traits>
#include <utility>

CXXRAY_QUIET_BEGIN

namespace cxxray::detail {

template <template <class> class Expression, class T, class = void>
inline constexpr bool compiles = false;
template <template <class> class Expression, class T>
inline constexpr bool compiles<Expression, T, std::void_t<Expression<T>>> = true;

template <class T>
using PlacementNew = decltype(::new (static_cast<void*>(nullptr)) T());
template <class T>
using PlainNew = decltype(new T());
template <class T>
using ArrayNew = decltype(new T[1]());
template <class T>
using PlainDelete = decltype(delete static_cast<T*>(nullptr));
template <class T>
using ArrayDelete = decltype(delete[] static_cast<T*>(nullptr));

template <class T>
inline constexpr bool has_default_constructor = compiles<PlacementNew, T>;

// Here and in the tables the compiler is asked directly, since a library trait instantiates several classes for each T.
template <class T>
#if defined(__clang__) || defined(_MSC_VER)
inline constexpr bool has_trivial_destructor = __is_trivially_destructible(T);
#else
inline constexpr bool has_trivial_destructor = __has_trivial_destructor(T);
#endif

template <class T, bool = has_default_constructor<T>>
inline constexpr bool may_throw = true;
template <class T>
inline constexpr bool may_throw<T, true> = !noexcept(::new (static_cast<void*>(nullptr)) T());

/// The address of anything, whatever its qualifiers and its `operator&`.
template <class T>
void* address_of(T& object) {
    return const_cast<void*>(static_cast<const volatile void*>(std::addressof(object)));
}

template <class T>
T& object_at(const void* address) {
    return *static_cast<T*>(const_cast<void*>(address));
}

template <class T>
const Type& descriptor();

/// Calls what `set_factory` was given, in whichever library.
template <class T>
T call_factory() {
    return reinterpret_cast<T (*)()>(descriptor<T>().internals.lifecycle.factory)();
}

/// A constructor argument that builds the factory's result in place.
template <class T>
struct FromFactory {
    operator T() const { return call_factory<T>(); }
};

struct Unrelated {};

template <class T>
constexpr bool can_emplace() {
    if constexpr (!std::is_destructible_v<T> || std::is_abstract_v<T>) {
        return false;
    } else if constexpr (has_default_constructor<T>) {
        return true;
    } else {
        // A constructor that takes anything would take the argument itself.
        return std::is_constructible_v<T, FromFactory<T>> && !std::is_constructible_v<T, Unrelated>;
    }
}

/// Calls `emplace` with the arguments that make a new T.
template <class T, class Emplace>
void with_arguments_for(Emplace emplace) {
    using Plain = std::remove_cv_t<T>;
    if constexpr (has_default_constructor<Plain>) {
        emplace();
    } else if constexpr (can_emplace<Plain>()) {
        emplace(FromFactory<Plain>{});
    }
}

template <class T>
using OwnNew = decltype(T::operator new(1));
template <class T>
using OwnArrayNew = decltype(T::operator new[](1));
template <class T>
using OwnDelete = decltype(T::operator delete(nullptr));
template <class T>
using OwnSizedDelete = decltype(T::operator delete(nullptr, sizeof(T)));
template <class T>
using OnlyDelete = decltype(&T::operator delete);
template <class T>
using OwnArrayDelete = decltype(T::operator delete[](nullptr));
template <class T>
using OwnSizedArrayDelete = decltype(T::operator delete[](nullptr, sizeof(T)));
template <class T>
using EveryHeapForm = std::void_t<PlainNew<T>, ArrayNew<T>, PlainDelete<T>, ArrayDelete<T>>;

template <class T>
inline constexpr bool has_usual_heap =
    compiles<EveryHeapForm, T> && alignof(T) <= __STDCPP_DEFAULT_NEW_ALIGNMENT__ && !compiles<OwnNew, T> &&
    !compiles<OwnArrayNew, T> && !compiles<OwnDelete, T> && !compiles<OwnSizedDelete, T> && !compiles<OnlyDelete, T> &&
    !compiles<OwnArrayDelete, T> && !compiles<OwnSizedArrayDelete, T>;

template <class T>
void construct_one(void* place) {
    ::new (place) T();
}

template <class T>
void destroy_one(void* object) {
    static_cast<T*>(object)->~T();
}

template <class T>
void move_one(void* from, void* place) {
    ::new (place) T(static_cast<T&&>(*static_cast<T*>(from)));
}

template <std::size_t Size>
void fill_with_zeros(void* place) {
    std::memset(place, 0, Size);
}

template <class T>
void* new_one() {
    return new T();
}

template <class T>
void* new_array(std::size_t count) {
    return new T[count]();
}

template <class T>
void delete_one(void* object) {
    delete static_cast<T*>(object);
}

template <class T>
void delete_array(void* first) {
    delete[] static_cast<T*>(first);
}

/// Destroys an element of the array that this thread is deleting.
void destroy_array_element(void* element);

/// Its arrays are laid out like those of any class that has its size, its alignment and a destructor.
template <std::size_t Size, std::size_t Alignment>
struct alignas(Alignment) StandIn { // NOLINT(cppcoreguidelines-special-member-functions): none is ever copied.
    unsigned char bytes[Size];

    ~StandIn() { destroy_array_element(this); }

    static void* allocate(std::size_t count) { return new StandIn[count]; }
    static constexpr CountedArrays arrays{allocate, delete_array<StandIn>};
};

template <class T>
constexpr void allow_destruction(Lifecycle& lifecycle) {
    if constexpr (std::is_destructible_v<T> && !std::is_abstract_v<T>) {
        lifecycle.destroy = destroy_one<T>;
        if constexpr (compiles<PlainDelete, T>) {
            lifecycle.dispose = delete_one<T>;
        }
        if constexpr (compiles<ArrayDelete, T>) {
            lifecycle.dispose_array = delete_array<T>;
        }
    }
}

/// Each thunk costs the user's build, so an ordinary class gets two.
template <class T>
constexpr Lifecycle lifecycle_of() {
    Lifecycle lifecycle;
    if constexpr (has_default_constructor<T>) {
        lifecycle.construct = construct_one<T>;
        lifecycle.can_emplace = true;
        if constexpr (has_usual_heap<T>) {
            lifecycle.has_usual_heap = true;
            if constexpr (!has_trivial_destructor<T>) {
                lifecycle.destroy = destroy_one<T>;
                lifecycle.counted_arrays = &StandIn<sizeof(T), alignof(T)>::arrays;
            }
            if constexpr (__has_virtual_destructor(T)) {
                lifecycle.dispose = delete_one<T>;
            }
        } else {
            if constexpr (compiles<PlainNew, T>) {
                lifecycle.create = new_one<T>;
            }
            if constexpr (compiles<ArrayNew, T>) {
                lifecycle.create_array = new_array<T>;
            }
            // Only what the runtime has made is destroyed, and a destructor that is never called need not link.
            allow_destruction<T>(lifecycle);
        }
    } else if constexpr (std::is_aggregate_v<T> && std::is_trivially_destructible_v<T> &&
                         std::is_trivially_copyable_v<T> && std::is_standard_layout_v<T>) {
        // A C struct with a const member has no constructor in C++.
        lifecycle.construct = fill_with_zeros<sizeof(T)>;
    }
    return lifecycle;
}

template <class T>
void set_size(Type& type, Kind kind) {
    type.kind = kind;
    type.size = sizeof(T);
    type.alignment = alignof(T);
    type.internals.is_trivially_copyable = std::is_trivially_copyable_v<T>;
}

template <class T>
void set_lifecycle(Type& type) {
    constexpr Lifecycle lifecycle = lifecycle_of<T>();
    type.internals.lifecycle = lifecycle;
}

template <class T>
using WeakFromThis = decltype(static_cast<T*>(nullptr)->weak_from_this());

/// The weak pointer is the base's only member, and nothing else can reset it.
template <class T>
void forget_owner(std::enable_shared_from_this<T>* base) {
    static_assert(sizeof(*base) == sizeof(std::weak_ptr<T>));
    object_at<std::weak_ptr<T>>(base).reset();
}

template <class T>
using ForgetOwner = decltype(forget_owner(static_cast<T*>(nullptr)));

template <class T>
constexpr void allow_sharing(ClassOperations& operations) {
    if constexpr (compiles<WeakFromThis, T> && compiles<PlainDelete, T>) {
        operations.share = [](void* object) -> std::shared_ptr<void> {
            return std::shared_ptr<T>(static_cast<T*>(object));
        };
    }
    if constexpr (compiles<ForgetOwner, T>) {
        operations.forget_owner = [](void* object) { forget_owner(static_cast<T*>(object)); };
        operations.borrow = [](void* object) -> std::shared_ptr<void> {
            return std::shared_ptr<T>(static_cast<T*>(object), [](T* /*object*/) {});
        };
    }
}

} // namespace cxxray::detail

CXXRAY_QUIET_END

#endif
