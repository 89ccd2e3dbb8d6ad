#include "allocations.hpp"

#include "../text/scanner.hpp"
#include "values.hpp"

#include <charconv>

namespace cxxray::detail {

std::optional<std::size_t> generated_number(std::string_view name, std::string_view prefix) {
    if (!starts_with(name, prefix)) {
        return std::nullopt;
    }
    std::size_t number = 0;
    const char* last = name.data() + name.size();
    const auto [end, error] = std::from_chars(name.data() + prefix.size(), last, number);
    return end == last && error == std::errc() ? std::optional(number) : std::nullopt;
}

bool is_unnamed(std::string_view name) {
    return name.empty() || generated_number(name, local_prefix) || generated_number(name, extern_prefix) ||
           generated_number(name, trick_local_prefix);
}

void check_name(std::string_view name) {
    const auto is_plain = [](char character) { return is_letter(character) || is_digit(character); };
    for (std::string_view rest = name; !name.empty();) {
        const std::size_t end = rest.find("::");
        const std::string_view part = rest.substr(0, end);
        if (part.empty() || !is_letter(part.front()) || !std::all_of(part.begin(), part.end(), is_plain)) {
            throw Error(excerpt(name) + " is not an identifier");
        }
        if (end == std::string_view::npos) {
            break;
        }
        rest.remove_prefix(end + 2);
    }
    if (name == resize_keyword || name == select_keyword || generated_number(name, heap_prefix)) {
        throw Error("the name " + excerpt(name) + " is reserved for checkpoints");
    }
}

void Allocations::destroy_locals() {
    // One at a time, since a destructor may call the manager.
    while (!by_age_.empty()) {
        const Allocation newest = remove(by_age_.rbegin()->second);
        if (newest.storage == Storage::local) {
            destroy_local(*newest.type, newest.address);
        }
    }
    destroy_stale(stale_.size());
    for (auto local = retired_.rbegin(); local != retired_.rend(); ++local) {
        destroy_local(*local->type, local->address);
    }
}

void Allocations::destroy_stale(std::size_t count) {
    for (std::size_t left = count; left > 0; --left) {
        destroy_local(*stale_[left - 1].type, stale_[left - 1].address);
    }
    stale_.erase(stale_.begin(), stale_.begin() + static_cast<std::ptrdiff_t>(count));
}

const char* Allocations::keep(const std::string& text, const std::string& user) {
    const std::string*& copy = strings_by_use_[{user, text}];
    if (copy == nullptr || *copy != text) {
        copy = &strings_.emplace_back(text);
        kept_.insert(copy->c_str());
    }
    return copy->c_str();
}

const Entry& Allocations::insert(Allocation allocation, bool is_owned, bool is_from_file) {
    allocation.serial = next_serial_++;
    const std::uint64_t serial = allocation.serial;
    if (allocation.storage == Storage::heap) {
        Entry& entry = free_.empty() ? heap_.emplace_back() : *free_.back();
        free_.resize(free_.empty() ? 0 : free_.size() - 1);
        index_address(entry = {std::move(allocation), is_owned, is_from_file});
        return entry;
    }
    const Entry& entry =
        by_age_.emplace_hint(by_age_.end(), serial, Entry{std::move(allocation), is_owned, is_from_file})->second;
    if (!entry.name.empty()) {
        by_name_.emplace_hint(by_name_.end(), entry.name, &entry);
    }
    index_address(entry);
    return entry;
}

void Allocations::index_address(const Entry& entry) {
    const std::uintptr_t start = number_of(entry.address);
    const std::size_t size = entry.type->size;
    for (;;) {
        const auto* before = by_address_.at_or_before(start + std::max<std::size_t>(size, 1) - 1);
        if (before == nullptr || (before->start < start && !lies_in(start, before->start, before->value->type->size))) {
            by_address_.insert(start, &entry);
            return;
        }
        const auto [other_start, other] = *before;
        if (other->storage == Storage::heap && nested_.count(other_start) == 0) {
            // The program has deleted it, or is now giving it a name.
            by_address_.erase(other_start);
            release(*other);
        } else if (other->type->size >= size) {
            nested_.emplace(start, &entry);
            return;
        } else {
            nested_.emplace(other_start, other);
            by_address_.erase(other_start);
        }
    }
}

void Allocations::unindex_address(const Entry& entry) {
    const std::uintptr_t start = number_of(entry.address);
    if (const auto* indexed = by_address_.at_or_before(start); indexed != nullptr && indexed->value == &entry) {
        by_address_.erase(start);
    }

    const auto first = nested_.lower_bound(start);
    const auto last = nested_.upper_bound(start + entry.type->size);
    const std::vector<std::pair<std::uintptr_t, const Entry*>> inside(first, last);
    nested_.erase(first, last);
    for (const auto& [address, other] : inside) {
        if (other != &entry) {
            index_address(*other);
        }
    }
}

void Allocations::release(const Entry& heap_object) {
    free_.emplace_back(const_cast<Entry*>(&heap_object))->type = nullptr;
}

bool Allocations::holds(const Allocation& allocation) const {
    if (const auto found = by_age_.find(allocation.serial); found != by_age_.end()) {
        return &found->second == &allocation;
    }
    const auto [first, last] = nested_.equal_range(number_of(allocation.address));
    return containing(allocation.address) == &allocation ||
           std::any_of(first, last, [&](const auto& it) { return it.second == &allocation; });
}

Allocation Allocations::remove(const Allocation& allocation) {
    if (allocation.storage == Storage::heap) {
        Allocation removed = allocation;
        unindex_address(static_cast<const Entry&>(allocation));
        release(static_cast<const Entry&>(allocation));
        return removed;
    }
    auto node = by_age_.extract(allocation.serial);
    Entry& entry = node.mapped();
    by_name_.erase(entry.name);
    unindex_address(entry);
    return std::move(entry);
}

void Allocations::move(const Allocation& allocation, const Type& type, void* address) {
    Entry& entry = by_age_.at(allocation.serial);
    unindex_address(entry);
    entry.type = &type;
    entry.address = address;
    index_address(entry);
}

void Allocations::drop_name(const Allocation& allocation) {
    by_name_.erase(allocation.name);
    by_age_.at(allocation.serial).name.clear();
}

const Entry* Allocations::find(std::string_view name) const {
    const auto found = by_name_.find(name);
    return found == by_name_.end() ? nullptr : found->second;
}

const Entry* Allocations::containing(const volatile void* address) const {
    const auto* item = by_address_.at_or_before(number_of(address));
    return item != nullptr && lies_in(number_of(address), item->start, item->value->type->size) ? item->value : nullptr;
}

std::vector<const Entry*> Allocations::unnamed(Storage storage) const {
    std::vector<const Entry*> entries;
    for (const auto& [serial, entry] : by_age_) {
        if (entry.storage == storage && is_unnamed(entry.name)) {
            entries.push_back(&entry);
        }
    }
    return entries;
}

std::vector<const Entry*> Allocations::heap_objects() const {
    std::vector<const Entry*> entries;
    for (const Entry& entry : heap_) {
        if (entry.type != nullptr) {
            entries.push_back(&entry);
        }
    }
    return entries;
}

std::vector<const Entry*> Allocations::in_checkpoint_order(Storage storage) const {
    std::vector<const Entry*> entries;
    for (const auto& [name, entry] : by_name_) {
        if (entry->storage == storage && !is_unnamed(name)) {
            entries.push_back(entry);
        }
    }
    const std::string_view prefix = storage == Storage::local ? local_prefix : extern_prefix;
    const auto is_before = [&](const Entry* entry) { return entry->name < prefix; };
    const std::vector<const Entry*> others = unnamed(storage);
    entries.insert(std::partition_point(entries.begin(), entries.end(), is_before), others.begin(), others.end());
    return entries;
}

} // namespace cxxray::detail
