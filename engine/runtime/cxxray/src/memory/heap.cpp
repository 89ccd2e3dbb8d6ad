// `new` and `delete` by descriptor, for objects that pass between the runtime and the program.
#include "values.hpp"

namespace cxxray::detail {
namespace {

/// The elements of the array that this thread is deleting, or null if they are not alive.
thread_local const Type* deleted_elements = nullptr; // NOLINT(cppcoreguidelines-avoid-non-const-global-variables)

void* allocate(const Type& type) {
    const auto [element, count] = innermost_elements(type);
    if (!is_c_array(type)) {
        return ::operator new(type.size);
    }
    const CountedArrays* const arrays = element->internals.lifecycle.counted_arrays;
    return arrays != nullptr ? arrays->allocate(count) : ::operator new[](type.size);
}

void release(const Type& type, void* object, bool is_alive) {
    const Type* const element = innermost_elements(type).first;
    if (!is_c_array(type)) {
        if (is_alive) {
            destroy(type, object);
        }
        ::operator delete(object);
    } else if (const CountedArrays* arrays = element->internals.lifecycle.counted_arrays) {
        const Type* const outer = std::exchange(deleted_elements, is_alive ? element : nullptr);
        arrays->release(object);
        deleted_elements = outer;
    } else {
        ::operator delete[](object);
    }
}

} // namespace

void destroy_array_element(void* element) {
    if (deleted_elements != nullptr) {
        destroy(*deleted_elements, element);
    }
}

bool can_make_on_heap(const Type& type) {
    const Lifecycle& lifecycle = innermost_elements(type).first->internals.lifecycle;
    return lifecycle.has_usual_heap ||
           (is_c_array(type) ? lifecycle.create_array != nullptr : lifecycle.create != nullptr);
}

void* make_on_heap(const Type& type) {
    const auto [element, count] = innermost_elements(type);
    const Lifecycle& lifecycle = element->internals.lifecycle;
    if (!lifecycle.has_usual_heap) {
        return is_c_array(type) ? lifecycle.create_array(count) : lifecycle.create();
    }
    void* const object = allocate(type);
    try {
        construct(type, object);
    } catch (...) {
        release(type, object, false);
        throw;
    }
    return object;
}

void delete_from_heap(const Type& type, void* object) {
    const Lifecycle& lifecycle = innermost_elements(type).first->internals.lifecycle;
    if (const auto dispose = is_c_array(type) ? lifecycle.dispose_array : lifecycle.dispose) {
        dispose(object);
    } else if (lifecycle.has_usual_heap) {
        release(type, object, true);
    }
}

} // namespace cxxray::detail
