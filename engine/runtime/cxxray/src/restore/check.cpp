// Checks the edits against the values that they will meet, so that applying them cannot fail.
#include "../compat/trick_forms.hpp"
#include "../memory/address_map.hpp"
#include "plan.hpp"

namespace cxxray::detail {
namespace {

constexpr std::size_t no_alternative = SIZE_MAX;
/// About what a list, set or map spends on each element besides the element itself.
constexpr std::size_t node_bytes = 4 * sizeof(void*);

bool can_emplace(const Type& type) { return type.can_create() && type.internals.lifecycle.can_emplace; }

bool will_have(const Edit& edit, std::uint32_t index) {
    if (index == itself) {
        return true;
    }
    return edit.type->kind == Kind::variant ? index == edit.final_shape : index < edit.final_shape;
}

Edit* child_edit(const Edit& edit, std::size_t index) {
    const auto found = edit.children.find(static_cast<std::uint32_t>(index));
    return found == edit.children.end() ? nullptr : found->second;
}

const Assignment* last_assignment(const Edit& edit, std::size_t index) {
    const auto is_it = [&](const Assignment& assignment) { return assignment.index == index; };
    const auto found = std::find_if(edit.assignments.rbegin(), edit.assignments.rend(), is_it);
    return found == edit.assignments.rend() ? nullptr : &*found;
}

bool has_values(const Type& wrapped);

/// A tag may leave out a member of a union.
bool is_always_written(const Member& member) {
    return is_restored(&member) && member.placement.selector.empty() && !member.placement.overlaps &&
           member.annotations.tag.empty() && has_values(*member.type);
}

bool has_values(const Type& wrapped) {
    const Type& type = plain_of(wrapped);
    const auto is_written = [](const Field& field) { return is_always_written(*field.member); };
    if (type.kind == Kind::array) {
        return type.length > 0 && has_values(*type.element);
    }
    return type.kind != Kind::record || std::any_of(type.fields.begin(), type.fields.end(), is_written);
}

/// Whether it is a member of a class, whose constructor may give it a comparator.
bool is_made_by_a_class(const Edit& edit) {
    const bool is_in_array = edit.parent != nullptr && edit.parent->type->kind == Kind::array;
    if (is_in_array) {
        return is_made_by_a_class(*edit.parent);
    }
    return edit.parent == nullptr ? !edit.root->is_created
                                  : edit.parent->type->kind == Kind::record &&
                                        edit.parent->type->fields[edit.index].member->placement.locate == nullptr;
}

/// Whether a spot is, or lies in, the key of a set or map.
bool is_in_key(Spot spot) {
    for (spot = Plan::as_child(spot); spot.index != itself; spot = Plan::as_child({spot.edit})) {
        const Edit* grandparent = spot.edit->parent;
        if (spot.edit->type->kind == Kind::set ||
            (spot.index == 0 && grandparent != nullptr && grandparent->type->kind == Kind::map)) {
            return true;
        }
    }
    return false;
}

bool passes_pointer_keys(const Edit& edit) {
    return has_pointer_keys(*edit.type) || (edit.parent != nullptr && passes_pointer_keys(*edit.parent));
}

/// Whether a link leads just past its container's last element, and may do so.
bool is_past_end(const Link& link) {
    const Type& container = *link.target.edit->type;
    const Type& pointer = link.pointer.type();
    const bool is_contiguous = container.kind == Kind::array ||
                               (container.kind == Kind::sequence && container.internals.container.data != nullptr);
    const bool is_empty_array = is_c_array(container) && container.length == 0;
    const bool may_dangle = pointer.pointer_kind == PointerKind::raw || is_empty_array;
    return link.target.index == link.target.edit->final_shape &&
           (pointer.kind == Kind::iterator || (is_contiguous && may_dangle && link.subobject == 0));
}

/// The value at a spot if no edit can move it, and otherwise nothing.
Ref fixed_value(Spot spot) {
    spot = Plan::as_child(spot);
    if (spot.index == itself) {
        return spot.edit->root->allocation.ref();
    }
    const Kind kind = spot.edit->type->kind;
    const Ref parent = kind == Kind::record || kind == Kind::array ? fixed_value({spot.edit}) : Ref();
    return parent && spot.index < spot.edit->final_shape ? RefAccess::stored(parent)[spot.index] : Ref();
}

} // namespace

Edit* key_edit(const Edit& keyed, std::size_t index) {
    Edit* element = child_edit(keyed, index);
    return element != nullptr && keyed.type->kind == Kind::map ? child_edit(*element, 0) : element;
}

class Verifier {
public:
    explicit Verifier(Plan& plan) : plan_(&plan) {}

