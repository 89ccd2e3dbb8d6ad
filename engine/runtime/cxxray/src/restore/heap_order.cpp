// Makes a priority queue a heap again, after a file has given its elements in another order.
#include "plan.hpp"

namespace cxxray::detail {
namespace {

/// Whether `std::less` orders its values as `compare_values` does.
bool has_standard_order(const Type& type) {
    if (type.kind == Kind::record) {
        const auto is_standard = [](const Field& field) { return has_standard_order(*field.member->type); };
        return (is_tuple(type) || type.internals.spelling.stem == "std::pair") &&
               std::all_of(type.fields.begin(), type.fields.end(), is_standard);
    }
    const bool is_list = type.kind == Kind::array || type.kind == Kind::sequence || type.kind == Kind::optional;
    return is_number(type) || type.kind == Kind::string || (is_list && has_standard_order(*type.element));
}

} // namespace

void restore_heap_order(const Ref& container) {
    const Type& type = container.type();
    if (type.internals.spelling.stem != "std::priority_queue" || !has_standard_order(*type.element) ||
        type.name().find("...") != std::string::npos || type.internals.container.data == nullptr) {
        return;
    }
    const Children elements(container);
    const auto is_greater = [&](std::size_t left, std::size_t right) {
        return compare_values(elements[left], elements[right], nullptr) > 0;
    };
    std::vector<std::size_t> order;
    bool is_heap = true;
    for (std::size_t index = 0; index < elements.size(); ++index) {
        order.push_back(index);
        is_heap = is_heap && (index == 0 || !is_greater(index, (index - 1) / 2));
    }
    if (is_heap) {
        return;
    }
    sort_stably(order, is_greater);
    std::vector<void*> sorted;
    for (const std::size_t index : order) {
        transfer(*type.element, elements[index].address(), sorted.emplace_back(make_local(*type.element)));
    }
    for (std::size_t index = 0; index < sorted.size(); ++index) {
        transfer(*type.element, sorted[index], elements[index].address());
        destroy_local(*type.element, sorted[index]);
    }
}

} // namespace cxxray::detail
