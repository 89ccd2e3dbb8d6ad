// Descriptors of the standard containers.
#ifndef CXXRAY_DETAIL_CONTAINERS_HPP
#define CXXRAY_DETAIL_CONTAINERS_HPP

#include "describe.hpp"

#include <algorithm>
#include <deque>
#include <forward_list>
#include <iterator>
#include <list>
#include <map>
#include <queue>
#include <set>
#include <stack>
#include <tuple>
#include <unordered_map>
#include <unordered_set>

CXXRAY_QUIET_BEGIN

namespace cxxray::detail {

template <class Container>
std::size_t size_of(const void* container) {
    return object_at<Container>(container).size();
}

template <class Container>
void* data_of(void* container) {
    return object_at<Container>(container).data();
}

template <class Container>
void list_elements(void* container, std::vector<void*>& elements) {
    for (auto& element : object_at<Container>(container)) {
        elements.push_back(address_of(element));
    }
}

/// An iterator that is no more than its bytes.
template <class Iterator>
struct Unchecked {
    using Plain = Iterator;
    static Plain of(const Iterator& iterator) { return iterator; }
    static Iterator make(const Plain& plain, const void* /*container*/) { return plain; }
};

#if defined(__GLIBCXX__) && defined(_GLIBCXX_DEBUG)
/// In debug mode, a container keeps a list of its iterators.
template <class Inner, class Container, class Category>
struct Unchecked<__gnu_debug::_Safe_iterator<Inner, Container, Category>> {
    using Checked = __gnu_debug::_Safe_iterator<Inner, Container, Category>;
    using Plain = Inner;
    static Plain of(const Checked& iterator) { return iterator.base(); }
    static Checked make(const Plain& plain, const void* container) {
        return container == nullptr ? Checked() : Checked(plain, static_cast<const Container*>(container));
    }
};
#endif

template <class Iterator>
std::string iterator_bytes(const void* iterator) {
    const auto plain = Unchecked<Iterator>::of(object_at<Iterator>(iterator));
    return {static_cast<const char*>(address_of(plain)), sizeof plain};
}

template <class Iterator>
void assign_iterator(void* iterator, std::string_view bytes, const void* container) {
    auto plain = typename Unchecked<Iterator>::Plain();
    bytes.copy(static_cast<char*>(address_of(plain)), sizeof plain);
    object_at<Iterator>(iterator) = Unchecked<Iterator>::make(plain, bytes.empty() ? nullptr : container);
}

template <class Container>
void list_iterators(void* address, std::vector<std::string>& iterators) {
    auto& container = object_at<Container>(address);
    for (auto iterator = container.begin();; ++iterator) {
        iterators.push_back(iterator_bytes<decltype(iterator)>(address_of(iterator)));
        if (iterator == container.end()) {
            return;
        }
    }
}

template <class Container>
void swap_containers(void* left, void* right) {
    object_at<Container>(left).swap(object_at<Container>(right));
}

template <class Container>
void plain_resize(void* container, std::size_t size) {
    object_at<Container>(container).resize(size);
}

template <class Container>
void resize_at_back(void* address, std::size_t size) {
    using Element = typename Container::value_type;
    auto& container = object_at<Container>(address);
    while (container.size() > size) {
        container.pop_back();
    }
    for (std::size_t count = container.size(); count < size; ++count) {
        with_arguments_for<Element>([&](auto... from) { container.emplace_back(from...); });
    }
}

template <class Vector>
Vector make_vector(const Vector& model, std::size_t size) {
    return Vector(size, model.get_allocator());
}

template <class Vector, class Source>
Vector make_vector(const Vector& model, std::size_t size, Source source) {
    const std::vector<Source> sources(size, source);
    return Vector(sources.begin(), sources.end(), model.get_allocator());
}

/// `vector::resize` copies elements whose move may throw, and that copy need not compile. This does not.
template <class Vector>
void resize_without_moving(void* address, std::size_t size) {
    using Element = typename Vector::value_type;
    auto& vector = object_at<Vector>(address);
    while (vector.size() > size) {
        vector.pop_back();
    }
    if (vector.size() == size) {
        return;
    }
    with_arguments_for<Element>([&](auto... from) {
        Vector grown = make_vector(vector, size, from...);
        for (std::size_t index = 0; index < vector.size(); ++index) {
            transfer(descriptor<Element>(), address_of(vector[index]), address_of(grown[index]));
        }
        vector.swap(grown);
    });
}

template <class Vector>
std::function<void()> reserve_aside(void* address, std::size_t size) {
    using Element = typename Vector::value_type;
    auto& vector = object_at<Vector>(address);
    const auto other = std::make_shared<Vector>(vector.get_allocator());
    other->reserve(size);
    for (Element& element : vector) {
        other->push_back(std::move(element));
    }
    vector.swap(*other);
    return [&vector, other] {
        for (std::size_t index = 0; index < other->size(); ++index) {
            (*other)[index].~Element();
            ::new (address_of((*other)[index])) Element(std::move(vector[index]));
        }
        vector.swap(*other);
    };
}

template <class List>
void resize_forward_list(void* address, std::size_t size) {
    auto& list = object_at<List>(address);
    auto last = list.before_begin();
    for (std::size_t count = 0; count < size; ++count, ++last) {
        if (std::next(last) == list.end()) {
            with_arguments_for<typename List::value_type>([&](auto... from) { list.emplace_after(last, from...); });
        }
    }
    list.erase_after(last, list.end());
}

/// `Usual` is the same container with default arguments. `Parts` are its allocator, comparator and so on.
template <class Container, class Usual, class... Parts>
Type& start_container(Kind kind, std::string_view stem) {
    Type& type = new_type();
    set_size<Container>(type, kind);
    if constexpr ((has_default_constructor<Parts> && ...)) {
        set_lifecycle<Container>(type);
    }
    type.element = &descriptor<typename Container::value_type>();
    type.internals.spelling = {stem, {argument<typename Container::value_type>()}, {}};
    type.internals.spelling.tail = std::is_same_v<Container, Usual> ? "" : ", ...";
    return type;
}

template <class Container>
void allow_iterators(ContainerOperations& operations, IteratorFamily family) {
    operations.iterators = list_iterators<Container>;
    operations.family = family;
}

template <class T, class Allocator>
struct Describe<std::vector<T, Allocator>> {
    using Vector = std::vector<T, Allocator>;