    /// `live` is nothing for a value that the restore will make.
    void verify(Edit& edit, const Ref& live, Clearing clearing) {
        if (live && live.type().kind == Kind::adapted) {
            verify(edit, PlainValue::for_restore(live).ref(), Clearing::none);
            return;
        }
        const Type& type = *edit.type;
        edit.will_exist = true;
        clearing = std::max(clearing, edit.clearing);
        if (!is_composite(type)) {
            return;
        }
        const std::size_t surviving = settle_shape(edit, live, clearing != Clearing::none);
        for (const Assignment& assignment : edit.assignments) {
            if (!will_have(edit, assignment.index)) {
                fail_absent(assignment.position, {&edit, assignment.index});
            }
        }
        if (has_named_members(type) && !type.is_union && clearing == Clearing::none) {
            note_not_given(edit);
        }
        if (!edit.children.empty()) {
            verify_children(edit, live, surviving, clearing);
        }
    }

    void verify_children(Edit& edit, const Ref& live, std::size_t surviving, Clearing clearing) {
        const Type& type = *edit.type;
        const std::optional<Children> children = live && surviving > 0 ? std::optional(Children(live)) : std::nullopt;
        for (const auto& [index, child] : edit.children) {
            if (will_have(edit, index) && !child->is_unselected) {
                const bool stays_cleared =
                    type.kind == Kind::record ? is_cleared(*type.fields[index].member, clearing) : !is_container(type);
                verify(*child, children && index < surviving ? (*children)[index] : Ref(),
                       stays_cleared ? clearing : Clearing::none);
            } else if (Plan::has_changes(*child)) {
                fail_absent(child->position, {child});
            }
        }
    }

    void verify(Link& link) {
        const Edit& edit = *link.target.edit;
        const Type& pointer = link.pointer.type();
        if (!edit.will_exist || !(will_have(edit, link.target.index) || is_past_end(link))) {
            fail(link, Plan::path_of(link.target) + " will not exist");
        }
        if (is_in_key(Plan::spot_of(link.pointer)) && passes_pointer_keys(edit)) {
            fail(link, "a key may not point into a set or map whose own keys hold pointers");
        }
        if (link.character && *link.character > given_length(link.target).value_or(0)) {
            fail(link, "the file gives no text for " + Plan::path_of(link.target) + " that is so long");
        }
        if (link.offset) {
            settle_address(link, *link.offset);
        }
        const Root& root = *edit.root;
        if (is_smart_pointer(pointer) && root.allocation.storage != Storage::heap &&
            (pointer.pointer_kind == PointerKind::unique ? !link.present_owner : root.owner.use_count() == 0)) {
            fail(link, "a smart pointer can lead to " + root.allocation.name + " only if it owns that already");
        }
    }

private:
    [[noreturn]] void fail(const Link& link, std::string cause) {
        plan_->fail(link.position, Plan::spot_of(link.pointer), std::move(cause));
    }

    [[noreturn]] void fail(Edit& edit, std::string cause) { plan_->fail(edit.position, {&edit}, std::move(cause)); }

    [[noreturn]] void fail_absent(std::uint32_t position, Spot spot) {
        const Edit& parent = *Plan::as_child(spot).edit;
        const std::string path = Plan::path_of({Plan::as_child(spot).edit});
        if (parent.type->kind == Kind::variant) {
            plan_->fail(position, spot, path + " will hold another alternative; choose this one with SELECT_STL");
        }
        if (parent.type->kind == Kind::record) {
            plan_->fail(position, spot, "the tag does not select this member of the union");
        }
        const char* advice = parent.type->kind == Kind::array || parent.shape ? "" : "; size it with RESIZE_STL";
        plan_->fail(position, spot, path + " will have " + std::to_string(parent.final_shape) + " elements" + advice);
    }

    std::optional<std::size_t> given_length(Spot string) {
        const Edit* own = child_edit(*string.edit, string.index);
        const Assignment* text = last_assignment(*string.edit, string.index);
        text = text == nullptr && own != nullptr ? last_assignment(*own, itself) : text;
        return text == nullptr ? std::nullopt : std::optional(plan_->string_of(*text).size());
    }

