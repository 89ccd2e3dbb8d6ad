// The tree of edits, and the ways down it.
#include "plan.hpp"

#include "../compat/trick_forms.hpp"
#include "../image/file_layout.hpp"
#include "../memory/survey.hpp"
#include "../text/scanner.hpp"

namespace cxxray::detail {
namespace {

/// The value that a spot is now, or nothing.
Ref present_value(Spot spot) {
    spot = Plan::as_child(spot);
    if (spot.index == itself) {
        const Root& root = *spot.edit->root;
        return root.allocation.address == nullptr || spot.edit->is_cleared() ? Ref() : root.allocation.ref();
    }
    const Ref parent = spot.edit->is_cleared() || spot.index >= spot.edit->kept ? Ref() : present_value({spot.edit});
    if (!parent || parent.type().kind == Kind::adapted) {
        return {};
    }
    const Children children(parent);
    return spot.index < children.size() ? children[spot.index] : Ref();
}

} // namespace

Plan::Plan(const Dictionary& dictionary, Allocations& allocations, std::string_view text, const RestoreOptions& options)
    : dictionary_(&dictionary), allocations_(&allocations), text_(text), options_(options),
      unreserved_bytes_(text.size()), is_packing_(starts_with(text, binary::magic)) {}

Plan::~Plan() {
    for (; !undo_.empty(); undo_.pop_back()) {
        undo_.back()();
    }
    for (std::size_t index = is_applied_ ? 0 : roots_.size(); index > 0; --index) {
        const Root* root = &roots_[index - 1];
        const Allocation& allocation = root->allocation;
        if (root->is_created && allocation.storage == Storage::local) {
            destroy_local(*allocation.type, allocation.address);
        } else if (root->is_created) {
            dispose_of(*root);
        }
    }
}

void Plan::start_over() { *this = Plan(*dictionary_, *allocations_, text_, options_); }

Error Plan::error(std::string cause, std::string path) const {
    // Neither has lines. An image is restored through a checkpoint that the user never sees.
    if (starts_with(text_, image::magic) || starts_with(text_, binary::magic)) {
        return Error(std::move(cause), std::move(path));
    }
    auto& [start, line] = last_line_;
    if (position_ < start) {
        last_line_ = {0, 1};
    }
    for (std::size_t end = text_.find('\n', start); end < position_; end = text_.find('\n', start)) {
        start = end + 1;
        ++line;
    }
    return Error(std::move(cause), std::move(path), line, position_ - start + 1);
}

void Plan::fail(std::uint32_t position, Spot spot, std::string cause) {
    position_ = position;
    throw error(std::move(cause), path_of(spot));
}

void Plan::spend(std::size_t count, std::size_t size, std::size_t given) {
    constexpr std::size_t default_limit = std::size_t{1} << 30U;
    const std::size_t limit = options_.max_new_bytes.value_or(default_limit);
    count -= options_.max_new_bytes ? 0 : std::min(given, count);
    if (size != 0 && count > (limit - spent_bytes_) / size) {
        throw Error("the checkpoint asks for more than " + std::to_string(limit) +
                    " bytes of new memory; set RestoreOptions::max_new_bytes if that is meant");
    }
    spent_bytes_ += count * size;
}

void Plan::spend_on(Edit& declared) {
    const Type& type = *declared.type;
    if (type.kind != Kind::array) {
        spend(1, type.size, has_changes(declared) ? 1 : 0);
        return;
    }
    spend(type.length, type.element->size, given_elements(declared));
    for (const auto& [index, child] : declared.children) {
        if (child->type->kind == Kind::array && !options_.max_new_bytes) {
            spend_on(*child);
        }
    }
}

Spot Plan::as_child(Spot spot) {
    return spot.index == itself && spot.edit->parent != nullptr ? Spot{spot.edit->parent, spot.edit->index} : spot;
}

const Type& Plan::stored_type_at(Spot spot) {
    spot = as_child(spot);
    const Type& type = *spot.edit->type;
    if (spot.index == itself) {
        return unwrap(*spot.edit->root->allocation.type);
    }
    if (type.kind == Kind::record) {
        return unwrap(*type.fields[spot.index].member->type);
    }
    if (spot.part != 0) {
        return *type.element->members[spot.part - 1].type;
    }
    return unwrap(type.kind == Kind::variant ? *type.alternatives[spot.index] : *type.element);
}

std::string Plan::path_of(Spot spot) {
    spot = as_child(spot);
    if (spot.index == itself) {
        return spot.edit->root->name();
    }
    std::string path = path_of({spot.edit});
    const Type& type = *spot.edit->type;
    if (has_named_members(type)) {
        return path + "." + type.fields[spot.index].name;
    }
    append_index(path, spot.index);
    return spot.part == 0 ? path : path + "." + type.element->members[spot.part - 1].name;
}

bool Plan::has_changes(const Edit& edit) {
    const auto child_has_changes = [](const auto& child) { return has_changes(*child.second); };
    return edit.shape || edit.is_cleared() || !edit.assignments.empty() ||
           std::any_of(edit.children.begin(), edit.children.end(), child_has_changes);
}

Edit& Plan::edit_of(const Place& place) {
    if (place.index_ == itself) {
        return *place.owner_;
    }
    Edit& parent = *place.owner_;
    Edit*& edit = parent.children.map().try_emplace(parent.children.map().end(), place.index_)->second;
    if (edit == nullptr) {
        if (depth_of(parent) + 1 >= max_nesting && is_composite(place.type())) {
            parent.children.map().erase(place.index_);
            throw Error("values are nested more than " + std::to_string(max_nesting) + " deep");
        }
        edit = &edits_.emplace_back();
        edit->type = place.type_;
        edit->root = parent.root;
        edit->parent = &parent;
        edit->index = place.index_;
        edit->position = position_;
    }
    return *edit;
}

Place Plan::child_of(const Place& parent, std::size_t index) {
    if (parent.subobject_ != 0) {
        throw Error("a member of a base is written as Base::member");
    }
    require_within(parent);
    Place child = parent;
    child.pairing_ = nullptr;
    if (parent.index_ != itself && has_rows(*parent.owner_->type)) {
        child.part_ = index == 0 ? key_part : mapped_part;
        child.type_ = parent.type().members[index].type;
        return child;
    }
    child.owner_ = &edit_of(parent);
    child.index_ = static_cast<std::uint32_t>(index);
    child.type_ = &type_at(spot_of(child));
    const Type& type = parent.type();
    if (type.kind == Kind::record && type.fields[index].member->placement.locate == nullptr) {
        const Member* holder = parent.member_;
        const bool is_tagged = holder != nullptr && *holder->type == type && !holder->annotations.tag.empty();
        if (type.is_union && !type.internals.is_saved_as_bytes && !is_tagged) {
            throw Error("a union that is not plain bytes needs a [Tag(...)] on the member that holds it");
        }
        child.member_ = type.fields[index].member;
        child.is_restorable_ = parent.is_restorable_ && child.member_->annotations.io.restore;
    }
    // A key is built on its own before it is inserted, so one with parts or a link has an edit of its own.
    const Edit* grandparent = child.owner_->parent;
    const bool is_key =
        type.kind == Kind::set || (index == 0 && grandparent != nullptr && grandparent->type->kind == Kind::map);
    if (is_key && !is_leaf(type.kind == Kind::set ? *type.element : *type.members.front().type)) {
        child.owner_ = &edit_of(child);
        child.index_ = itself;
    }
    return child;
}

std::optional<Place> Plan::matched_child(const Place& parent, std::size_t part) {
    require_suitable(parent);
    const Fate& fate = pairings_->fates(*parent.pairing_)[part];
    if (fate.index == unmatched) {
        return std::nullopt;
    }
    Place child = child_of(parent, fate.index);
    child.pairing_ = fate.pairing;
    return child;
}

Place Plan::place_at(Spot spot) {
    spot = as_child(spot);
    return spot.index == itself ? place_of(*spot.edit->root) : child_of(place_at({spot.edit}), spot.index);
}

/// Where a pointer that the checkpoint has not set leads now.
Place Plan::present_target(const Place& pointer) {
    const Ref live = present_value(spot_of(pointer));
    if (!live || is_null(live)) {
        throw Error("the pointer is null here");
    }
    Survey survey(*allocations_);
    survey.search({});
    std::string path = survey.path_of({pointer_value(live), &unwrap(*live.type().element)}).value_or("");
    if (path.empty()) {
        throw Error("a path may go through a pointer only if that leads to a named object or to an extern");
    }
    return Changes(*this).path(path);
}

Place Plan::through_pointer(const Place& pointer, std::size_t index) {
    const Assignment* assigned = last_assignment(*pointer.owner_, pointer.index_);
    if (assigned != nullptr && (assigned->form != Assignment::Form::link || link_of(*assigned).offset ||
                                link_of(*assigned).character || link_of(*assigned).target.edit == nullptr)) {
        throw Error("the pointer does not lead to a " + pointer.type().element->name() + " here");
    }
    Place target = assigned == nullptr ? present_target(pointer) : place_at(link_of(*assigned).target);
    target.pairing_ = nullptr;
    target.is_restorable_ = target.is_restorable_ && !pointer.type().internals.points_to_const;
    if (index == 0) {
        return target;
    }
    const Spot first = as_child(spot_of(target));
    const Type& array = *first.edit->type;
    const bool is_in_array =
        first.index != itself && (array.kind == Kind::array || array.internals.container.data != nullptr);
    if (!is_in_array || index >= itself - first.index ||
        (array.kind == Kind::array && first.index + index >= array.length)) {
        throw Error("index " + std::to_string(index) + " is beyond what the pointer leads to");
    }
    Place element = target;
    element.owner_ = first.edit;
    element.index_ = first.index + static_cast<std::uint32_t>(index);
    return element;
}

void Plan::assign(const Place& place, Assignment::Form form, const Scalar& value) {
    require_restorable(place);
    std::vector<Assignment>& assignments = place.owner_->assignments;
    if (assignments.empty() && !is_packing_) {
        assignments.reserve(place.owner_->type->fields.size());
    }
    assignments.push_back({place.index_, position_, form, place.part_, value});
}

void Plan::assign_packed(const Place& place, Packed packed) {
    require_restorable(place);
    std::vector<Assignment>& assignments = edit_of(place).assignments;
    assignments.push_back({itself, position_, Assignment::Form::packed, 0, Scalar::of(packed)});
}

const Run* Plan::keep(Run run) {
    not_given_.insert(run.not_given.begin(), run.not_given.end());
    return &runs_.emplace_back(std::move(run));
}

void Plan::set_iteration(const Place& keyed, Iteration iteration) {
    spend(iteration.buckets.count, sizeof(void*), iteration.order.size() * 4);
    iterations_[&edit_of(keyed)] = std::move(iteration);
}

std::vector<std::string> Plan::not_given() const {
    std::vector<std::string> names;
    names.reserve(not_given_.size());
    for (const Member* member : not_given_) {
        names.push_back(static_name(*member));
    }
    std::sort(names.begin(), names.end());
    return names;
}

MissingMember no_such_member(const Type& record, std::string_view name) {
    const std::string cause = record.name() + " has no member " + excerpt(name) +
                              ", or it is ambiguous; if it was renamed, give it a [FormerName]";
    return MissingMember{cause};
}

Place read_steps(Scanner& scanner, Changes& changes, Place place, LastStep* last_step) {
    for (;;) {
        const std::size_t end = scanner.position();
        const bool is_index = scanner.take('[');
        if (!is_index && !scanner.take('.') && !scanner.take("->")) {
            scanner.move_to(end);
            return place;
        }
        if (last_step != nullptr) {
            last_step->parent = place;
            last_step->position = end;
        }
        changes.seek(scanner.position());
        if (is_index) {
            place = changes.element(place, scanner.count());
            scanner.expect(']');
            continue;
        }
        const std::string_view name = scanner.name();
        const Place record = place.type().kind == Kind::pointer ? changes.element(place, 0) : place;
        if (const Capture capture = last_step == nullptr ? Capture() : Plan::of(changes).capture(record, name);
            capture.value != nullptr) {
            last_step->capture(capture);
        }
        const auto member = changes.member(record, name);
        if (!member) {
            throw no_such_member(record.type(), name);
        }
        place = *member;
    }
}

} // namespace cxxray::detail