    static const Type& make() {
        Type& type = start_container<Vector, std::vector<T>, Allocator>(Kind::sequence, "std::vector");
        ContainerOperations& operations = type.internals.container;
        operations.size = size_of<Vector>;
        operations.swap = swap_containers<Vector>;
        if constexpr (std::is_same_v<T, bool>) {
            operations.bits = {get_bit, set_bit};
        } else {
            operations.data = data_of<Vector>;
            allow_iterators<Vector>(operations, IteratorFamily::vector);
        }
        if constexpr (std::is_same_v<Allocator, std::allocator<T>> && !std::is_trivially_destructible_v<T>) {
            operations.abandon = +[](void* address) {
                if (auto& vector = object_at<Vector>(address); vector.capacity() > 0) {
                    Allocator().deallocate(vector.data(), vector.capacity());
                }
            };
        }
        if constexpr (has_default_constructor<T> && std::is_nothrow_move_constructible_v<T>) {
            operations.resize = plain_resize<Vector>;
            if constexpr (std::is_class_v<T>) {
                operations.reserve_aside = reserve_aside<Vector>;
            }
        } else {
            operations.resize = resize_without_moving<Vector>;
        }
        return finish(type);
    }

    static std::uint64_t get_bit(const void* vector, std::size_t index, unsigned /*width*/) {
        return object_at<Vector>(vector)[index] ? 1 : 0;
    }

