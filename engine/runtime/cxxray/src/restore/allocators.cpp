// Makes heap objects in the way that the classes which point to them would free them.
#include "plan.hpp"

#include <cstdlib>

namespace cxxray::detail {
namespace {

bool takes_malloc(const Root& root) {
    const Type& type = *root.allocation.type;
    return root.ownership == PointerKind::raw && root.allocator == Allocator::c_library &&
           type.internals.is_trivially_copyable && type.alignment <= alignof(std::max_align_t);
}

/// `[Length(1)]` makes an array of what its class takes for one object.
const Type& type_to_make(const Root& root) {
    const Type& type = *root.allocation.type;
    const bool is_one = root.ownership == PointerKind::raw && root.allocator == Allocator::single_new &&
                        is_c_array(type) && type.length == 1;
    return is_one ? *type.element : type;
}

} // namespace

void* make_for(const Root& root) {
    const Type& type = *root.allocation.type;
    if (!takes_malloc(root)) {
        return make_on_heap(type_to_make(root));
    }
    std::unique_ptr<void, void (*)(void*)> memory(std::calloc(std::max<std::size_t>(type.size, 1), 1), std::free);
    if (memory == nullptr) {
        throw std::bad_alloc();
    }
    construct(type, memory.get());
    return memory.release();
}

void dispose_of(const Root& root) {
    if (takes_malloc(root)) {
        std::free(root.allocation.address);
    } else {
        delete_from_heap(type_to_make(root), root.allocation.address);
    }
}

} // namespace cxxray::detail
