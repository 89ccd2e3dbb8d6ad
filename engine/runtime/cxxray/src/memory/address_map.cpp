// Finds the memory that objects own: their containers' elements, and their heap objects.
#include "address_map.hpp"

namespace cxxray::detail {
namespace {

void list_pointers(const Ref& value, std::vector<Ref>& pointers) {
    if (value.type().kind == Kind::pointer) {
        pointers.push_back(value);
    } else if (value.type().internals.holds_pointers && is_composite(value.type())) {
        const Children children = RefAccess::stored(value);
        for (std::size_t index = 0; index < children.size(); ++index) {
            if (const Ref child = children[index]; child && is_restored(child.member())) {
                list_pointers(child, pointers);
            }
        }
    }
}

bool has_length(const Ref& pointer) { return !pointer.annotations().length.empty(); }

/// Whether `inner` is a proper part of `outer`.
bool encloses(const Ref& outer, const Allocation& inner) {
    const bool is_inside = lies_in(number_of(inner.address), number_of(outer.address()), outer.type().size);
    const Type& type = unwrap(*inner.type);
    return is_inside && outer.type() != type &&
           (outer.type().size > type.size || find_inside(outer, {inner.address, &type}, nullptr));
}

bool owns_memory(const Type& type) { return type.internals.holds_pointers || type.internals.holds_containers; }

} // namespace

AddressMap::AddressMap(const Allocations& allocations, PointerOrder* pointers)
    : allocations_(&allocations), pointers_(pointers) {
    for (const Storage storage : {Storage::local, Storage::external}) {
        for (const Entry* entry : allocations.in_checkpoint_order(storage)) {
            fixed_.push_back({*entry, fixed_.size(), {}});
        }
    }
    std::map<std::string, const Member*> statics;
    for (const Member* member : exported_statics()) {
        // The program may have given a variable a name of its own.
        const Entry* named = member->owner == nullptr ? allocations.containing(member->static_address) : nullptr;
        if (named == nullptr || named->type->size < member->type->size) {
            statics.emplace(static_name(*member), member);
        }
    }
    for (const auto& [name, member] : statics) {
        fixed_.push_back(
            {{name, member->type, member->static_address, Storage::static_member, 0, member}, fixed_.size(), {}});
        statics_[member] = &fixed_.back();
    }

    // Where objects overlap, only the outermost is found by address.
    std::vector<std::pair<std::uintptr_t, Object*>> sorted;
    sorted.reserve(fixed_.size());
    for (Object& object : fixed_) {
        sorted.emplace_back(number_of(object.allocation.address), &object);
    }
    sort_stably(sorted, [](const auto& left, const auto& right) {
        return left.first != right.first ? left.first < right.first
                                         : left.second->allocation.type->size > right.second->allocation.type->size;
    });
    std::uintptr_t end = 0;
    for (const auto& [start, object] : sorted) {
        if (start >= end) {
            fixed_by_address_.emplace_back(start, object);
            end = start + object->allocation.type->size;
        }
    }
}

Object& AddressMap::object_of(const Allocation& allocation) {
    const auto is_it = [&](const Object& object) {
        return object.allocation.serial == allocation.serial && object.allocation.storage == allocation.storage;
    };
    Object* object = fixed_object_at(allocation.address);
    return object != nullptr && is_it(*object) ? *object : *std::find_if(fixed_.begin(), fixed_.end(), is_it);
}

bool AddressMap::is_saved_variable(const Object& object) const {
    const Member* member = object.allocation.member;
    return allocations_->saves_variables && member != nullptr && member->placement.is_state;
}

std::vector<const Object*> AddressMap::heap_objects() {
    index_everything();
    std::vector<const Object*> objects;
    for (const Object& object : heap_) {
        if (!object.is_absorbed) {
            objects.push_back(&object);
        }
    }
    return objects;
}

Object* AddressMap::fixed_object_at(const void* address) const {
    const auto starts_by = [&](const auto& entry) { return entry.first <= number_of(address); };
    const auto after = std::partition_point(fixed_by_address_.begin(), fixed_by_address_.end(), starts_by);
    if (after == fixed_by_address_.begin()) {
        return nullptr;
    }
    const auto& [start, object] = *std::prev(after);
    return lies_in(number_of(address), start, object->allocation.type->size) ? object : nullptr;
}

AddressMap::Regions::iterator AddressMap::region_at(const void* address) {
    const auto after = regions_.upper_bound(number_of(address));
    if (after == regions_.begin()) {
        return regions_.end();
    }
    const auto region = std::prev(after);
    return lies_in(number_of(address), region->first, region->second.size) ? region : regions_.end();
}

void AddressMap::add_region(const void* start, const Region& region) {
    auto covered = regions_.lower_bound(number_of(start));
    while (covered != regions_.end() && lies_in(covered->first, number_of(start), region.size)) {
        if (!covered->second.container) {
            covered->second.object->is_absorbed = true;
            region.object->is_owned =
                region.object->is_owned || (covered->second.object->is_owned && !region.container);
        }
        covered = regions_.erase(covered);
    }
    regions_.emplace_hint(covered, number_of(start), region);
}

void AddressMap::index_everything() {
    if (std::exchange(is_indexed_, true)) {
        return;
    }
    for (Object& object : fixed_) {
        waiting_.push_back(&object);
    }
    // What is owned goes first, so that a raw pointer into it is not taken for an object of its own.
    for (index_waiting_objects(); !raw_pointers_.empty(); index_waiting_objects()) {
        const Ref pointer = raw_pointers_.front();
        raw_pointers_.pop_front();
        const Entry* adopted = allocations_->containing(pointer_value(pointer));
        if (adopted != nullptr && adopted->storage == Storage::heap) {
            add_target(pointer);
        }
    }
}

void AddressMap::index_waiting_objects() {
    while (!waiting_.empty()) {
        Object& object = *waiting_.back();
        waiting_.pop_back();
        if (!object.is_absorbed && is_restored(object.allocation.member)) {
            index_value(object.allocation.ref(), object, false);
        }
    }
}

void AddressMap::index_value(const Ref& value, Object& object, bool passes_pointer_keys) {
    const Type& type = value.type();
    if (is_smart_pointer(type)) {
        add_target(value);
    } else if (type.kind == Kind::pointer && !is_null(value)) {
        raw_pointers_.insert(has_length(value) ? raw_pointers_.begin() : raw_pointers_.end(), value);
    } else if (is_composite(type) && owns_memory(type)) {
        passes_pointer_keys = passes_pointer_keys || has_pointer_keys(type);
        if (is_container(type)) {
            index_elements(value, object, passes_pointer_keys);
        }
        if (type.element != nullptr && !owns_memory(*type.element)) {
            return;
        }
        const Children children = RefAccess::stored(value);
        for (std::size_t index = 0; index < children.size(); ++index) {
            if (const Ref child = children[index]; child && is_restored(child.member())) {
                index_value(child, object, passes_pointer_keys);
            }
        }
    }
}

void AddressMap::index_elements(const Ref& container, Object& object, bool passes_pointer_keys) {
    const Type& type = container.type();
    if (type.internals.container.iterators != nullptr) {
        containers_.push_back(container);
    }
    const Children elements = RefAccess::stored(container);
    const bool is_one_run = type.internals.container.data != nullptr;
    const std::size_t run_size = type.element->size * (is_one_run ? elements.size() : 1);
    const std::size_t runs = is_one_run ? std::min<std::size_t>(elements.size(), 1) : elements.size();
    for (std::size_t index = 0; index < runs && run_size > 0; ++index) {
        const void* start = elements[index].address();
        if (start != nullptr && !lies_in(number_of(start), number_of(container.address()), type.size)) {
            add_region(start, {run_size, &object, container, index, passes_pointer_keys});
        }
    }
}

Ref heap_object_at(const Ref& pointer, const Allocations& allocations) {
    const Type& pointee = *pointer.type().element;
    void* address = pointer_value(pointer);
    const bool is_smart = is_smart_pointer(pointer.type());
    if (!is_smart || pointer.type().internals.smart_pointer.is_array) {
        if (const auto length = pointer_length(pointer)) {
            return {array_of(pointee, *length), address};
        }
        if (is_smart) {
            return {};
        }
    }
    const Ref value(pointee, address);
    const Entry* known = allocations.containing(address);
    const bool lacks_rtti = pointee.is_polymorphic && pointee.internals.class_operations.most_derived == nullptr;
    return lacks_rtti && known != nullptr && known->type->is_a(pointee) ? known->ref() : complete_object(value);
}

void AddressMap::add_target(const Ref& pointer) {
    const void* address = pointer_value(pointer);
    const Type& pointee = unwrap(*pointer.type().element);
    const bool is_owned = is_smart_pointer(pointer.type());
    if (address == nullptr || pointee.kind == Kind::opaque || may_be_c_string(pointer.type(), pointer.member())) {
        return;
    }
    const auto region = region_at(address);
    const bool is_known = region != regions_.end();
    if (fixed_object_at(address) != nullptr || (is_known && region->second.container)) {
        return;
    }
    if (!is_known && !is_owned && !has_length(pointer) && locate_past_end(address, pointee, nullptr)) {
        return;
    }
    const Area area = area_of(address);
    const bool may_adopt = may_be_heap(area) || (area == Area::stack && allocations_->adopts_from_stack);
    if (!may_adopt || number_of(address) % pointee.alignment != 0) {
        return;
    }
    const Ref target = heap_object_at(pointer, *allocations_);
    const Entry* entry = allocations_->containing(address);
    const bool is_single = allocator_of(pointer.member()) == Allocator::single_new ||
                           pointer.type().pointer_kind == PointerKind::reference ||
                           (entry != nullptr && entry->is_from_file);
    if (is_known) {
        Object& known = *region->second.object;
        known.is_owned = known.is_owned || is_owned;
        known.is_single = known.is_single || is_single;
        if (!target || !encloses(target, known.allocation)) {
            return;
        }
    }
    if (target) {
        const Type& type = target.type() == pointee ? *pointer.type().element : target.type();
        heap_.push_back(
            {{{}, &type, target.address(), Storage::heap}, unranked, pointer, false, is_owned, false, is_single});
        add_region(target.address(), {type.size, &heap_.back(), {}});
        waiting_.push_back(&heap_.back());
    }
}

void AddressMap::adopt_from(Object& root) {
    index_everything();
    root.is_reached = true;
    HeldStatics statics;
    std::deque<Object*> queue{&root};
    const auto reach = [&](Object& object) {
        if (!std::exchange(object.is_reached, true)) {
            queue.push_back(&object);
        }
    };
    for (Object& object : fixed_) {
        if (is_saved_variable(object)) {
            reach(object);
        }
    }
    for (; !queue.empty(); queue.pop_front()) {
        const Object& object = *queue.front();
        std::vector<Ref> pointers;
        if (!object.is_absorbed && is_restored(object.allocation.member)) {
            list_pointers(object.allocation.ref(), pointers);
        }
        // Arrays go first, so that a pointer into one is not taken for an object of its own.
        sort_stably(pointers, [](const Ref& left, const Ref& right) { return has_length(left) && !has_length(right); });
        for (const Ref& pointer : pointers) {
            add_target(pointer);
            index_waiting_objects();
            if (const auto location = is_null(pointer) ? std::nullopt : locate_target(pointer, nullptr)) {
                reach(*location->object);
            }
        }
        raw_pointers_.clear();
        for (const Member* member : statics.add(*object.allocation.type)) {
            reach(object_of(*member));
        }
    }
}

} // namespace cxxray::detail
