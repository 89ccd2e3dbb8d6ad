// The tree of edits: its roots, and the ways down from them.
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

std::size_t depth_of(const Edit& edit) { return edit.parent == nullptr ? 0 : depth_of(*edit.parent) + 1; }

Plan::Plan(const Dictionary& dictionary, Allocations& allocations, std::string_view text, const RestoreOptions& options)
    : dictionary_(&dictionary), allocations_(&allocations), text_(text), options_(options),
      unreserved_bytes_(text.size()) {}

Plan::~Plan() {
    for (; !undo_.empty(); undo_.pop_back()) {
        undo_.back()();
    }
    for (auto root = roots_.rbegin(); root != roots_.rend(); ++root) {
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
    // An image is restored through a checkpoint that the user never sees.
    if (starts_with(text_, image::magic)) {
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
    spend(type.length, type.element->size, declared.assignments.size() + declared.children.size());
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
    return unwrap(type.kind == Kind::variant ? *type.alternatives[spot.index] : *type.element);
}

std::string Plan::path_of(Spot spot) {
    spot = as_child(spot);
    if (spot.index == itself) {
        return spot.edit->root->allocation.name;
    }
    std::string path = path_of({spot.edit});
    const Type& type = *spot.edit->type;
    if (has_named_members(type)) {
        return path + "." + type.fields[spot.index].name;
    }
    append_index(path, spot.index);
    return path;
}

bool Plan::has_changes(const Edit& edit) {
    const auto child_has_changes = [](const auto& child) { return has_changes(*child.second); };
    return edit.shape || edit.is_cleared() || !edit.assignments.empty() ||
           std::any_of(edit.children.begin(), edit.children.end(), child_has_changes);
}

Root& Plan::add_root(Allocation allocation) {
    Root& root = roots_.emplace_back();
    root.edit.type = &plain_of(*allocation.type);
    root.edit.root = &root;
    root.edit.position = position_;
    root.allocation = std::move(allocation);
    return root;
}

void Plan::mark_cleared(Root& root) const {
    const Member* member = root.allocation.member;
    const bool is_spared = clearing_ == Clearing::as_trick && !is_saved_by_trick(*root.allocation.type);
    root.edit.clearing = is_spared || (member != nullptr && !is_clearable(*member)) ? Clearing::none : clearing_;
}

void Plan::clear_all(Clearing clearing) {
    clearing_ = std::max(clearing_, clearing);
    for (Root* root : std::exchange(fresh_mentions_, {})) {
        if (root->declared_at > position_) {
            fresh_mentions_.push_back(root);
            continue;
        }
        wipe(root->edit);
        mark_cleared(*root);
        root->is_fresh_mention = false;
    }
}

Root& Plan::root_of(const Allocation& allocation) {
    Root*& root = existing_[&allocation];
    if (root == nullptr) {
        root = &add_root(allocation);
        mark_cleared(*root);
    }
    return *root;
}

Root& Plan::root_of(const Member& static_member) {
    Root*& root = existing_[&static_member];
    if (root == nullptr) {
        root = &add_root({static_name(static_member), static_member.type, static_member.static_address,
                          Storage::static_member, 0, &static_member});
        mark_cleared(*root);
    }
    return *root;
}

Root* Plan::find_root(std::string_view name) {
    if (const auto declared = declared_.find(name); declared != declared_.end()) {
        return declared->second;
    }
    if (const Entry* entry = allocations_->find(name)) {
        return &root_of(*entry);
    }
    for (const auto& [prefix, storage] : {std::pair(local_prefix, Storage::local),
                                          {extern_prefix, Storage::external},
                                          {trick_extern_prefix, Storage::external}}) {
        if (const auto number = generated_number(name, prefix)) {
            if (unnamed_.count(storage) == 0) {
                unnamed_[storage] = allocations_->unnamed(storage);
            }
            // A file that brings its own unnamed locals has numbered them among themselves.
            const bool is_known =
                *number < unnamed_[storage].size() && (storage == Storage::external || !declares_locals_);
            return is_known ? &root_of(*unnamed_[storage][*number]) : nullptr;
        }
    }
    const Member* member = find_static(*dictionary_, name);
    return member == nullptr ? nullptr : &root_of(*member);
}

Place Plan::place_of(Root& root) {
    if (!std::exchange(root.is_fresh_mention, true)) {
        fresh_mentions_.push_back(&root);
    }
    const Member* member = root.allocation.member;
    Place place;
    place.owner_ = &root.edit;
    place.index_ = itself;
    place.type_ = root.edit.type;
    place.member_ = member;
    place.is_restorable_ = member == nullptr || (member->annotations.io.restore && !member->is_const);
    return place;
}

Edit& Plan::edit_of(const Place& place) {
    if (place.index_ == itself) {
        return *place.owner_;
    }
    Edit& parent = *place.owner_;
    Edit*& edit = parent.children.try_emplace(parent.children.end(), place.index_)->second;
    if (edit == nullptr) {
        if (depth_of(parent) + 1 >= max_nesting && is_composite(place.type())) {
            parent.children.erase(place.index_);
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
    Place child = parent;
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
    // A key is built on its own before it is inserted, so it always has an edit of its own.
    const Edit* grandparent = child.owner_->parent;
    if (type.kind == Kind::set || (index == 0 && grandparent != nullptr && grandparent->type->kind == Kind::map)) {
        child.owner_ = &edit_of(child);
        child.index_ = itself;
    }
    return child;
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
    const std::vector<Assignment>& assignments = pointer.owner_->assignments;
    const auto is_it = [&](const Assignment& assignment) { return assignment.index == pointer.index_; };
    const auto assigned = std::find_if(assignments.rbegin(), assignments.rend(), is_it);
    if (assigned != assignments.rend() && (assigned->form != Assignment::Form::link || link_of(*assigned).offset ||
                                           link_of(*assigned).target.edit == nullptr)) {
        throw Error("the pointer does not lead to a " + pointer.type().element->name() + " here");
    }
    Place target = assigned == assignments.rend() ? present_target(pointer) : link_of(*assigned).target_place;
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
    place.owner_->assignments.push_back({place.index_, position_, form, value});
}

void Plan::add_cleared_roots() {
    HeldStatics statics;
    const auto clear_statics = [&](const Type& type) {
        for (const Member* member : statics.add(type)) {
            root_of(*member);
        }
    };
    // NOLINTNEXTLINE(modernize-loop-convert): the list grows as it is read.
    for (std::size_t index = 0, count = roots_.size(); index < count; ++index) {
        clear_statics(*roots_[index].allocation.type);
    }
    for (const auto& [serial, entry] : allocations_->by_age()) {
        if (entry.storage != Storage::heap && declared_.count(entry.name) == 0) {
            clear_statics(*root_of(entry).allocation.type);
        }
    }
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

Place require_root(Changes& changes, std::string_view name) {
    if (const auto place = changes.find(name)) {
        return *place;
    }
    if (name.find("::") != std::string_view::npos) {
        throw MissingMember("there is no static member " + excerpt(name));
    }
    throw NotYetDeclared(excerpt(name) + " is neither declared in the checkpoint nor known to the manager");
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
            *last_step = {place, end};
        }
        changes.seek(scanner.position());
        if (is_index) {
            place = changes.element(place, scanner.count());
            scanner.expect(']');
            continue;
        }
        const std::string_view name = scanner.name();
        const Place record = place.type().kind == Kind::pointer ? changes.element(place, 0) : place;
        const auto member = changes.member(record, name);
        if (!member) {
            throw MissingMember(record.type().name() + " has no member " + excerpt(name) + ", or it is ambiguous");
        }
        place = *member;
    }
}

} // namespace cxxray::detail