    static void set_bit(void* vector, std::size_t index, unsigned /*width*/, std::uint64_t value) {
        object_at<Vector>(vector)[index] = value != 0;
    }
};

// libstdc++'s ABI fixes a vector as three pointers, so the runtime can handle those of all classes with one piece of
// code.
#if defined(__GLIBCXX__) && !defined(_GLIBCXX_DEBUG) && !defined(_GLIBCXX_SANITIZE_VECTOR)
template <class T>
using MoveNew = decltype(::new (static_cast<void*>(nullptr)) T(static_cast<T&&>(*static_cast<T*>(nullptr))));

template <class T>
constexpr bool has_plain_vector() {
    if constexpr (__is_enum(T)) {
        return true;
    } else if constexpr (__is_class(T) && has_default_constructor<T> && compiles<MoveNew, T>) {
        return noexcept(::new (static_cast<void*>(nullptr)) T(static_cast<T&&>(*static_cast<T*>(nullptr)))) &&
               alignof(T) <= __STDCPP_DEFAULT_NEW_ALIGNMENT__ &&
               std::is_same_v<typename std::vector<T>::allocator_type, std::allocator<T>>;
    } else {
        return false;
    }
}

template <class T>
constexpr VectorElement describe_element() {
    VectorElement element{sizeof(T)}; // NOLINT(bugprone-sizeof-expression)
    if constexpr (__is_class(T)) {
        element.is_class = true;
        element.construct = construct_one<T>;
        if constexpr (!has_trivial_destructor<T>) {
            element.destroy = destroy_one<T>;
        }
        if constexpr (!__is_trivially_copyable(T)) {
            element.move = move_one<T>;
        }
    }
    return element;
}

template <class T>
inline constexpr VectorElement vector_element = describe_element<T>();

// NOLINTBEGIN(cppcoreguidelines-avoid-non-const-global-variables)
template <class T>
inline Recipe recipe<std::vector<T>, std::enable_if_t<has_plain_vector<T>()>>{
    nullptr, derive_vector, nullptr, &recipe<T>, 0, &vector_element<T>};

template <class T>
inline Recipe recipe<std::vector<T*>, std::enable_if_t<!std::is_function_v<T>>>{
    nullptr, derive_vector, nullptr, &recipe<T*>, 0, &vector_element<void*>};
// NOLINTEND(cppcoreguidelines-avoid-non-const-global-variables)
#endif

template <class Char>
inline constexpr std::string_view string_name{};
template <>
inline constexpr std::string_view string_name<wchar_t> = "std::wstring";
template <>
inline constexpr std::string_view string_name<char16_t> = "std::u16string";
template <>
inline constexpr std::string_view string_name<char32_t> = "std::u32string";
#if defined(__cpp_char8_t)
template <>
inline constexpr std::string_view string_name<char8_t> = "std::u8string";
#endif

/// Strings other than `std::string` are sequences of numbers.
template <class Char, class Traits, class Allocator>
struct Describe<std::basic_string<Char, Traits, Allocator>> {
    using String = std::basic_string<Char, Traits, Allocator>;

    static const Type& make() {
        Type& type = start_container<String, std::basic_string<Char>, Allocator>(Kind::sequence, "std::basic_string");
        if constexpr (std::is_same_v<String, std::basic_string<Char>> && !string_name<Char>.empty()) {
            type.internals.spelling = {string_name<Char>, {}, {}};
        }
        ContainerOperations& operations = type.internals.container;
        operations.size = size_of<String>;
        operations.data = data_of<String>;
        operations.resize = plain_resize<String>;
        operations.swap = swap_containers<String>;
        return finish(type);
    }
};

template <class Container, class Usual>
const Type& make_double_ended(std::string_view stem, IteratorFamily family) {
    Type& type = start_container<Container, Usual, typename Container::allocator_type>(Kind::sequence, stem);
    ContainerOperations& operations = type.internals.container;
    operations.size = size_of<Container>;
    operations.list = list_elements<Container>;
    operations.resize = resize_at_back<Container>;
    operations.swap = swap_containers<Container>;
    allow_iterators<Container>(operations, family);
    return finish(type);
}

template <class T, class Allocator>
struct Describe<std::deque<T, Allocator>> {
    static const Type& make() {
        return make_double_ended<std::deque<T, Allocator>, std::deque<T>>("std::deque", IteratorFamily::deque);
    }
};

template <class T, class Allocator>
struct Describe<std::list<T, Allocator>> {
    static const Type& make() {
        return make_double_ended<std::list<T, Allocator>, std::list<T>>("std::list", IteratorFamily::list);
    }
};

template <class T, class Allocator>
struct Describe<std::forward_list<T, Allocator>> {
    using List = std::forward_list<T, Allocator>;

    static const Type& make() {
        Type& type = start_container<List, std::forward_list<T>, Allocator>(Kind::sequence, "std::forward_list");
        ContainerOperations& operations = type.internals.container;
        operations.size = +[](const void* address) {
            const auto& list = object_at<List>(address);
            return static_cast<std::size_t>(std::distance(list.begin(), list.end()));
        };
        operations.list = list_elements<List>;
        operations.resize = resize_forward_list<List>;
        operations.swap = swap_containers<List>;
        return finish(type);
    }
};

/// A stack or queue is handled through the container inside it, which the standard names `c`.
template <class Adapter>
struct Inside : Adapter {
    static void* of(const void* adapter) { return address_of(object_at<Adapter>(adapter).*&Inside::c); }

