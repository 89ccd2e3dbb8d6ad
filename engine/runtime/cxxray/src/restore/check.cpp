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

bool passes_pointer_keys(const Edit& edit) {
    return has_pointer_keys(*edit.type) || (edit.parent != nullptr && passes_pointer_keys(*edit.parent));
}

/// Whether a link leads just past its container's last element, and may do so.
bool is_past_end(const Link& link) {
    const Type& container = *link.target.edit->type;
    const Type& pointer = *link.type;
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
                fail_absent(assignment.position, {&edit, assignment.index, assignment.part});
            }
        }
        const bool is_entry = edit.parent != nullptr && edit.parent->type->kind == Kind::map;
        if (has_named_members(type) && !type.is_union && !is_entry && clearing == Clearing::none) {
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
            if (plan_->is_dropped(edit, index)) {
                continue;
            }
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
        const Type& pointer = *link.type;
        if (!edit.will_exist || plan_->is_dropped(edit, link.target.index) ||
            !(will_have(edit, link.target.index) || is_past_end(link))) {
            fail(link, Plan::path_of(link.target) + " will not exist");
        }
        if (passes_pointer_keys(edit) && key_around(link.pointer).edit != nullptr) {
            fail(link, "a key may not point into a set or map whose own keys hold pointers");
        }
        // A text in a run is not looked at before it is applied, and the pointer then stays within it.
        if (link.character && !plan_->is_packing_ && *link.character > given_length(link.target).value_or(0)) {
            fail(link, "the file gives no text for " + Plan::path_of(link.target) + " that is so long");
        }
        if (link.offset) {
            settle_address(link, *link.offset);
        }
        const Root& root = *edit.root;
        if (is_smart_pointer(pointer) && root.allocation.storage != Storage::heap &&
            (pointer.pointer_kind == PointerKind::unique ? !link.owns_already : root.owner.use_count() == 0)) {
            fail(link, "a smart pointer can lead to " + root.name() + " only if it owns that already");
        }
    }

