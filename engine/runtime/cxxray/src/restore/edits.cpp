#include "edits.hpp"

namespace cxxray::detail {

Edit* ChildEdits::find(std::size_t index) const {
    const auto found = map_ == nullptr ? end() : map_->find(static_cast<std::uint32_t>(index));
    return found == end() ? nullptr : found->second;
}

const Assignment* last_assignment(const Edit& edit, std::size_t index, std::uint8_t part) {
    const auto is_it = [&](const Assignment& it) {
        return it.index == index && it.part == part && it.form != Assignment::Form::packed;
    };
    const auto found = std::find_if(edit.assignments.rbegin(), edit.assignments.rend(), is_it);
    return found == edit.assignments.rend() ? nullptr : &*found;
}

std::size_t given_elements(const Edit& edit) {
    const bool is_packed = !edit.assignments.empty() && edit.assignments.front().form == Assignment::Form::packed;
    return edit.assignments.size() + edit.children.size() +
           (is_packed ? edit.assignments.front().value.as<Packed>().count : 0);
}

Key key_of(const Edit& keyed, std::uint32_t index) {
    const bool is_map = keyed.type->kind == Kind::map;
    if (!is_map && !is_leaf(*keyed.type->element)) {
        return {keyed.children.find(index), nullptr};
    }
    if (is_map && !has_rows(*keyed.type)) {
        const Edit* entry = keyed.children.find(index);
        return entry == nullptr ? Key() : Key{entry->children.find(0), last_assignment(*entry, 0)};
    }
    const std::vector<Assignment>& all = keyed.assignments;
    const auto is_it = [&](const Assignment& it) { return it.index == index && it.part != mapped_part; };
    if (const std::size_t usual = std::size_t{index} * (is_map ? 2 : 1); usual < all.size() && is_it(all[usual])) {
        return {nullptr, &all[usual]};
    }
    const auto found =
        std::partition_point(all.begin(), all.end(), [&](const Assignment& it) { return it.index < index; });
    return {nullptr, found != all.end() && is_it(*found) ? &*found : nullptr};
}

void drop_replaced(std::vector<Assignment>& assignments) {
    // Runs do not overlap, and they go first, so that a migration can replace a value in one.
    const auto place_of = [](const Assignment& it) -> std::uint64_t {
        return it.form == Assignment::Form::packed ? it.position
                                                   : ((std::uint64_t{it.index} + UINT32_MAX) * 4) + it.part;
    };
    const auto is_before = [&](const Assignment& left, const Assignment& right) {
        return place_of(left) < place_of(right);
    };
    const auto is_same = [&](const Assignment& left, const Assignment& right) {
        return place_of(left) == place_of(right);
    };
    // A few are sorted where they lie, which takes no memory.
    if (assignments.size() > 16) {
        sort_stably(assignments, is_before);
    }
    for (auto next = assignments.begin(); next != assignments.end(); ++next) {
        if (next != assignments.begin() && is_before(*next, *std::prev(next))) {
            std::rotate(std::upper_bound(assignments.begin(), next, *next, is_before), next, std::next(next));
        }
    }
    assignments.erase(assignments.begin(), std::unique(assignments.rbegin(), assignments.rend(), is_same).base());
}

void wipe(Edit& edit) {
    edit.shape.reset();
    edit.kept = UINT32_MAX;
    edit.clearing = Clearing::none;
    edit.assignments.clear();
    for (const auto& [index, child] : edit.children) {
        wipe(*child);
    }
}

std::size_t depth_of(const Edit& edit) { return edit.parent == nullptr ? 0 : depth_of(*edit.parent) + 1; }

Spot key_around(Spot spot) {
    if (spot.part == key_part) {
        return {spot.edit, spot.index};
    }
    for (; spot.edit != nullptr; spot = {spot.edit->parent, spot.edit->index}) {
        Edit* grandparent = spot.edit->parent;
        if (spot.index != itself && spot.edit->type->kind == Kind::set) {
            return spot;
        }
        if (spot.index == 0 && grandparent != nullptr && grandparent->type->kind == Kind::map) {
            return {grandparent, spot.edit->index};
        }
    }
    return {};
}

} // namespace cxxray::detail
