// Tells whether a value that is not reflected is null or empty, and so has nothing to lose.
#ifndef CXXRAY_DETAIL_VACANCY_HPP
#define CXXRAY_DETAIL_VACANCY_HPP

#include "lifecycle.hpp"

#include <algorithm>
#include <array>

CXXRAY_QUIET_BEGIN

namespace cxxray::detail {

template <class T>
using AskEmpty = decltype(std::declval<const T&>().empty());
template <class T>
using AskHasValue = decltype(std::declval<const T&>().has_value());
template <class T>
using AskIsOpen = decltype(std::declval<const T&>().is_open());
template <class T>
using AskJoinable = decltype(std::declval<const T&>().joinable());
template <class T>
using AskValid = decltype(std::declval<const T&>().valid());
template <class T>
using AskExpired = decltype(std::declval<const T&>().expired());
template <class T>
using AskNull = decltype(std::declval<const T&>() == nullptr);

template <class T>
inline constexpr bool is_any_array = std::is_array_v<T>;
template <class T, std::size_t Length>
inline constexpr bool is_any_array<std::array<T, Length>> = true;

/// Only the standard library's functions are asked, since their meaning is known and they link.
template <class T, bool IsStandard>
bool is_vacant([[maybe_unused]] const T& value) {
    constexpr bool may_ask = IsStandard && std::is_class_v<T>;
    if constexpr (is_any_array<T>) {
        using Element = std::remove_cv_t<std::remove_reference_t<decltype(value[0])>>;
        constexpr bool is_standard = IsStandard && std::is_array_v<T>;
        return std::all_of(std::begin(value), std::end(value), is_vacant<Element, is_standard>);
    } else if constexpr (!may_ask) {
        if constexpr (std::is_pointer_v<T> || std::is_member_pointer_v<T> || std::is_null_pointer_v<T>) {
            return value == nullptr;
        } else {
            return false;
        }
    } else if constexpr (compiles<AskEmpty, T>) {
        return value.empty();
    } else if constexpr (compiles<AskHasValue, T>) {
        return !value.has_value();
    } else if constexpr (compiles<AskIsOpen, T>) {
        return !value.is_open();
    } else if constexpr (compiles<AskJoinable, T>) {
        return !value.joinable();
    } else if constexpr (compiles<AskValid, T>) {
        return !value.valid();
    } else if constexpr (compiles<AskExpired, T>) {
        return value.expired();
    } else if constexpr (compiles<AskNull, T>) {
        return value == nullptr;
    } else {
        return false;
    }
}

} // namespace cxxray::detail

namespace cxxray::registration {

template <class T, bool IsStandard>
bool vacancy([[maybe_unused]] const void* value) {
    if constexpr (std::is_reference_v<T>) {
        return false;
    } else {
        return detail::is_vacant<std::remove_cv_t<T>, IsStandard>(detail::object_at<std::remove_cv_t<T>>(value));
    }
}

} // namespace cxxray::registration

CXXRAY_QUIET_END

#endif
