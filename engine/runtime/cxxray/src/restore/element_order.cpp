// Gives priority queues and unordered containers the order of elements that they need.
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

std::vector<void*> with_each_bucket_reversed(const Ref& container, std::vector<void*> elements) {
    const auto bucket_of = [&](void* element) {
        return container.type().internals.container.bucket_of(container.address(), element);
    };
    for (auto first = elements.begin(); first != elements.end();) {
        const std::size_t bucket = bucket_of(*first);
        const auto end = std::find_if(first, elements.end(), [&](void* other) { return bucket_of(other) != bucket; });
        std::reverse(first, end);
        first = end;
    }
    return elements;
}

} // namespace

std::vector<std::size_t> positions_in(const std::vector<void*>& elements, void* container,
                                      void (*list)(void*, std::vector<void*>&)) {
    const auto by_address = [](const std::vector<void*>& addresses) {
        std::vector<std::pair<std::uintptr_t, std::size_t>> sorted;
        sorted.reserve(addresses.size());
        for (const void* address : addresses) {
            sorted.emplace_back(number_of(address), sorted.size());
        }
        std::sort(sorted.begin(), sorted.end());
        return sorted;
    };
    std::vector<void*> stored;
    list(container, stored);
    const auto given = by_address(elements);
    const auto present = by_address(stored);
    std::vector<std::size_t> positions(present.size());
    for (std::size_t index = 0; index < present.size(); ++index) {
        positions[present[index].second] = given[index].second;
    }
    return positions;
}

void restore_iteration(const Ref& container, const std::vector<void*>& elements, const Iteration& iteration) {
    const ContainerOperations& operations = container.type().internals.container;
    std::vector<void*> wanted;
    for (const std::uint32_t index : iteration.order) {
        if (index < elements.size() && elements[index] != nullptr) {
            wanted.push_back(elements[index]);
        }
    }
    // The program's own equality may have joined two keys, or a migration may have changed them.
    if (wanted.size() != container.size() || elements.size() != iteration.order.size()) {
        return;
    }
    const auto succeeds = [&](const std::vector<void*>& order, bool hints) {
        operations.reinsert(container.address(), iteration.buckets, order, hints);
        std::vector<void*> present;
        operations.list(container.address(), present);
        return present == wanted;
    };
    // Each library puts a new element at the front or at the back, and before or behind its equals.
    const std::vector<void*> backwards(wanted.rbegin(), wanted.rend());
    if (!succeeds(backwards, false) && !succeeds(backwards, true) && !succeeds(wanted, false)) {
        // With equal keys, libc++ puts a new bucket at the front but an element at the back of its bucket.
        succeeds(with_each_bucket_reversed(container, backwards), false);
    }
}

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
