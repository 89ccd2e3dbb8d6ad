// Descriptors of the standard library's types other than containers.
#ifndef CXXRAY_DETAIL_LIBRARY_HPP
#define CXXRAY_DETAIL_LIBRARY_HPP

#include "containers.hpp"

#include <array>
#include <atomic>
#include <variant>

CXXRAY_QUIET_BEGIN

namespace cxxray::detail {

template <class T, std::size_t Length>
struct Describe<std::array<T, Length>> {
    static const Type& make() {
        Type& type = start_type<std::array<T, Length>>(Kind::array, "std::array");
        type.element = &descriptor<T>();
        type.length = Length;
        type.internals.spelling.arguments = {argument<T>()};
        type.internals.spelling.tail = ", " + std::to_string(Length);
        return finish(type);
    }
};

template <class T>
struct Describe<std::atomic<T>, std::enable_if_t<sizeof(std::atomic<T>) == sizeof(T)>> {
    static const Type& make() {
        Type& type = start_type<std::atomic<T>>(Kind::atomic, "std::atomic");
        type.element = &descriptor<T>();
        type.internals.spelling.arguments = {argument<T>()};
        return finish(type);
    }
};

/// Adds a part of a pair or tuple.
void add_part(Type& type, std::string name, TemplateArgument part, void* (*locate)(void* owner));

template <class Tuple, std::size_t Index>
void* locate_part(void* tuple) {
    return address_of(std::get<Index>(object_at<Tuple>(tuple)));
}

template <class First, class Second>
struct Describe<std::pair<First, Second>,
                std::enable_if_t<!std::is_reference_v<First> && !std::is_reference_v<Second>>> {
    using Pair = std::pair<First, Second>;

    static const Type& make() {
        Type& type = start_type<Pair>(Kind::record, "std::pair");
        add_part(type, "first", argument<First>(), locate_part<Pair, 0>);
        add_part(type, "second", argument<Second>(), locate_part<Pair, 1>);
        return finish(type);
    }
};

template <class... Parts>
struct Describe<std::tuple<Parts...>, std::enable_if_t<!(std::is_reference_v<Parts> || ...)>> {
    using Tuple = std::tuple<Parts...>;

    static const Type& make() { return make(std::index_sequence_for<Parts...>()); }

    template <std::size_t... Index>
    static const Type& make(std::index_sequence<Index...> /*indices*/) {
        Type& type = start_type<Tuple>(Kind::record, sizeof...(Parts) == 0 ? "std::tuple<>" : "std::tuple");
        type.internals.is_tuple = true;
        (add_part(type, std::to_string(Index), argument<Parts>(), locate_part<Tuple, Index>), ...);
        return finish(type);
    }
};

template <>
struct Describe<std::monostate> {
    static const Type& make() { return finish(start_type<std::monostate>(Kind::record, "std::monostate")); }
};

template <class T>
struct Describe<std::optional<T>> {
    using Optional = std::optional<T>;

    static const Type& make() {
        Type& type = start_container<Optional, Optional>(Kind::optional, "std::optional");
        ContainerOperations& operations = type.internals.container;
        operations.size = +[](const void* optional) -> std::size_t { return object_at<Optional>(optional) ? 1 : 0; };
        operations.data = [](void* optional) { return address_of(*object_at<Optional>(optional)); };
        operations.resize = resize;
        return finish(type);
    }

    static void resize(void* address, std::size_t size) {
        auto& optional = object_at<Optional>(address);
        if (size == 0) {
            optional.reset();
        } else if (!optional) {
            with_arguments_for<T>([&](auto... from) { optional.emplace(from...); });
        }
    }
};

template <class... Alternatives>
struct Describe<std::variant<Alternatives...>> {
    using Variant = std::variant<Alternatives...>;

    static const Type& make() { return make(std::index_sequence_for<Alternatives...>()); }

    template <std::size_t... Index>
    static const Type& make(std::index_sequence<Index...> /*indices*/) {
        Type& type = start_type<Variant>(Kind::variant, "std::variant");
        type.alternatives = {&descriptor<Alternatives>()...};
        type.internals.spelling.arguments = {argument<Alternatives>()...};
        VariantOperations& operations = type.internals.variant;
        operations.index = [](const void* variant) { return object_at<Variant>(variant).index(); };
        operations.value = [](void* variant) {
            return std::visit([](auto& value) { return address_of(value); }, object_at<Variant>(variant));
        };
        operations.select = [](void* variant, std::size_t index) {
            ((index == Index ? select<Index>(variant) : void()), ...);
        };
        return finish(type);
    }

    template <std::size_t Index>
    static void select(void* variant) {
        using Alternative = std::variant_alternative_t<Index, Variant>;
        with_arguments_for<Alternative>([&](auto... from) {
            // `variant::emplace` may go through assignment, which need not compile.
            if constexpr (std::is_nothrow_constructible_v<Alternative, decltype(from)...> ||
                          std::is_trivially_copyable_v<Alternative>) {
                object_at<Variant>(variant).~Variant();
                ::new (variant) Variant(std::in_place_index<Index>, from...);
            } else {
                object_at<Variant>(variant).template emplace<Index>(from...);
            }
        });
    }
};

template <class Pointer, class T>
Type& start_smart_pointer(PointerKind kind, std::string_view stem) {
    using Pointee = std::remove_extent_t<T>;
    Type& type = start_type<Pointer>(Kind::pointer, stem);
    type.pointer_kind = kind;
    type.element = &descriptor<Pointee>();
    type.internals.spelling.arguments = {argument<Pointee>()};
    type.internals.spelling.tail = std::is_array_v<T> ? "[]" : "";
    type.internals.points_to_const = std::is_const_v<Pointee>;
    type.internals.smart_pointer.is_array = std::is_array_v<T>;
    type.internals.smart_pointer.swap = swap_containers<Pointer>;
    return type;
}

inline void* unqualified(const volatile void* address) { return const_cast<void*>(address); }

template <class T>
struct Describe<std::unique_ptr<T>> {
    using Pointer = std::unique_ptr<T>;

