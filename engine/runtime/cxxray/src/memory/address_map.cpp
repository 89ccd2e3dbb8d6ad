// Finds the memory that objects own: their containers' elements, and their heap objects.
#include "address_map.hpp"

namespace cxxray::detail {
namespace {

void list_pointers(const Ref& value, std::vector<Ref>& pointers) {
    if (value.type().kind == Kind::pointer) {
        pointers.push_back(value);
    } else if (value.type().internals.holds_pointers && is_composite(value.type())) {
        for_each_child(
            value, RefAccess::stored(value), [](const Type& type) { return type.internals.holds_pointers; },
            [&](const Ref& child) { list_pointers(child, pointers); });
    }
}

bool has_length(const Ref& pointer) { return !pointer.annotations().length.empty(); }

bool leads_to_one(const Ref& pointer) {
    return allocator_of(pointer.member()) == Allocator::single_new ||
           pointer.type().pointer_kind == PointerKind::reference;
}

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
            fixed_.push_back({*entry, fixed_.size()});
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
            {{name, member->type, member->static_address, Storage::static_member, 0, member}, fixed_.size()});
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

const AddressMap::Regions::Item* AddressMap::region_at(const void* address) const {
    const Regions::Item* region = regions_.at_or_before(number_of(address));
    return region != nullptr && lies_in(number_of(address), region->start, region->value.size) ? region : nullptr;
}

void AddressMap::add_region(const void* start, const Region& region) {
    const std::uintptr_t last = number_of(start) + std::max<std::size_t>(region.size, 1) - 1;
    for (const auto* covered = regions_.at_or_before(last); covered != nullptr && covered->start >= number_of(start);
         covered = regions_.at_or_before(last)) {
        if (covered->value.container == nullptr) {
            covered->value.object->is_absorbed = true;
            starts_.find(covered->value.object->allocation.address).type = nullptr;
            region.object->is_owned =
                region.object->is_owned || (covered->value.object->is_owned && region.container == nullptr);
        }
        regions_.erase(covered->start);
    }
    regions_.insert(number_of(start), region);
}

void AddressMap::index_everything() {
    if (std::exchange(is_indexed_, true)) {
        return;
    }
    starts_.reserve(allocations_->heap_count());
    for (Object& object : fixed_) {
        waiting_.push_back(&object);
    }
    // What is owned goes first, so that a raw pointer into it is not taken for an object of its own.
    for (index_waiting_objects(); !raw_pointers_.empty(); index_waiting_objects()) {
        const Ref pointer = raw_pointers_.front();
        raw_pointers_.pop_front();
        if (raw_pointers_.size() > lookahead) {
            expect(raw_pointers_[lookahead]);
        }
        const Entry* adopted = add_known_target(pointer) ? nullptr : allocations_->containing(pointer_value(pointer));
        if (adopted != nullptr && adopted->storage == Storage::heap) {
            add_new_target(pointer, adopted);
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
    } else if (type.kind == Kind::pointer && !is_adopting_ && !is_null(value)) {
        raw_pointers_.insert(has_length(value) ? raw_pointers_.begin() : raw_pointers_.end(), value);
    } else if (is_composite(type) && owns_memory(type)) {
        passes_pointer_keys = passes_pointer_keys || has_pointer_keys(type);
        if (is_container(type)) {
            index_elements(value, object, passes_pointer_keys);
        }
        if (type.element != nullptr && !owns_memory(*type.element)) {
            return;
        }
        for_each_child(value, RefAccess::stored(value), owns_memory,
                       [&](const Ref& child) { index_value(child, object, passes_pointer_keys); });
    }
}

void AddressMap::index_elements(const Ref& container, Object& object, bool passes_pointer_keys) {
    const Type& type = container.type();
    const Ref* kept = &containers_.emplace_back(container);
    const Children elements = RefAccess::stored(container);
    const bool is_one_run = type.internals.container.data != nullptr;
    const std::size_t run_size = type.element->size * (is_one_run ? elements.size() : 1);
    const std::size_t runs = is_one_run ? std::min<std::size_t>(elements.size(), 1) : elements.size();
    for (std::size_t index = 0; index < runs && run_size > 0; ++index) {
        const void* start = elements[index].address();
        if (start != nullptr && !lies_in(number_of(start), number_of(container.address()), type.size)) {
            add_region(start, {run_size, &object, kept, static_cast<std::uint32_t>(index), passes_pointer_keys});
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
    const bool lacks_rtti = pointee.is_polymorphic && pointee.internals.class_operations.most_derived == nullptr;
    const Entry* known = lacks_rtti ? allocations.containing(address) : nullptr;
    return known != nullptr && known->type->is_a(pointee) ? known->ref() : complete_object(value);
}

StartTable::Slot* AddressMap::whole_target(const Ref& pointer) {
    if (pointer.type().kind != Kind::pointer) {
        return nullptr;
    }
    StartTable::Slot& slot = starts_.find(pointer_value(pointer));
    return slot.type == pointer.type().element && !is_char(*slot.type) ? &slot : nullptr;
}

void AddressMap::expect(const Object& object) const {
    for (const Field& field : object.allocation.type->fields) {
        const Member& member = *field.member;
        if (member.type->kind == Kind::pointer && member.type->pointer_kind == PointerKind::raw &&
            field.subobject == 0 && member.placement.locate == nullptr) {
            expect(Ref(*member.type, static_cast<char*>(object.allocation.address) + member.offset));
        }
    }
}

bool AddressMap::add_known_target(const Ref& pointer) {
    const StartTable::Slot* slot = has_length(pointer) ? nullptr : whole_target(pointer);
    if (slot != nullptr && is_smart_pointer(pointer.type())) {
        slot->object->is_owned = true;
    }
    if (slot != nullptr && leads_to_one(pointer)) {
        slot->object->is_single = true;
    }
    return slot != nullptr;
}

void AddressMap::add_target(const Ref& pointer) {
    if (!add_known_target(pointer)) {
        add_new_target(pointer, allocations_->containing(pointer_value(pointer)));
    }
}

bool AddressMap::may_adopt(const void* address) {
    const Area area = area_of(address);
    return may_be_heap(area) || (area == Area::stack && allocations_->adopts_from_stack);
}

void AddressMap::add_new_target(const Ref& pointer, const Entry* entry) {
    const void* address = pointer_value(pointer);
    const Type& pointee = unwrap(*pointer.type().element);
    const bool is_owned = is_smart_pointer(pointer.type());
    if (address == nullptr || pointee.kind == Kind::opaque || may_be_c_string(pointer.type(), pointer.member())) {
        return;
    }

    const Regions::Item* before = regions_.at_or_before(number_of(address));
    const Regions::Item* region =
        before != nullptr && lies_in(number_of(address), before->start, before->value.size) ? before : nullptr;
    Object* const known = region == nullptr ? nullptr : region->value.object;
    if (fixed_object_at(address) != nullptr || (region != nullptr && region->value.container != nullptr)) {
        return;
    }
    // An address that lies in nothing can be the end of an array only where something else ends too.
    const bool is_an_end = (before != nullptr && before->start + before->value.size == number_of(address)) ||
                           fixed_object_at(static_cast<const char*>(address) - 1) != nullptr;
    if (known == nullptr && is_an_end && !is_owned && !has_length(pointer) &&
        locate_past_end(address, pointee, nullptr)) {
        return;
    }
    if (!may_adopt(address) || number_of(address) % pointee.alignment != 0) {
        return;
    }
    const Ref target = heap_object_at(pointer, *allocations_);
    const bool is_single = leads_to_one(pointer) || (entry != nullptr && entry->is_from_file);
    if (known != nullptr) {
        known->is_owned = known->is_owned || is_owned;
        known->is_single = known->is_single || is_single;
    }
    if (!target || (known != nullptr && !encloses(target, known->allocation))) {
        return;
    }
    const Type& type = target.type() == pointee ? *pointer.type().element : target.type();
    Object& object = heap_.emplace_back();
    object.allocation = {{}, &type, target.address(), Storage::heap};
    object.found_at = pointer.address();
    object.found_by = &pointer.type();
    object.is_owned = is_owned;
    object.is_single = is_single;
    add_region(target.address(), {type.size, &object});
    if (!is_adopting_ || type.internals.holds_containers || type.internals.holds_smart_pointers) {
        waiting_.push_back(&object);
    }
    starts_.insert({target.address(), &type, &object, {}});
}

/// Returns what a pointer leads into, unless that is nothing or is known to have been returned before.
Object* AddressMap::adopt_target(const Ref& pointer) {
    StartTable::Slot* whole = has_length(pointer) || is_smart_pointer(pointer.type()) || leads_to_one(pointer)
                                  ? nullptr
                                  : whole_target(pointer);
    if (whole == nullptr) {
        add_target(pointer);
        index_waiting_objects();
        whole = whole_target(pointer);
    }
    if (whole != nullptr) {
        return std::exchange(whole->rank, 0) ? nullptr : whole->object;
    }
    const auto location = is_null(pointer) ? std::nullopt : locate_target(pointer, nullptr);
    return location ? location->object : nullptr;
}

void AddressMap::adopt_from(Object& root) {
    index_everything();
    is_adopting_ = true;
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
    for (std::vector<Ref> pointers; !queue.empty(); queue.pop_front(), pointers.clear()) {
        const Object& object = *queue.front();
        if (queue.size() > lookahead) {
            expect(*queue[lookahead]);
        }
        if (!object.is_absorbed && is_restored(object.allocation.member)) {
            list_pointers(object.allocation.ref(), pointers);
        }
        // Arrays go first, so that a pointer into one is not taken for an object of its own.
        sort_stably(pointers, [](const Ref& left, const Ref& right) { return has_length(left) && !has_length(right); });
        starts_.reserve(pointers.size());
        for (std::size_t index = 0; index < pointers.size(); ++index) {
            const Ref& pointer = pointers[index];
            if (index + lookahead < pointers.size()) {
                expect(pointers[index + lookahead]);
            }
            if (Object* target = adopt_target(pointer)) {
                reach(*target);
            }
        }

        for (const Member* member : statics.add(*object.allocation.type)) {
            reach(object_of(*member));
        }
    }
}

} // namespace cxxray::detail