    void note_not_given(const Edit& edit) {
        const std::vector<Field>& fields = edit.type->fields;
        is_given_.assign(fields.size(), false);
        for (const Assignment& assignment : edit.assignments) {
            if (assignment.index != itself) {
                is_given_[assignment.index] = true;
            }
        }
        for (const auto& [index, child] : edit.children) {
            is_given_[index] = is_given_[index] || Plan::has_changes(*child);
        }
        // The file may only point to it.
        if (edit.parent == nullptr && !edit.root->is_declared && !Plan::has_changes(edit)) {
            return;
        }
        for (std::size_t index = 0; index < fields.size(); ++index) {
            if (!is_given_[index] && is_always_written(*fields[index].member)) {
                plan_->not_given_.insert(fields[index].member);
            }
        }
    }

    /// Sets `final_shape`, and returns how many of the live children survive.
    std::size_t settle_shape(Edit& edit, const Ref& live, bool is_cleared) {
        const Type& type = *edit.type;
        switch (type.kind) {
        case Kind::array: return edit.final_shape = type.length;
        case Kind::record: settle_tags(edit, live); return edit.final_shape = type.fields.size();
        case Kind::variant: return settle_alternative(edit, live);
        case Kind::sequence:
        case Kind::set:
        case Kind::map:
        case Kind::optional: return settle_size(edit, live, is_cleared);
        case Kind::opaque:
        case Kind::boolean:
        case Kind::integer:
        case Kind::floating:
        case Kind::enumeration:
        case Kind::string:
        case Kind::pointer:
        case Kind::iterator:
        case Kind::adapted:
        case Kind::atomic: break;
        }
        return 0;
    }

    std::size_t settle_alternative(Edit& edit, const Ref& live) {
        const Type& type = *edit.type;
        const std::size_t now = live ? type.internals.variant.index(live.address()) : no_alternative;
        // A new variant holds its first alternative, so the file need not choose that.
        if (!live && !edit.shape && (child_edit(edit, 0) != nullptr || last_assignment(edit, 0) != nullptr)) {
            edit.shape = 0;
        }
        edit.final_shape = edit.shape ? *edit.shape : now;
        if (edit.final_shape != now && !can_emplace(*type.alternatives[edit.final_shape])) {
            fail(edit, why_not_creatable(*type.alternatives[edit.final_shape]));
        }
        return type.alternatives.size();
    }

    std::size_t settle_size(Edit& edit, const Ref& live, bool is_cleared) {
        const Type& type = *edit.type;
        const std::size_t now = live && !is_cleared ? live.size() : 0;
        edit.final_shape = edit.shape ? *edit.shape : now;
        const std::size_t surviving = is_keyed(type) && edit.shape ? 0 : std::min<std::size_t>(now, edit.kept);
        const bool is_new = !live || (edit.parent == nullptr && edit.root->is_created);
        if (type.internals.container.has_order_with_state && is_new && edit.final_shape > 0 &&
            !is_made_by_a_class(edit)) {
            fail(edit, "its comparator or hash has state, which the file does not hold; give the container an adapter");
        }
        if (edit.final_shape > surviving) {
            check_growth(edit, edit.final_shape - std::min(now, edit.final_shape));
        }
        if (is_keyed(type)) {
            check_keys(edit);
        }
        return surviving;
    }

    void check_growth(Edit& edit, std::size_t added) {
        const Type& type = *edit.type;
        const ContainerOperations& operations = type.internals.container;
        if (is_keyed(type) && !key_type(type).can_create()) {
            fail(edit, why_not_creatable(key_type(type)));
        }
        if (is_keyed(type) && operations.insert == nullptr) {
            fail(edit, "its keys cannot be moved or compared, so none can be inserted");
        }
        const Type& element = type.kind == Kind::map ? *type.element->members.back().type : *type.element;
        if (type.kind != Kind::set && !operations.makes_its_elements && !can_emplace(element)) {
            fail(edit, why_not_creatable(element));
        }
        try {
            plan_->spend(added, type.element->size + (operations.list == nullptr ? 0 : node_bytes),
                         edit.assignments.size() + edit.children.size());
        } catch (const Error& error) {
            fail(edit, error.cause());
        }
    }

    void check_keys(Edit& edit) {
        if (!edit.shape) {
            for (const auto& [index, element] : edit.children) {
                const Edit* key = key_edit(edit, index);
                if (has_pointer_keys(*edit.type) || (key != nullptr && Plan::has_changes(*key))) {
                    fail(*element, "the keys of a set or map can be given only after its RESIZE_STL");
                }
            }
            return;
        }
        std::unordered_set<std::string> keys;
        for (std::uint32_t index = 0; index < *edit.shape && !edit.type->internals.container.allows_equal_keys;
             ++index) {
            Edit* key = key_edit(edit, index);
            std::string signature;
            if (key != nullptr) {
                append_signature(signature, *key);
            }
            if (!keys.insert(std::move(signature)).second) {
                plan_->fail(key == nullptr ? edit.position : key->position, {&edit, index},
                            "an earlier element has the same key");
            }
        }
    }

