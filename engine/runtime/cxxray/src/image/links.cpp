// The pointers and iterators of an image that are followed once their targets exist.
#include "../memory/address_map.hpp"
#include "fixups.hpp"

namespace cxxray::detail::image {

const Item* Fixups::item_at(std::uintptr_t offset) const {
    const auto starts_by = [&](const Item& item) { return item.offset <= offset; };
    const Item* after = std::partition_point(items_.data(), items_.data() + sorted_, starts_by);
    const Item* item = after == items_.data() ? nullptr : after - 1;
    if (item == nullptr || (offset - item->offset) / item->form->stride() >= item->count) {
        return nullptr;
    }
    return item->form->is_raw || offset == item->offset ? item : nullptr;
}

/// Shared pointers to one object share a count, and free nothing.
std::shared_ptr<void> Fixups::owner_of(const Item& item, char* element) {
    std::shared_ptr<void>& owner = owners_[item.object == nullptr ? element : item.object];
    const auto borrow = item.form->type->internals.class_operations.borrow;
    if (owner.use_count() == 0) {
        owner = borrow != nullptr && item.object == nullptr ? borrow(element)
                                                            : std::shared_ptr<void>(element, [](void* /*object*/) {});
    }
    return owner;
}

bool Fixups::follow(const Link& link) {
    const Type& type = *link.type;
    if (link.stored == 0) {
        return type.pointer_kind != PointerKind::reference;
    }
    if (type.kind == Kind::iterator) {
        return follow_iterator(link);
    }
    const Type& pointee = unwrap(*type.element);
    const std::uintptr_t offset = link.stored & ~std::uintptr_t{past_end};
    const Header& header = block_->header;
    if (!link.is_counted && may_be_c_string(type, nullptr) && link.stored >= header.texts &&
        link.stored < header.size) {
        write_at(link.address, block_->bytes() + offset);
        return true;
    }
    const Item* item = item_at(offset);
    if (item == nullptr) {
        return false;
    }
    const std::size_t stride = item->form->stride();
    char* const element = item->live + ((offset - item->offset) / stride * stride);
    char* target = item->live + (offset - item->offset);
    char* const end = item->end != nullptr ? item->end : element + item->form->type->size;
    const auto found = find_inside(Ref(*item->form->type, element), {target, &pointee}, nullptr);
    if (offset != link.stored) {
        if (!found || type.pointer_kind != PointerKind::raw ||
            (!found->is_last && target + pointee.size != item->end)) {
            return false;
        }
        target += pointee.size;
        block_->past_ends.emplace_back(type, link.address);
    } else if (!found && !may_alias(pointee)) {
        return false;
    }
    if (link.is_counted) {
        rooms_[link.address] = static_cast<std::size_t>(end - target);
    }
    if (!is_smart_pointer(type)) {
        write_at(link.address, target);
    } else if (type.pointer_kind != PointerKind::unique) {
        type.internals.smart_pointer.reset(link.address, target, owner_of(*item, element));
    } else if (block_->holds(target)) {
        type.internals.smart_pointer.reset(link.address, target, nullptr);
    } else {
        return false;
    }
    return true;
}

bool Fixups::follow_iterator(const Link& link) {
    const Item* item = item_at(link.stored);
    if (item == nullptr) {
        return false;
    }
    const Type& container = *item->form->type;
    const ContainerOperations& operations = container.internals.container;
    if (operations.iterators == nullptr || operations.family != link.type->internals.container.family ||
        container.element != link.type->element) {
        return false;
    }
    std::vector<std::string>& iterators = iterators_[item->live];
    if (iterators.size() != operations.size(item->live) + 1) {
        iterators.clear();
        operations.iterators(item->live, iterators);
        if (is_keyed(container)) {
            std::vector<void*> stored;
            operations.list(item->live, stored);
            std::unordered_map<const void*, std::string> by_element;
            for (std::size_t index = 0; index < stored.size(); ++index) {
                by_element[stored[index]] = std::move(iterators[index]);
            }
            const std::vector<void*>& written = elements_[item->live];
            for (std::size_t index = 0; index < stored.size(); ++index) {
                iterators[index] = index < written.size() ? by_element[written[index]] : "";
            }
        }
    }
    if (link.index >= iterators.size() || iterators[link.index].empty()) {
        return false;
    }
    link.type->internals.iterator.assign(link.address, iterators[link.index], item->live);
    return true;
}

void Fixups::require(const Link& link) {
    if (!follow(link)) {
        throw damaged("a " + link.type->name() + " holds " + std::to_string(link.stored) +
                      ", and nothing of its type lies at that offset");
    }
}

void Fixups::finish_key(const Mark& mark) {
    const std::size_t past_ends = block_->past_ends.size();
    std::for_each(links_.data() + mark.links, links_.data() + links_.size(), [&](const Link& link) { require(link); });
    block_->past_ends.resize(past_ends);
    links_.resize(mark.links);
    counted_.resize(mark.counted);
}

void Fixups::move_key(const Mark& mark, const Ref& from, char* to) {
    const auto* start = static_cast<const char*>(from.address());
    for (std::size_t index = mark.items; index < items_.size(); ++index) {
        Item& item = items_[index];
        if (lies_in(number_of(item.live), number_of(start), from.type().size)) {
            item.live = to + (item.live - start);
            item.end = nullptr;
        } else {
            item.count = 0;
        }
    }
}

void Fixups::follow_some() {
    sorted_ = items_.size();
    const auto is_done = [&](const Link& link) { return link.type->kind != Kind::iterator && follow(link); };
    links_.erase(std::remove_if(links_.begin(), links_.end(), is_done), links_.end());
}

void Fixups::finish() {
    sort_stably(items_, [](const Item& left, const Item& right) { return left.offset < right.offset; });
    sorted_ = items_.size();
    for (const Link& link : links_) {
        require(link);
    }
    check_lengths();
    for (auto& [object, owner] : owners_) {
        if (owner.use_count() == 1) {
            block_->owners.push_back(std::move(owner));
        }
    }
}

void Fixups::check_lengths() {
    for (const Counted& counted : counted_) {
        const Ref pointer = RefAccess::field(counted.record, counted.field);
        if (is_null(pointer)) {
            continue;
        }
        const std::size_t present = rooms_[pointer.address()] / std::max<std::size_t>(pointer.type().element->size, 1);
        if (const std::size_t wanted = pointer_length(pointer).value_or(0); wanted > present) {
            throw damaged("the [Length] of a " + static_name(*pointer.member()) + " is " + std::to_string(wanted) +
                          ", but it leads to " + std::to_string(present));
        }
    }
}

} // namespace cxxray::detail::image