    static const ContainerOperations& operations() {
        return descriptor<typename Adapter::container_type>().internals.container;
    }
};

template <class Adapter, class Usual, class... Parts>
const Type& make_adapter(std::string_view stem) {
    using In = Inside<Adapter>;
    Type& type = start_container<Adapter, Usual, Parts...>(Kind::sequence, stem);
    ContainerOperations& operations = type.internals.container;
    operations.has_order_with_state = !(std::is_empty_v<Parts> && ...);
    operations.size = +[](const void* adapter) { return In::operations().size(In::of(adapter)); };
    operations.resize = +[](void* adapter, std::size_t size) { In::operations().resize(In::of(adapter), size); };
    operations.swap = [](void* left, void* right) { In::operations().swap(In::of(left), In::of(right)); };
    if (In::operations().data != nullptr) {
        operations.data = [](void* adapter) { return In::operations().data(In::of(adapter)); };
    } else if (In::operations().list != nullptr) {
        operations.list = [](void* adapter, std::vector<void*>& elements) {
            In::operations().list(In::of(adapter), elements);
        };
    } else if (In::operations().bits.get != nullptr) {
        operations.bits.get = [](const void* adapter, std::size_t index, unsigned width) {
            return In::operations().bits.get(In::of(adapter), index, width);
        };
        operations.bits.set = [](void* adapter, std::size_t index, unsigned width, std::uint64_t value) {
            In::operations().bits.set(In::of(adapter), index, width, value);
        };
    } else {
        type.kind = Kind::opaque;
    }
    return finish(type);
}

template <class T, class Container>
struct Describe<std::stack<T, Container>> {
    static const Type& make() { return make_adapter<std::stack<T, Container>, std::stack<T>>("std::stack"); }
};

template <class T, class Container>
struct Describe<std::queue<T, Container>> {
    static const Type& make() { return make_adapter<std::queue<T, Container>, std::queue<T>>("std::queue"); }
};

template <class T, class Container, class Compare>
struct Describe<std::priority_queue<T, Container, Compare>> {
    using Queue = std::priority_queue<T, Container, Compare>;
    static const Type& make() { return make_adapter<Queue, std::priority_queue<T>, Compare>("std::priority_queue"); }
};

template <class Key>
using LessThan = decltype(std::declval<const Key&>() < std::declval<const Key&>());
template <class Container>
using KeyCompare = typename Container::key_compare;

template <class Container>
inline constexpr bool is_map = !std::is_same_v<typename Container::key_type, typename Container::value_type>;

/// The standard library declares `<` for its pairs, tuples and vectors whether or not their parts have it.
template <class T>
inline constexpr bool has_order = compiles<LessThan, T>;
template <class First, class Second>
inline constexpr bool has_order<std::pair<First, Second>> = has_order<First> && has_order<Second>;
template <class... Parts>
inline constexpr bool has_order<std::tuple<Parts...>> = (has_order<Parts> && ...);
template <class T, class Allocator>
inline constexpr bool has_order<std::vector<T, Allocator>> = has_order<T>;

/// A class may hold a set whose keys have no order, as long as nothing is ever inserted.
template <class Container>
constexpr bool can_insert() {
    using Key = typename Container::key_type;
    if constexpr (compiles<KeyCompare, Container>) {
        if (std::is_same_v<KeyCompare<Container>, std::less<Key>> && !has_order<Key>) {
            return false;
        }
    }
    return std::is_move_constructible_v<Key>;
}

template <class Container, bool AllowsEqualKeys>
void* insert_key(void* address, void* key_address) {
    auto& container = object_at<Container>(address);
    auto& key = object_at<std::remove_cv_t<typename Container::key_type>>(key_address);
    if constexpr (!AllowsEqualKeys) {
        if (const auto found = container.find(key); found != container.end()) {
            return address_of(*found);
        }
    }
    void* element = nullptr;
    if constexpr (is_map<Container>) {
        with_arguments_for<typename Container::mapped_type>([&](auto... from) {
            element =
                address_of(*container.emplace_hint(container.end(), std::piecewise_construct,
                                                   std::forward_as_tuple(std::move(key)), std::make_tuple(from...)));
        });
    } else {
        element = address_of(*container.emplace_hint(container.end(), std::move(key)));
    }
    return element;
}

template <class Container>
void retain_elements(void* address, const std::vector<void*>& elements) {
    auto& container = object_at<Container>(address);
    for (auto iterator = container.begin(); iterator != container.end();) {
        const bool is_kept = std::binary_search(elements.begin(), elements.end(), address_of(*iterator), std::less<>());
        iterator = is_kept ? std::next(iterator) : container.erase(iterator);
    }
}

/// The position in `elements` of each element of a container, in the order in which it iterates.
std::vector<std::size_t> positions_in(const std::vector<void*>& elements, void* container,
                                      void (*list)(void*, std::vector<void*>&));

template <class Container>
std::size_t bucket_of(const void* container, void* element) {
    const auto& value = object_at<typename Container::value_type>(element);
    if constexpr (is_map<Container>) {
        return object_at<Container>(container).bucket(value.first);
    } else {
        return object_at<Container>(container).bucket(value);
    }
}

template <class Container>
void reinsert_elements(void* address, Buckets buckets, const std::vector<void*>& elements, bool hints) {
    auto& container = object_at<Container>(address);
    const auto nodes = std::make_unique<typename Container::node_type[]>(elements.size());
    for (const std::size_t position : positions_in(elements, address, list_elements<Container>)) {
        nodes[position] = container.extract(container.begin());
    }
    if (container.max_load_factor() != buckets.max_load) {
        // libstdc++ takes a new factor into account only once the count of buckets has changed.
        container.max_load_factor(buckets.max_load);
        container.rehash((2 * buckets.count) + 1);
    }
    container.rehash(buckets.count);
    auto last = container.end();
    for (std::size_t index = 0; index < elements.size(); ++index) {
        last = container.insert(hints ? last : container.end(), std::move(nodes[index]));
    }
}

template <class Container, class Usual, bool AllowsEqualKeys, class... Parts>
const Type& make_keyed(std::string_view stem) {
    using Key = typename Container::key_type;
    Type& type = start_container<Container, Usual, Parts...>(is_map<Container> ? Kind::map : Kind::set, stem);
    ContainerOperations& operations = type.internals.container;
    operations.size = size_of<Container>;
    operations.list = list_elements<Container>;
    operations.resize = +[](void* container, std::size_t /*size*/) { object_at<Container>(container).clear(); };
    operations.allows_equal_keys = AllowsEqualKeys;
    if constexpr ((std::is_swappable_v<Parts> && ...)) {
        operations.swap = swap_containers<Container>;
    }
    if constexpr (can_insert<Container>()) {
        operations.insert = insert_key<Container, AllowsEqualKeys>;
    }
    if constexpr (is_map<Container>) {
        operations.retain = retain_elements<Container>;
        type.internals.spelling.arguments = {argument<Key>(), argument<typename Container::mapped_type>()};
    }
    if constexpr (compiles<KeyCompare, Container>) {
        using Compare = KeyCompare<Container>;
        operations.is_sorted = true;
        operations.has_order_with_state = !std::is_empty_v<Compare>;
        operations.has_standard_comparator =
            std::is_same_v<Compare, std::less<Key>> || std::is_same_v<Compare, std::less<>> ||
            std::is_same_v<Compare, std::greater<Key>> || std::is_same_v<Compare, std::greater<>>;
        allow_iterators<Container>(operations, IteratorFamily::tree);
    } else {
        operations.has_order_with_state =
            !std::is_empty_v<typename Container::hasher> || !std::is_empty_v<typename Container::key_equal>;
        operations.buckets = [](const void* address) {
            const auto& container = object_at<Container>(address);
            return Buckets{container.bucket_count(), container.max_load_factor()};
        };
        if constexpr (can_insert<Container>()) {
            operations.bucket_of = bucket_of<Container>;
            operations.reinsert = reinsert_elements<Container>;
        }
    }
    return finish(type);
}

#define CXXRAY_DESCRIBE_SET(Set, allows_equal_keys)                                                                    \
    template <class Key, class... Parts>                                                                               \
    struct Describe<Set<Key, Parts...>> {                                                                              \
        static const Type& make() {                                                                                    \
            return make_keyed<Set<Key, Parts...>, Set<Key>, allows_equal_keys, Parts...>(#Set);                        \
        }                                                                                                              \
    };

#define CXXRAY_DESCRIBE_MAP(Map, allows_equal_keys)                                                                    \
    template <class Key, class T, class... Parts>                                                                      \
    struct Describe<Map<Key, T, Parts...>> {                                                                           \
        static const Type& make() {                                                                                    \
            return make_keyed<Map<Key, T, Parts...>, Map<Key, T>, allows_equal_keys, Parts...>(#Map);                  \
        }                                                                                                              \
    };

CXXRAY_DESCRIBE_SET(std::set, false)
CXXRAY_DESCRIBE_SET(std::multiset, true)
CXXRAY_DESCRIBE_SET(std::unordered_set, false)
CXXRAY_DESCRIBE_SET(std::unordered_multiset, true)
CXXRAY_DESCRIBE_MAP(std::map, false)
CXXRAY_DESCRIBE_MAP(std::multimap, true)
CXXRAY_DESCRIBE_MAP(std::unordered_map, false)
CXXRAY_DESCRIBE_MAP(std::unordered_multimap, true)
#undef CXXRAY_DESCRIBE_SET
#undef CXXRAY_DESCRIBE_MAP

} // namespace cxxray::detail

CXXRAY_QUIET_END

#endif