    static const Type& make() {
        Type& type = start_smart_pointer<Pointer, T>(PointerKind::unique, "std::unique_ptr");
        SmartPointerOperations& operations = type.internals.smart_pointer;
        operations.get = [](const void* pointer) { return unqualified(object_at<Pointer>(pointer).get()); };
        operations.reset = [](void* pointer, void* target, const std::shared_ptr<void>& /*owner*/) {
            object_at<Pointer>(pointer).reset(static_cast<typename Pointer::pointer>(target));
        };
        operations.release = [](void* pointer) { unqualified(object_at<Pointer>(pointer).release()); };
        return finish(type);
    }
};

template <class Pointer, class T>
const Type& make_sharing_pointer(PointerKind kind, std::string_view stem) {
    using Shared = std::shared_ptr<T>;
    static constexpr auto lock = [](const void* pointer) -> Shared {
        if constexpr (std::is_same_v<Pointer, Shared>) {
            return object_at<Pointer>(pointer);
        } else {
            return object_at<Pointer>(pointer).lock();
        }
    };
    Type& type = start_smart_pointer<Pointer, T>(kind, stem);
    SmartPointerOperations& operations = type.internals.smart_pointer;
    operations.get = [](const void* pointer) { return unqualified(lock(pointer).get()); };
    operations.share = [](const void* pointer) { return std::shared_ptr<void>(lock(pointer), nullptr); };
    operations.reset = [](void* pointer, void* target, const std::shared_ptr<void>& owner) {
        object_at<Pointer>(pointer) = Shared(owner, static_cast<typename Shared::element_type*>(target));
    };
    return finish(type);
}

template <class T>
struct Describe<std::shared_ptr<T>> {
    static const Type& make() {
        return make_sharing_pointer<std::shared_ptr<T>, T>(PointerKind::shared, "std::shared_ptr");
    }
};

template <class T>
struct Describe<std::weak_ptr<T>> {
    static const Type& make() { return make_sharing_pointer<std::weak_ptr<T>, T>(PointerKind::weak, "std::weak_ptr"); }
};

template <class Iterator, IteratorFamily Family>
struct DescribeIterator {
    static constexpr IteratorFamily family = Family;

    static const Type& make() {
        Type& type = start_type<Iterator>(Kind::iterator, "iterator");
        type.element = &descriptor<typename Iterator::value_type>();
        type.internals.spelling.arguments = {argument<typename Iterator::value_type>()};
        type.internals.container.family = Family;
        type.internals.iterator = {iterator_bytes<Iterator>, assign_iterator<Iterator>, swap};
        return finish(type);
    }

    static void swap(void* left, void* right) { std::swap(object_at<Iterator>(left), object_at<Iterator>(right)); }
};

// The standard does not name iterator types, so each library's own names are needed.
#define CXXRAY_DESCRIBE_ITERATOR(Iterator, walked)                                                                     \
    template <class... Arguments>                                                                                      \
    struct Describe<Iterator<Arguments...>> : DescribeIterator<Iterator<Arguments...>, IteratorFamily::walked> {};

#if defined(__GLIBCXX__)
#if defined(_GLIBCXX_DEBUG)
#define CXXRAY_UNCHECKED std::__cxx1998
template <class Inner, class Container, class Category>
struct Describe<__gnu_debug::_Safe_iterator<Inner, Container, Category>, std::void_t<decltype(Describe<Inner>::family)>>
    : DescribeIterator<__gnu_debug::_Safe_iterator<Inner, Container, Category>, Describe<Inner>::family> {};
#else
#define CXXRAY_UNCHECKED std
#endif
CXXRAY_DESCRIBE_ITERATOR(__gnu_cxx::__normal_iterator, vector)
CXXRAY_DESCRIBE_ITERATOR(CXXRAY_UNCHECKED::_Deque_iterator, deque)
CXXRAY_DESCRIBE_ITERATOR(CXXRAY_UNCHECKED::_List_iterator, list)
CXXRAY_DESCRIBE_ITERATOR(CXXRAY_UNCHECKED::_List_const_iterator, list)
CXXRAY_DESCRIBE_ITERATOR(std::_Rb_tree_iterator, tree)
CXXRAY_DESCRIBE_ITERATOR(std::_Rb_tree_const_iterator, tree)
#undef CXXRAY_UNCHECKED
#elif defined(_LIBCPP_VERSION)
CXXRAY_DESCRIBE_ITERATOR(std::__wrap_iter, vector)
CXXRAY_DESCRIBE_ITERATOR(std::__list_iterator, list)
CXXRAY_DESCRIBE_ITERATOR(std::__list_const_iterator, list)
CXXRAY_DESCRIBE_ITERATOR(std::__map_iterator, tree)
CXXRAY_DESCRIBE_ITERATOR(std::__map_const_iterator, tree)
CXXRAY_DESCRIBE_ITERATOR(std::__tree_const_iterator, tree)

template <class T, class Pointer, class Reference, class Map, class Difference, Difference Block>
struct Describe<std::__deque_iterator<T, Pointer, Reference, Map, Difference, Block>>
    : DescribeIterator<std::__deque_iterator<T, Pointer, Reference, Map, Difference, Block>, IteratorFamily::deque> {};
#endif
#undef CXXRAY_DESCRIBE_ITERATOR

} // namespace cxxray::detail

CXXRAY_QUIET_END

#endif
