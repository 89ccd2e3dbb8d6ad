// Unions: those saved as bytes, and those whose tag says which member is alive.
#include "values.hpp"

namespace cxxray::detail {
namespace {

/// Whether `KIND_TEXT` or `text` names the member `text`.
bool label_names(std::string_view label, std::string_view member) {
    if (label.size() < member.size() ||
        (label.size() > member.size() && label[label.size() - member.size() - 1] != '_')) {
        return false;
    }
    const auto lower = [](char letter) { return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter; };
    return std::equal(member.rbegin(), member.rend(), label.rbegin(),
                      [&](char left, char right) { return lower(left) == lower(right); });
}

/// The member of the same union as `peer` that a label names, or null. The longest name wins.
const Member* member_named_by(std::string_view label, const Member& peer) {
    const Member* named = nullptr;
    for (const Member& member : peer.owner->members) {
        const bool is_candidate =
            member.static_address == nullptr && member.placement.selector == peer.placement.selector;
        if (is_candidate && label_names(label, member.name) &&
            (named == nullptr || member.name.size() > named->name.size())) {
            named = &member;
        }
    }
    return named;
}

/// The tag of the named union that a value is, or nothing.
std::string_view own_tag(const Ref& value) {
    const bool is_the_member = value.member() != nullptr && *value.member()->type == value.type();
    return is_the_member && value.type().is_union ? value.annotations().tag : std::string_view();
}

bool tag_selects(const Ref& holder, std::string_view tag_name, const Member& member) {
    const auto index = holder ? holder.type().find_field(tag_name) : std::nullopt;
    const Ref tag = index ? RefAccess::field(holder, *index) : Ref();
    if (!tag || !is_number(tag.type())) {
        throw Error("the tag " + std::string(tag_name) + " is not a registered integer or enum member");
    }
    return is_selected(member, tag.type(), RefAccess::load(tag));
}

} // namespace

bool is_bytes(const Ref& value) {
    const Member* member = value.member();
    if (member != nullptr && member->placement.overlaps) {
        return member->bit_width == 0 && unwrap(*member->type) == value.type();
    }
    return value.type().internals.is_saved_as_bytes && own_tag(value).empty();
}

bool is_untagged_union(const Ref& value) { return value.type().is_union && own_tag(value).empty(); }

bool is_selected(const Member& member, const Type& tag_type, const Scalar& tag) {
    const Wide value = to_wide(tag_type, tag);
    bool goes_by_name = false;
    for (const Enumerator& enumerator : tag_type.enumerators) {
        if (const Member* named = member_named_by(enumerator.name, member)) {
            goes_by_name = true;
            if (static_cast<std::int64_t>(value) == enumerator.value) {
                return named->placement.alternative == member.placement.alternative;
            }
        }
    }
    return !goes_by_name && value == member.placement.alternative;
}

bool is_alive(const Ref& record, const Ref& field) {
    const Member* member = field.member();
    if (!record.type().is_union && (member == nullptr || member->placement.selector.empty())) {
        return true;
    }
    if (record.type().is_union && !record.type().internals.is_saved_as_bytes && own_tag(record).empty()) {
        return false;
    }
    if (const std::string_view tag = own_tag(record); !tag.empty()) {
        return tag_selects(RefAccess::owner(record), tag, *member);
    }
    const bool is_tagged = member != record.member() && !member->placement.selector.empty();
    return !is_tagged || tag_selects(RefAccess::owner(field), member->placement.selector, *member);
}

Ref tagged_value(const Ref& record, const TaggedMember& tagged) {
    const Ref field = RefAccess::field(record, tagged.field);
    return tagged.inner_field ? RefAccess::field(field, *tagged.inner_field) : field;
}

std::vector<bool> selected_members(const Ref& record) {
    std::vector<bool> selected;
    for (const TaggedMember& tagged : record.type().internals.tagged_members) {
        const Ref tag = RefAccess::field(record, tagged.tag_field);
        selected.push_back(is_selected(*tagged.member, tag.type(), RefAccess::load(tag)));
    }
    return selected;
}

void switch_members(const Ref& record, const std::vector<bool>& selected_before) {
    const auto& members = record.type().internals.tagged_members;
    const std::vector<bool> selected = selected_members(record);
    for (std::size_t index = 0; index < members.size(); ++index) {
        const Ref value = tagged_value(record, members[index]);
        if (selected_before[index] && !selected[index] && value.address() != nullptr) {
            destroy(value.type(), value.address());
        }
    }
    for (std::size_t index = 0; index < members.size(); ++index) {
        const Ref value = tagged_value(record, members[index]);
        if (!selected_before[index] && selected[index] && value.address() != nullptr && value.type().can_create()) {
            construct(value.type(), value.address());
        }
    }
}

} // namespace cxxray::detail
