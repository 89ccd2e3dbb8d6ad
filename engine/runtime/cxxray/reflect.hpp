// From a C++ type to its descriptor, and the two ways to teach the runtime more about a class.
#ifndef CXXRAY_REFLECT_HPP
#define CXXRAY_REFLECT_HPP

#include "detail/library.hpp"

CXXRAY_QUIET_BEGIN

namespace cxxray {

/// The descriptor of T. It is opaque if T is a class or enum that no export registered.
template <class T>
const Type& type_of() {
    detail::load_exports();
    return detail::descriptor<T>();
}

template <class T>
TypeId type_id() {
    return &type_of<T>();
}

/// Whether an `io_` header may call T's default constructor and its destructor. If one of them does not compile or
/// link, specialize this as false before that header. CXXRAY_NO_CONSTRUCTORS does so for every class.
#if defined(CXXRAY_NO_CONSTRUCTORS)
template <class T>
inline constexpr bool may_construct = std::is_trivial_v<T>;
#else
template <class T>
inline constexpr bool may_construct = true;
#endif

/// Tells the whole program how to make a T that has no default constructor: `[] { return Tank(0.0); }`.
/// A restore overwrites every saved member afterwards. T is never copied or moved.
template <class T, class Make>
void set_factory(Make make) {
    static std::optional<Make> stored;
    stored.emplace(std::move(make));

    detail::load_exports();
    detail::Lifecycle& lifecycle = detail::open_descriptor<T>().internals.lifecycle;
    lifecycle.factory = reinterpret_cast<void (*)()>(+[]() -> T { return (*stored)(); });
    lifecycle.construct = [](void* place) { ::new (place) T(detail::call_factory<T>()); };
    lifecycle.create = []() -> void* { return new T(detail::call_factory<T>()); };
    lifecycle.can_emplace = detail::can_emplace<T>();
    lifecycle.may_throw = true;
    detail::allow_destruction<T>(lifecycle);
    detail::allow_sharing<T>(detail::open_descriptor<T>().internals.class_operations);
    detail::refresh_types();
}

/// How `register_sequence` handles a container that has `size()`, `resize(n)` and `operator[]`.
template <class Container>
struct SequenceAdapter {
    static std::size_t size(const Container& container) { return static_cast<std::size_t>(container.size()); }
    static void resize(Container& container, std::size_t size) { container.resize(size); }
    static auto& at(Container& container, std::size_t index) { return container[index]; }
    /// A restore refuses more elements than this.
    static constexpr std::size_t capacity = std::numeric_limits<std::size_t>::max();
};

/// Makes a class of your own a sequence, in place of its members. Call it before anything uses the class.
/// For other member names, derive an adapter from `SequenceAdapter<Container>` and hide what differs.
template <class Container, class Adapter = SequenceAdapter<Container>>
void register_sequence() {
    using Element = std::remove_reference_t<decltype(Adapter::at(std::declval<Container&>(), 0))>;
    detail::load_exports();
    Type& type = detail::open_descriptor<Container>();
    detail::set_size<Container>(type, Kind::sequence);
    type.element = &detail::descriptor<Element>();
    Member& whole = type.internals.whole.emplace_back();
    whole.type = whole.owner = &type;

    detail::ContainerOperations& operations = type.internals.container;
    operations.capacity = Adapter::capacity;
    operations.makes_its_elements = true;
    operations.size =
        +[](const void* address) -> std::size_t { return Adapter::size(detail::object_at<Container>(address)); };
    operations.resize =
        +[](void* address, std::size_t size) { Adapter::resize(detail::object_at<Container>(address), size); };
    operations.list = [](void* address, std::vector<void*>& elements) {
        auto& container = detail::object_at<Container>(address);
        for (std::size_t index = 0, size = Adapter::size(container); index < size; ++index) {
            elements.push_back(detail::address_of(Adapter::at(container, index)));
        }
    };
    detail::refresh_types();
}

} // namespace cxxray

CXXRAY_QUIET_END

#endif