    /// Two edits that ask for the same things in the same order have the same signature.
    void append_signature(std::string& signature, Edit& edit) {
        for (const Assignment& assignment : edit.assignments) {
            if (assignment.form == Assignment::Form::number) {
                const Type& type = Plan::type_at({&edit, assignment.index});
                append_number(signature, type, assignment.value);
            } else if (assignment.form == Assignment::Form::link) {
                const Link& link = plan_->link_of(assignment);
                signature += link.target.edit == nullptr ? "NULL" : Plan::path_of(link.target);
                append_index(signature, link.subobject);
                append_index(signature, link.offset.value_or(link.character.value_or(0)));
            } else {
                append_quoted(signature, plan_->string_of(assignment));
            }
            append_index(signature, assignment.index);
        }
        for (const auto& [index, child] : edit.children) {
            append_index(signature, index);
            append_signature(signature, *child);
        }
        if (edit.shape) {
            append_index(signature += '#', *edit.shape);
        }
    }

    void settle_tags(Edit& edit, const Ref& live) {
        for (const TaggedMember& tagged : edit.type->internals.tagged_members) {
            const Type& tag_type = Plan::type_at({&edit, static_cast<std::uint32_t>(tagged.tag_field)});
            const Assignment* new_tag = last_assignment(edit, tagged.tag_field);
            const bool is_now = live && is_selected(*tagged.member, tag_type,
                                                    RefAccess::load(RefAccess::field(live, tagged.tag_field)));
            const bool will_be = new_tag == nullptr ? is_now : is_selected(*tagged.member, tag_type, new_tag->value);
            // What the runtime cannot make, it cannot destroy either.
            if (new_tag != nullptr && will_be != is_now && !tagged.member->type->can_create()) {
                plan_->fail(new_tag->position, {&edit}, why_not_creatable(*tagged.member->type));
            }
            Edit* holder = tagged.inner_field ? child_edit(edit, tagged.field) : &edit;
            if (!will_be && holder != nullptr) {
                unselect(*holder, tagged.inner_field.value_or(tagged.field));
            }
        }
    }

    void unselect(Edit& edit, std::size_t field) {
        const auto index = static_cast<std::uint32_t>(field);
        if (const Assignment* assignment = last_assignment(edit, index)) {
            fail_absent(assignment->position, {&edit, index});
        }
        if (Edit* child = child_edit(edit, index)) {
            child->is_unselected = true;
        }
    }

    /// Trick names whatever member lies at an address. That will do if the right type lies there too.
    void settle_address(Link& link, std::size_t offset) {
        const Type& pointee = unwrap(*link.pointer.type().element);
        const Ref named = fixed_value(link.target);
        const Ref object = link.target.edit->root->allocation.ref();
        if (named && offset < object.type().size) {
            char* start = static_cast<char*>(named.type().subobject_address(named.address(), link.subobject));
            const bool is_inside = lies_in(number_of(start) + offset, number_of(object.address()), object.type().size);
            if (is_inside && (may_alias(pointee) || find_inside(object, {start + offset, &pointee}, nullptr) ||
                              is_omitted_member(object, start + offset, pointee))) {
                link.address = start + offset;
                return;
            }
        }
        fail(link,
             "there is no " + pointee.name() + " at " + Plan::path_of(link.target) +
                 (offset == 0 ? ", which is a " + Plan::type_at(link.target).name() : " + " + std::to_string(offset)));
    }

    Plan* plan_;
    std::vector<bool> is_given_;
};

void Plan::check() {
    if (clearing_ != Clearing::none) {
        add_cleared_roots();
    }
    for (Root& root : roots_) {
        if (root.is_declared && !root.is_consumed) {
            position_ = root.declared_at;
            spend_on(root.edit);
        }
    }
    match();
    Verifier verifier(*this);
    for (Root& root : roots_) {
        if (root.is_reached) {
            verifier.verify(root.edit, root.allocation.ref(), Clearing::none);
        }
    }
    for (Link* link : live_links_) {
        verifier.verify(*link);
    }
}

} // namespace cxxray::detail
