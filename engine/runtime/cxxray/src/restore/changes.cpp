// Records what a checkpoint asks for, refusing at once whatever its types rule out.
#include "../text/scanner.hpp"
#include "../text/unicode.hpp"
#include "plan.hpp"

namespace cxxray {
namespace detail {
namespace {

template <class Predicate>
void wipe_children(Edit& edit, Predicate is_gone) {
    const auto is_to_gone = [&](const Assignment& assignment) { return is_gone(assignment.index); };
    edit.assignments.erase(std::remove_if(edit.assignments.begin(), edit.assignments.end(), is_to_gone),
                           edit.assignments.end());
    for (const auto& [index, child] : edit.children) {
        if (is_gone(index)) {
            wipe(*child);
        }
    }
}

std::uint32_t require_count(std::size_t count) {
    static_assert(max_elements < itself);
    if (count > max_elements) {
        throw Error("it holds at most " + std::to_string(max_elements));
    }
    return static_cast<std::uint32_t>(count);
}

/// `int64_t` is a `long` on one target and a `long long` on another.
bool is_same_integer(const Type& left, const Type& right) {
    return left.kind == Kind::integer && right.kind == Kind::integer && left.size == right.size &&
           left.is_signed == right.is_signed;
}

/// The bytes of a plain union as this program has them.
std::string carried_bytes(const Place& place, std::string bytes, Pairings& pairings) {
    Pairing* pairing = Plan::pairing_of(place);
    if (pairing != nullptr && !pairings.has_same_bytes(*pairing)) {
        throw MissingMember("it was saved as its bytes, and its members have changed since; use a migration");
    }
    // It may have gained a larger member.
    const bool was_whole = pairing != nullptr && pairing->whole->counts[0] == bytes.size();
    bytes.resize(was_whole ? std::max(bytes.size(), place.type().size) : bytes.size());
    return bytes;
}

bool has_address(Spot spot) {
    if (spot.index == itself) {
        return true;
    }
    const Type& parent = *spot.edit->type;
    return parent.kind == Kind::record ? parent.fields[spot.index].member->bit_width == 0
                                       : parent.internals.container.bits.get == nullptr;
}

std::optional<std::uint32_t> only_base(const Type& type, const Type& base) {
    for (std::size_t index = 0; index < type.subobjects.size(); ++index) {
        if (*type.subobjects[index].type == base && !type.subobjects[index].is_repeated) {
            return static_cast<std::uint32_t>(index);
        }
    }
    return std::nullopt;
}

/// A plain form lasts only while its value is rebuilt, so nothing can lead into it.
void require_lasting(Spot target, const Type& pointee) {
    const Type& own = Plan::stored_type_at(target);
    bool is_inside = own.kind == Kind::adapted && own != pointee && !may_alias(pointee);
    for (Edit* edit = target.index == itself ? nullptr : target.edit; edit != nullptr; edit = edit->parent) {
        is_inside = is_inside || Plan::stored_type_at({edit}).kind == Kind::adapted;
    }
    if (is_inside) {
        throw Error("nothing can point into a value that is saved through an adapter");
    }
}

void check_iterator_target(const Type& iterator, Spot target) {
    const Type& container = *target.edit->type;
    if (target.index == itself || container.internals.container.iterators == nullptr ||
        container.element != iterator.element ||
        container.internals.container.family != iterator.internals.container.family) {
        throw Error("this iterator cannot lead into a " + container.name());
    }
}

} // namespace

void require_type(bool is_right, const Place& place, const char* what) {
    if (!is_right) {
        throw Error(std::string(what) + " does not suit a value of type " + place.type().name());
    }
}

void require_suitable(const Place& place) {
    if (const Pairing* pairing = Plan::pairing_of(place); pairing != nullptr && !pairing->is_suitable) {
        throw MissingMember("the file has a " + pairing->whole->text + " here, which does not suit a value of type " +
                            pairing->stored->name() + "; use a migration");
    }
}

void require_within(const Place& place) {
    const Spot spot = Plan::spot_of(place);
    if (const Type& holder = *spot.edit->type; holder.kind == Kind::array && spot.index == holder.length) {
        throw Error(Plan::path_of({spot.edit}) + " will have " + std::to_string(holder.length) + " elements");
    }
}

void require_restorable(const Place& place) {
    if (!place.is_restorable()) {
        throw MissingMember("this member is constant, or its io rule forbids restoring it");
    }
    require_suitable(place);
    require_within(place);
}

NumberSlot slot_of(const Place& number) {
    const Member* member = number.member();
    return {&number.type(), member == nullptr ? 0 : member->bit_width,
            member == nullptr ? Annotations().units : member->annotations.units};
}

namespace {

void mark_pointed_into(const Spot& target) {
    for (Edit* edit = target.index == itself ? nullptr : target.edit; edit != nullptr; edit = edit->parent) {
        edit->is_pointed_into = true;
    }
}

} // namespace

void Plan::add_link(const Place& pointer, const Place* target, std::size_t offset) {
    require_type(is_link(pointer.type()), pointer, "an address");
    Link link;
    link.pointer = spot_of(pointer);
    link.type = &pointer.type();
    link.member = pointer.member();
    link.position = position_;
    // A part of a map's entry is pointed to through that entry's edit.
    const auto anchored = [&](Place place) {
        if (const std::uint8_t part = std::exchange(place.part_, 0); part != 0) {
            Place entry = place;
            entry.type_ = place.owner_->type->element;
            place.owner_ = &edit_of(entry);
            place.index_ = part - 1U;
        }
        return place;
    };
    if (target != nullptr && target->character_ != 0) {
        require_type(may_be_c_string(pointer.type(), pointer.member()), pointer, "a character of a string");
        link.target = as_child(spot_of(anchored(*target)));
        link.character = target->character_ - 1;
        require_lasting(link.target, descriptor<std::string>());
    } else if (target != nullptr) {
        const Type& pointee = unwrap(*pointer.type().element);
        Place place = anchored(*target);
        while (pointer.type().kind == Kind::pointer && stored_type_at(spot_of(place)).kind == Kind::array &&
               place.type() != pointee && pointee.kind != Kind::opaque && offset == 0) {
            place = child_of(place, 0);
        }
        link.target = as_child(spot_of(place));
        link.subobject = std::exchange(place.subobject_, 0);

        require_lasting(link.target, pointer.type().kind == Kind::iterator ? stored_type_at(link.target) : pointee);
        const Type& named =
            link.subobject == 0 ? stored_type_at(link.target) : *place.type().subobjects[link.subobject].type;
        const auto base = link.subobject == 0 ? only_base(named, pointee) : std::nullopt;
        if (!has_address(link.target)) {
            throw Error("nothing can point to a bit-field or into a vector<bool>");
        }
        if (pointer.type().kind == Kind::iterator) {
            check_iterator_target(pointer.type(), link.target);
        } else if (offset == 0 && base) {
            link.subobject = *base;
        } else if (offset != 0 || (named != pointee && !may_alias(pointee) && !is_same_integer(named, pointee))) {
            link.offset = static_cast<std::uint32_t>(std::min<std::size_t>(offset, UINT32_MAX));
        }
    }
    mark_pointed_into(link.target);
    assign(pointer, Assignment::Form::link, Scalar::of(links_.size()));
    links_.emplace_back(link);
}

} // namespace detail

const Dictionary& Changes::dictionary() const { return *plan_->dictionary_; }

bool Changes::is_lenient() const { return plan_->options_.lenient; }

void Changes::seek(std::size_t offset) {
    plan_->position_ = static_cast<std::uint32_t>(std::min(offset, plan_->text_.size()));
}

Error Changes::error(std::string cause, std::string path) const {
    return plan_->error(std::move(cause), std::move(path));
}

void Changes::warn(std::string cause, std::string path) {
    plan_->warnings_.push_back(error(std::move(cause), std::move(path)));
}

Place Changes::declare(const Type& type, std::string_view name) {
    return plan_->place_of(plan_->declare(&type, {}, name));
}

std::optional<Place> Changes::find(std::string_view name) {
    detail::Root* root = plan_->find_root(name);
    return root == nullptr ? std::nullopt : std::optional(plan_->place_of(*root));
}

std::optional<Place> Changes::member(const Place& record, std::string_view name) {
    const Type& type = record.type();
    if (const auto part =
            record.pairing_ == nullptr ? std::nullopt : detail::Pairings::find_part(*record.pairing_, name)) {
        return plan_->matched_child(record, *part);
    }
    detail::require_type(type.kind == Kind::record, record, "a member name");
    // What the catalog does not list was added by hand, or is an input that is never written.
    const auto present = record.pairing_ == nullptr ? std::nullopt : type.find_field(name);
    if (const auto index = present ? present : detail::find_undescribed_field(type, name)) {
        return plan_->child_of(record, *index);
    }
    if (const Member* member = type.find_static(name)) {
        return plan_->place_of(plan_->root_of(*member));
    }
    if (const auto index = type.find_subobject(name)) {
        Place base = record;
        base.subobject_ = static_cast<std::uint32_t>(*index);
        return base;
    }
    return std::nullopt;
}

Place Changes::element(const Place& container, std::size_t index) {
    const Type& type = container.type();
    if (type.kind == Kind::pointer) {
        return plan_->through_pointer(container, index);
    }
    if (type.kind == Kind::string) {
        detail::require_suitable(container);
        Place character = container;
        character.type_ = &detail::descriptor<char>();
        character.character_ = detail::require_count(index) + 1;
        character.is_restorable_ = false;
        character.pairing_ = nullptr;
        return character;
    }
    detail::require_suitable(container);
    const detail::Shape* shape = container.pairing_ == nullptr ? nullptr : container.pairing_->shape;
    if (shape != nullptr && !shape->has_elements() && index < shape->parts.size() && !shape->has_labels()) {
        if (const auto child = plan_->matched_child(container, index)) {
            return *child;
        }
        throw detail::MissingMember(type.name() + " has nothing that stands for the file's " +
                                    shape->parts[index].shape->text + "; use a migration");
    }
    // An array gives no size.
    if (shape != nullptr && shape->form == detail::Shape::Form::array && detail::is_container(type) &&
        !plan_->edit_of(container).shape) {
        resize(container, static_cast<std::size_t>(std::min<std::uint64_t>(shape->counts[0], SIZE_MAX)));
    }
    std::size_t count = detail::itself;
    if (type.kind == Kind::array) {
        // A pointer may lead one past the end.
        count = std::min(type.length + 1, count);
    } else if (type.kind == Kind::variant || detail::is_tuple(type)) {
        count = type.alternatives.size() + type.fields.size();
    } else {
        detail::require_type(detail::is_container(type), container, "an index");
    }
    if (index >= count) {
        throw Error("index " + std::to_string(index) + " is out of range for " + type.name());
    }
    Place child = plan_->child_of(container, index);
    child.pairing_ = shape != nullptr && shape->has_elements()
                         ? plan_->pairings().fates(*container.pairing_).front().pairing
                         : nullptr;
    return child;
}

Place Changes::path(std::string_view path) {
    const std::uint32_t position = plan_->position_;
    detail::Scanner scanner(path);
    scanner.take('&');
    try {
        const Place place =
            detail::read_steps(scanner, *this, plan_->place_of(detail::require_root(*plan_, scanner.name())), nullptr);
        if (!scanner.at_end()) {
            scanner.fail_expecting("the end of the path");
        }
        seek(position);
        return place;
    } catch (const Error&) {
        seek(position);
        throw;
    }
}

void Changes::resize(const Place& container, std::size_t size) {
    const Type& type = container.type();
    // An array that was a container is refused at the first element that it has no room for.
    if (type.kind == Kind::array && container.pairing_ != nullptr && container.pairing_->shape->has_elements() &&
        container.pairing_->shape->form != detail::Shape::Form::array) {
        return;
    }
    detail::require_suitable(container);
    detail::require_type(detail::is_container(type), container, "a size");
    detail::require_restorable(container);
    const std::size_t capacity = type.kind == Kind::optional ? 1 : type.internals.container.capacity;
    if (size > capacity) {
        throw Error("a " + type.name() + " holds at most " + std::to_string(capacity));
    }
    const std::uint32_t count = detail::require_count(size);
    detail::Edit& edit = plan_->edit_of(container);
    if (count > 0) {
        detail::check_nesting(detail::depth_of(edit) + 1, detail::levels_of(*type.element));
    }
    detail::wipe_children(edit, [&](std::uint32_t index) { return index >= count; });
    edit.shape = count;
    edit.kept = std::min(edit.kept, count);
    edit.position = plan_->position_;
    plan_->has_resized_ = true;
    if (detail::has_rows(type) || (!detail::is_composite(*type.element) &&
                                   (!plan_->is_packing_ || type.kind == Kind::set || detail::is_link(*type.element)))) {
        size *= type.kind == Kind::map ? 2 : 1;
        // The rest of the text bounds this, so that a false size reserves little.
        const std::size_t shortest_statement = plan_->is_packing_ ? 1 : 8;
        edit.assignments.reserve(std::min(size, plan_->unreserved_bytes_ / shortest_statement));
        plan_->unreserved_bytes_ -= std::min(size * shortest_statement, plan_->unreserved_bytes_);
    }
}

void Changes::select(const Place& variant, std::size_t index) {
    detail::require_restorable(variant);
    detail::require_type(variant.type().kind == Kind::variant, variant, "an alternative");
    if (variant.pairing_ != nullptr && index < variant.pairing_->shape->parts.size()) {
        index = element(variant, index).index_;
    }
    if (index >= variant.type().alternatives.size()) {
        throw Error("a " + variant.type().name() + " has no alternative " + std::to_string(index));
    }
    detail::Edit& edit = plan_->edit_of(variant);
    detail::check_nesting(detail::depth_of(edit) + 1, detail::levels_of(*variant.type().alternatives[index]));
    detail::wipe_children(edit, [&](std::uint32_t other) { return other != index; });
    edit.shape = static_cast<std::uint32_t>(index);
    edit.position = plan_->position_;
}

void Changes::clear(const Place& place) {
    detail::require_type(detail::is_composite(place.type()), place, "a list");
    detail::require_restorable(place);
    detail::Edit& edit = plan_->edit_of(place);
    detail::wipe(edit);
    edit.clearing = detail::Clearing::whole;
}

void Changes::clear_all() { plan_->clear_all(detail::Clearing::whole); }

void Changes::clear_as_trick() { plan_->clear_all(detail::Clearing::as_trick); }

void Changes::set_number(const Place& place, std::string_view text, std::string_view units) {
    detail::require_suitable(place);
    detail::require_type(detail::is_number(place.type()), place, "a number");
    const detail::NumberSlot slot = detail::slot_of(place);
    const detail::Pairing* pairing = units.empty() ? place.pairing_ : nullptr;
    if (pairing != nullptr && (!pairing->is_verbatim || pairing->shape->form != detail::Shape::Form::number)) {
        plan_->assign(place, detail::Assignment::Form::number, detail::convert_number(*pairing, text, slot));
        return;
    }
    const detail::ParsedNumber parsed =
        detail::parse_number(detail::find_undescribed_enumerator(place.type(), text), units, slot);
    plan_->assign(place, detail::Assignment::Form::number, parsed.value);
    if (parsed.was_truncated) {
        warn("the fraction of " + detail::excerpt(text) + " was dropped",
             detail::Plan::path_of(detail::Plan::spot_of(place)));
    }
}

void Changes::set_string(const Place& place, std::string value) {
    detail::require_suitable(place);
    const Type& type = place.type();
    if ((type.kind == Kind::array && type.element->kind == Kind::integer) || detail::is_wide_string(type)) {
        const std::u32string units = detail::code_units(value, type.element->size);
        if (type.kind != Kind::array) {
            resize(place, units.size());
        } else if (units.size() > type.length) {
            throw Error("a string of " + std::to_string(value.size()) + " bytes does not fit in " + type.name());
        } else {
            clear(place);
        }
        for (std::size_t index = 0; index < units.size(); ++index) {
            plan_->assign(plan_->child_of(place, index), detail::Assignment::Form::number,
                          detail::from_wide(*type.element, units[index]));
        }
        return;
    }
    detail::require_type(type.kind == Kind::string || detail::may_be_c_string(type, place.member()), place, "a string");
    if (type.kind == Kind::pointer && value.find('\0') != std::string::npos) {
        throw Error("a C string cannot hold a zero byte; use a std::string");
    }
    plan_->assign(place, detail::Assignment::Form::string, detail::Scalar::of(plan_->strings_.size()));
    plan_->strings_.emplace_back(std::move(value));
}

void Changes::set_bytes(const Place& place, std::string bytes) {
    if (place.type().kind == Kind::string || place.type().kind == Kind::pointer) {
        set_string(place, std::move(bytes));
        return;
    }
    const Member* member = place.member();
    const bool overlaps = member != nullptr && member->placement.overlaps && member->bit_width == 0;
    detail::require_type(overlaps || place.type().internals.is_saved_as_bytes, place, "bytes(...)");
    bytes = detail::carried_bytes(place, std::move(bytes), plan_->pairings());
    if (bytes.size() != place.type().size) {
        throw Error(place.type().name() + " has " + std::to_string(place.type().size) + " bytes, not " +
                    std::to_string(bytes.size()));
    }
    plan_->assign(place, detail::Assignment::Form::bytes, detail::Scalar::of(plan_->strings_.size()));
    plan_->strings_.emplace_back(std::move(bytes));
}

void Changes::set_null(const Place& pointer) {
    detail::require_type(pointer.type().pointer_kind != PointerKind::reference, pointer, "NULL");
    plan_->add_link(pointer, nullptr, 0);
}

void Changes::set_pointer(const Place& pointer, const Place& target, std::size_t offset) {
    plan_->add_link(pointer, &target, offset);
}

} // namespace cxxray