private:
    [[noreturn]] void fail(const Link& link, std::string cause) {
        plan_->fail(link.position, link.pointer, std::move(cause));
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
        Edit* const map = string.edit->parent;
        if (map != nullptr && has_rows(*map->type)) {
            string = {map, string.edit->index, static_cast<std::uint8_t>(string.index + 1)};
        }
        const Edit* own = string.part == 0 ? string.edit->children.find(string.index) : nullptr;
        const Assignment* text = last_assignment(*string.edit, string.index, string.part);
        text = text == nullptr && own != nullptr ? last_assignment(*own, itself) : text;
        return text == nullptr ? std::nullopt : std::optional(plan_->string_of(*text).size());
    }

    void note_not_given(const Edit& edit) {
        const std::vector<Field>& fields = edit.type->fields;
        is_given_.assign(fields.size(), 0);
        for (const Assignment& assignment : edit.assignments) {
            if (assignment.form == Assignment::Form::packed) {
                for (const std::uint32_t field : assignment.value.as<Packed>().run->fields) {
                    is_given_[field] = 1;
                }
            } else if (assignment.index != itself) {
                is_given_[assignment.index] = 1;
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
        if (!live && !edit.shape && (edit.children.find(0) != nullptr || last_assignment(edit, 0) != nullptr)) {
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
                         given_elements(edit));
        } catch (const Error& error) {
            fail(edit, error.cause());
        }
    }

    void check_keys(Edit& edit) {
        drop_replaced(edit.assignments);
        if (!edit.shape) {
            refuse_keys(edit);
        } else if (!edit.type->internals.container.allows_equal_keys) {
            refuse_equal_keys(edit);
        }
    }

    void refuse_keys(Edit& edit) {
        const char* cause = "the keys of a set or map can be given only after its RESIZE_STL";
        for (const Assignment& assignment : edit.assignments) {
            if (assignment.part != mapped_part) {
                plan_->fail(assignment.position, {&edit, assignment.index}, cause);
            }
        }
        for (const auto& [index, element] : edit.children) {
            const Key key = key_of(edit, index);
            if (has_pointer_keys(*edit.type) || key.value != nullptr ||
                (key.edit != nullptr && Plan::has_changes(*key.edit))) {
                fail(*element, cause);
            }
        }
    }

    /// Only the hashes of the keys are kept, since a map may be most of the program's memory.
    void refuse_equal_keys(Edit& edit) {
        const auto signature_of = [&](std::uint32_t index) {
            std::string signature;
            if (const Key key = key_of(edit, index); key.value != nullptr) {
                append_signature(signature, *key.value, key_type(*edit.type));
            } else if (key.edit != nullptr) {
                append_signature(signature, *key.edit);
            }
            return signature;
        };
        std::vector<std::pair<std::uint32_t, std::uint32_t>> hashes;
        // More elements than that would leave two keys at their default.
        const std::size_t count = std::min<std::size_t>(*edit.shape, given_elements(edit) + plan_->dropped_.size() + 2);
        hashes.reserve(count);
        for (std::uint32_t index = 0; index < count; ++index) {
            if (!plan_->is_dropped(edit, index)) {
                hashes.emplace_back(static_cast<std::uint32_t>(std::hash<std::string>()(signature_of(index))), index);
            }
        }
        std::sort(hashes.begin(), hashes.end());
        std::uint32_t first = itself;
        for (std::size_t later = 1; later < hashes.size(); ++later) {
            const auto [hash, index] = hashes[later];
            for (std::size_t earlier = later; index < first && earlier > 0 && hashes[earlier - 1].first == hash;
                 --earlier) {
                first = signature_of(hashes[earlier - 1].second) == signature_of(index) ? index : first;
            }
        }
        if (first != itself) {
            const Key key = key_of(edit, first);
            const std::uint32_t position = key.edit != nullptr ? key.edit->position : edit.position;
            plan_->fail(key.value != nullptr ? key.value->position : position, {&edit, first},
                        "an earlier element has the same key");
        }
    }

    void append_signature(std::string& signature, const Assignment& assignment, const Type& type) {
        switch (assignment.form) {
        case Assignment::Form::number: append_number(signature, type, assignment.value); break;
        case Assignment::Form::string:
        case Assignment::Form::bytes: append_quoted(signature, plan_->string_of(assignment)); break;
        case Assignment::Form::packed: {
            const auto [run, count] = assignment.value.as<Packed>();
            const std::string_view rest = plan_->text_.substr(assignment.position);
            append_quoted(signature, rest.substr(0, run->measure(rest, std::max(count, 1U))));
            break;
        }
        case Assignment::Form::link: {
            const Link& link = plan_->link_of(assignment);
            signature += link.target.edit == nullptr ? "NULL" : Plan::path_of(link.target);
            append_index(signature, link.subobject);
            append_index(signature, link.offset.value_or(link.character.value_or(0)));
            break;
        }
        }
    }

    /// Two edits that ask for the same things in the same order have the same signature.
    void append_signature(std::string& signature, Edit& edit) {
        for (const Assignment& assignment : edit.assignments) {
            append_signature(signature, assignment, Plan::type_at({&edit, assignment.index, assignment.part}));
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
            Edit* holder = tagged.inner_field ? edit.children.find(tagged.field) : &edit;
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
        if (Edit* child = edit.children.find(index)) {
            child->is_unselected = true;
        }
    }

    /// Trick names whatever member lies at an address. That will do if the right type lies there too.
    void settle_address(Link& link, std::size_t offset) {
        const Type& pointee = unwrap(*link.type->element);
        const Ref named = fixed_value(link.target);
        const Ref object = link.target.edit->root->allocation.ref();
        if (named && offset < object.type().size) {
            char* start = static_cast<char*>(named.type().subobject_address(named.address(), link.subobject));
            const bool is_inside = lies_in(number_of(start) + offset, number_of(object.address()), object.type().size);
            if (is_inside && (may_alias(pointee) || find_inside(object, {start + offset, &pointee}, nullptr) ||
                              is_omitted_member(object, start + offset, pointee))) {
                plan_->addresses_[&link] = start + offset;
                return;
            }
        }
        fail(link,
             "there is no " + pointee.name() + " at " + Plan::path_of(link.target) +
                 (offset == 0 ? ", which is a " + Plan::type_at(link.target).name() : " + " + std::to_string(offset)));
    }

    Plan* plan_;
    std::vector<std::uint8_t> is_given_;
};

void Plan::check() {
    list_unknown_objects();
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
