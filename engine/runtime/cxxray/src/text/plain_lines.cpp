#include "plain_lines.hpp"

#include <charconv>

namespace cxxray::detail {
namespace {

bool take_text(std::string_view& text, std::string_view wanted) {
    const bool is_next = starts_with(text, wanted);
    text.remove_prefix(is_next ? wanted.size() : 0);
    return is_next;
}

bool take_line_start(std::string_view& rest, std::string_view parent) {
    return (take_text(rest, "\n") || take_text(rest, "\r\n")) && take_text(rest, parent);
}

/// If `rest` is a number and the end of its statement, it moves the scanner past those.
std::optional<Assignment> take_last_number(Scanner& scanner, std::string_view rest, const Type& type,
                                           std::uint32_t index) {
    const std::size_t end = scanner.position() + scanner.rest().size();
    Assignment assignment{index, static_cast<std::uint32_t>(end - rest.size()), Assignment::Form::number, 0, {}};
    if (!take_plain_number(rest, type, assignment.value) || !take_text(rest, " ;")) {
        return std::nullopt;
    }
    scanner.move_to(end - rest.size());
    return assignment;
}

} // namespace

void read_more_elements(Scanner& scanner, std::string_view parent, const Place& container, const Place& last) {
    const Spot spot = Plan::spot_of(last);
    const Type& list = container.type();
    const bool is_plain = last.type().kind == Kind::floating || last.type().kind == Kind::integer;
    const Pairing* pairing = Plan::pairing_of(last);
    if (!is_plain || (pairing != nullptr && !pairing->is_verbatim) ||
        (list.kind != Kind::array && list.kind != Kind::sequence) || parent.empty()) {
        return;
    }
    std::vector<Assignment>& assignments = spot.edit->assignments;
    if (spot.index <= 1) {
        assignments.reserve(std::min(list.length, scanner.rest().size() / parent.size()));
    }
    for (std::string_view rest = scanner.rest(); take_line_start(rest, parent) && take_text(rest, "[");
         rest = scanner.rest()) {
        std::uint32_t index = itself;
        const char* end = std::from_chars(rest.data(), rest.data() + rest.size(), index).ptr;
        rest.remove_prefix(static_cast<std::size_t>(end - rest.data()));
        if (index == itself || (list.kind == Kind::array && index >= list.length) || !take_text(rest, "] = ")) {
            return;
        }
        const std::optional<Assignment> assignment = take_last_number(scanner, rest, last.type(), index);
        if (!assignment) {
            return;
        }
        assignments.push_back(*assignment);
    }
}

void read_more_members(Scanner& scanner, std::string_view parent, const Place& record, Plan& plan) {
    Pairing* pairing = parent.empty() ? nullptr : Plan::pairing_of(record);
    if (pairing == nullptr || pairing->shape->form != Shape::Form::record || !pairing->is_expanded ||
        !pairing->migrations.empty() || !record.is_restorable()) {
        return;
    }
    for (std::size_t& next = pairing->next_part; next != 0; next = (next + 1) % pairing->fates.size()) {
        const Fate& fate = pairing->fates[next];
        std::string_view rest = scanner.rest();
        if (!fate.is_plain_number || !take_line_start(rest, parent) || !take_text(rest, ".") ||
            !take_text(rest, pairing->shape->parts[next].name) || !take_text(rest, " = ")) {
            return;
        }
        const std::optional<Assignment> assignment = take_last_number(scanner, rest, *fate.pairing->type, fate.index);
        if (!assignment) {
            return;
        }
        plan.edit_of(record).assignments.push_back(*assignment);
    }
}

} // namespace cxxray::detail
