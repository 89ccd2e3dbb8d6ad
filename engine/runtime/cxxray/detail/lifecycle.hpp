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
using PlacementNew = decltype(::new (std::declval<void*>()) T());
template <class T>
using PlainNew = decltype(new T());
template <class T>
using ArrayNew = decltype(new T[1]());
template <class T>
using PlainDelete = decltype(delete std::declval<T*>());
template <class T>
using ArrayDelete = decltype(delete[] std::declval<T*>());

template <class T>
inline constexpr bool has_default_constructor = compiles<PlacementNew, T>;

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
using OwnArrayNew = decltype(T::operator new[](1));

template <class T>
void* new_array(std::size_t count) {
    // Clang's `new T[count]` cannot call a consteval constructor. For such a class, this is all that it would do.
    if constexpr (std::is_class_v<T> && std::is_trivially_destructible_v<T> && !compiles<OwnArrayNew, T> &&
                  alignof(T) <= alignof(std::max_align_t)) {
        const auto release = [](T* first) { ::operator delete[](first); };
        std::unique_ptr<T, decltype(release)> first(static_cast<T*>(::operator new[](count * sizeof(T))), release);
        for (std::size_t index = 0; index < count; ++index) {
            ::new (static_cast<void*>(first.get() + index)) T();
        }
        return first.release();
    } else {
        return new T[count]();
    }
}

template <class T>
void allow_construction(Lifecycle& lifecycle) {
    if constexpr (std::is_abstract_v<T>) {
        return;
    } else if constexpr (has_default_constructor<T>) {
        lifecycle.construct = [](void* place) { ::new (place) T(); };
        if constexpr (compiles<PlainNew, T>) {
            lifecycle.create = []() -> void* { return new T(); };
        }
        if constexpr (compiles<ArrayNew, T>) {
            lifecycle.create_array = new_array<T>;
        }
    } else if constexpr (std::is_aggregate_v<T> && std::is_trivially_destructible_v<T> &&
                         std::is_trivially_copyable_v<T> && std::is_standard_layout_v<T>) {
        // A C struct with a const member has no constructor in C++.
        lifecycle.construct = [](void* place) { std::memset(place, 0, sizeof(T)); };
    }
}

template <class T>
void allow_destruction(Lifecycle& lifecycle) {
    if constexpr (std::is_destructible_v<T> && !std::is_abstract_v<T>) {
        lifecycle.destroy = [](void* object) { static_cast<T*>(object)->~T(); };
        if constexpr (compiles<PlainDelete, T>) {
            lifecycle.dispose = [](void* object) { delete static_cast<T*>(object); };
        }
        if constexpr (compiles<ArrayDelete, T>) {
            lifecycle.dispose_array = [](void* first) { delete[] static_cast<T*>(first); };
        }
    }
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
    allow_construction<T>(type.internals.lifecycle);
    // Only what the runtime has made is destroyed, and a destructor that is never called need not link.
    if constexpr (has_default_constructor<T>) {
        allow_destruction<T>(type.internals.lifecycle);
    }
    type.internals.lifecycle.can_emplace = has_default_constructor<T>;
}

template <class T>
using WeakFromThis = decltype(std::declval<T&>().weak_from_this());

/// The weak pointer is the base's only member, and nothing else can reset it.
template <class T>
void forget_owner(std::enable_shared_from_this<T>* base) {
    static_assert(sizeof(*base) == sizeof(std::weak_ptr<T>));
    object_at<std::weak_ptr<T>>(base).reset();
}

template <class T>
using ForgetOwner = decltype(forget_owner(std::declval<T*>()));

template <class T>
void allow_sharing(Type& type) {
    if constexpr (compiles<WeakFromThis, T> && compiles<PlainDelete, T>) {
        type.internals.class_operations.share = [](void* object) -> std::shared_ptr<void> {
            return std::shared_ptr<T>(static_cast<T*>(object));
        };
    }
    if constexpr (compiles<ForgetOwner, T>) {
        type.internals.class_operations.forget_owner = [](void* object) { forget_owner(static_cast<T*>(object)); };
        type.internals.class_operations.borrow = [](void* object) -> std::shared_ptr<void> {
            return std::shared_ptr<T>(static_cast<T*>(object), [](T* /*object*/) {});
        };
    }
}

} // namespace cxxray::detail

CXXRAY_QUIET_END

#endif
