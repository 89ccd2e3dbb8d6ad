#include "pairing.hpp"

#include "../text/scanner.hpp"
#include "migrations.hpp"

namespace cxxray::detail {
namespace {

const Shape& without_wrappers(const Shape& shape, const Shape** ticks = nullptr) {
    if (shape.form == Shape::Form::ticks && ticks != nullptr) {
        *ticks = &shape;
    }
    const bool is_wrapper =
        shape.form == Shape::Form::maybe || shape.form == Shape::Form::bytes || shape.form == Shape::Form::ticks;
    return is_wrapper ? without_wrappers(shape.inner(), ticks) : shape;
}

bool is_or_was(const Type& type, std::string_view name) {
    return type.name() == name || was_named(type.former_names, name);
}

bool suits(const Shape& shape, const Type& type) {
    if (shape.is_number()) {
        return is_number(type);
    }
    if (shape.has_labels()) {
        return has_named_members(type);
    }
    if (shape.has_elements()) {
        return type.kind == Kind::array || is_container(type);
    }
    if (shape.form == Shape::Form::string || shape.form == Shape::Form::pointer ||
        shape.form == Shape::Form::iterator) {
        // A `char *` may be written as a string, which the value itself tells.
        return is_link(type) || type.kind == Kind::string || (type.kind == Kind::array && is_char(*type.element));
    }
    return shape.form == Shape::Form::variant ? type.kind == Kind::variant
                                              : shape.form == Shape::Form::tuple && is_tuple(type);
}

bool has_same_bits(const Shape& shape, const Type& type) {
    const Type* old = shape.number;
    if (old == nullptr || !is_number(type) || old->size != type.size) {
        return false;
    }
    if (old->kind != Kind::integer || type.kind == Kind::floating || type.kind == Kind::boolean) {
        return *old == type;
    }
    return old->is_signed == type.is_signed || is_char(type);
}

/// The name that an old part has now, among `count` that have names and former names. A former name
/// counts unless the file has the new one too, and so is later than the change.
template <class NameOf, class FormerOf>
std::string_view present_name(const Shape& shape, const Part& part, std::size_t count, NameOf name_of,
                              FormerOf former_of) {
    for (std::size_t index = 0; index < count; ++index) {
        const auto is_it = [&](const Part& other) { return other.bare_name() == name_of(index); };
        if (was_named(former_of(index), part.bare_name()) &&
            std::none_of(shape.parts.begin(), shape.parts.end(), is_it)) {
            return name_of(index);
        }
    }
    return part.bare_name();
}

void match_enumerators(Pairing& pairing) {
    const std::vector<Enumerator>& now = pairing.type->enumerators;
    const std::vector<Part>& parts = pairing.shape->parts;
    std::unordered_map<std::string_view, std::uint32_t> indices;
    bool has_former = false;
    for (const Enumerator& enumerator : now) {
        indices.emplace(enumerator.name, static_cast<std::uint32_t>(indices.size()));
        has_former = has_former || !enumerator.former_names.empty();
    }
    for (const Part& part : parts) {
        const auto found = indices.find(present_name(
            *pairing.shape, part, has_former ? now.size() : 0, [&](std::size_t index) { return now[index].name; },
            [&](std::size_t index) { return now[index].former_names; }));
        pairing.fates.push_back({found == indices.end() ? unmatched : found->second});
        pairing.is_verbatim =
            pairing.is_verbatim && (now.empty() || (found != indices.end() && now[found->second].value == part.value));
    }
    pairing.is_expanded = true;
}

/// How well an old alternative and a new one agree: 2 if they are the same, 1 if the one may have become the other.
int likeness(const Shape& wrapped, const Type& stored) {
    const Shape& shape = without_wrappers(wrapped);
    const Type& type = plain_of(stored);
    if (!shape.name.empty()) {
        return is_or_was(type, shape.name) ? 2 : 0;
    }
    if (shape.text == CatalogWriter().shape_of(type)) {
        return wrapped.text == CatalogWriter().shape_of(stored) ? 2 : 1;
    }
    if (shape.form == Shape::Form::number) {
        return shape.number != nullptr && shape.number->kind == type.kind ? 1 : 0;
    }
    if (shape.form == Shape::Form::string ||
        (!suits(shape, type) || (shape.form == Shape::Form::pointer && !is_link(type)))) {
        return 0;
    }
    if (type.element != nullptr) {
        return shape.parts.empty() ? 0 : likeness(shape.inner(), *type.element);
    }
    int least = shape.parts.size() == type.members.size() + type.alternatives.size() ? 2 : 0;
    for (std::size_t index = 0; least > 0 && index < type.members.size(); ++index) {
        least = std::min(least, likeness(*shape.parts[index].shape, *type.members[index].type));
    }
    return std::min(least, type.kind == Kind::variant ? 1 : 2);
}

/// Gives each part that has no match yet the first free candidate that fits, or with `must_be_alone` the only one.
template <class Fits>
void match_rest(std::vector<Fate>& fates, std::vector<bool>& is_used, bool must_be_alone, Fits fits) {
    for (std::size_t part = 0; part < fates.size(); ++part) {
        std::vector<std::size_t> candidates;
        for (std::size_t index = 0;
             fates[part].index == unmatched && index < is_used.size() && (must_be_alone || candidates.empty());
             ++index) {
            if (!is_used[index] && fits(part, index)) {
                candidates.push_back(index);
            }
        }
        bool has_rival = false;
        for (std::size_t other = 0; must_be_alone && candidates.size() == 1 && other < fates.size(); ++other) {
            has_rival =
                has_rival || (other != part && fates[other].index == unmatched && fits(other, candidates.front()));
        }
        if (candidates.size() == 1 && !has_rival) {
            fates[part].index = static_cast<std::uint32_t>(candidates.front());
            is_used[candidates.front()] = true;
        }
    }
}

std::string_view own_name(const Field& field) {
    return field.member->name.empty() ? std::string_view(field.name) : field.member->name;
}

} // namespace

Pairing& Pairings::of(const Shape& shape, const Type& wrapped, UnitChange units) {
    const auto [entry, is_new] = known_.try_emplace({&shape, &wrapped, units.then, units.now, units.is_inherited});
    Pairing& pairing = entry->second;
    if (!is_new) {
        return pairing;
    }
    const Shape& inner = without_wrappers(shape, &pairing.ticks);
    const bool has_ticks = pairing.ticks != nullptr;
    const Type& type = plain_of(wrapped);
    pairing.whole = &shape;
    pairing.shape = &inner;
    pairing.stored = &unwrap(wrapped);
    pairing.type = &type;
    const bool is_quantity = type.kind != Kind::boolean && type.kind != Kind::enumeration;
    pairing.units = is_quantity ? units : UnitChange();
    pairing.is_suitable = suits(inner, type);
    const Adaptation& adaptation = pairing.stored->internals.adaptation;
    if (pairing.ticks != nullptr &&
        (adaptation.tick_numerator == 0 ||
         pairing.ticks->counts == std::array{adaptation.tick_numerator, adaptation.tick_denominator})) {
        // A bare count has no tick to be converted to.
        pairing.is_suitable = pairing.is_suitable && adaptation.tick_numerator != 0;
        pairing.ticks = nullptr;
    }
    if (adaptation.tick_numerator != 0) {
        pairing.is_suitable = pairing.is_suitable && has_ticks;
        pairing.units = {};
    }
    pairing.is_verbatim = inner.form == Shape::Form::string ? type.kind == Kind::string
                                                            : has_same_bits(inner, type) && !pairing.units.converts() &&
                                                                  pairing.ticks == nullptr && pairing.is_suitable;
    if (inner.form == Shape::Form::enumeration) {
        match_enumerators(pairing);
    }
    if (inner.form == Shape::Form::pointer && type.kind == Kind::pointer) {
        const std::string& target = inner.inner().name;
        pairing.may_retarget = target.empty() || target.back() == '>' || units.converts();
    }
    return pairing;
}

void Pairings::expand(Pairing& pairing) {
    const Shape& shape = *pairing.shape;
    const Type& type = *pairing.type;
    pairing.is_expanded = true;
    pairing.fates.resize(shape.parts.size());
    if (!pairing.is_suitable) {
        return;
    }
    if (shape.has_elements()) {
        Pairing& element = of(shape.inner(), *type.element, pairing.units);
        pairing.fates.front() = {0, &element};
    } else if (shape.has_labels()) {
        match_members(pairing);
    } else if (shape.form == Shape::Form::variant) {
        match_alternatives(pairing);
    }
    for (std::uint32_t index = 0;
         shape.form == Shape::Form::tuple && index < std::min(shape.parts.size(), type.fields.size()); ++index) {
        // The integers beside the values of a matrix are its dimensions.
        const Type& part = *type.fields[index].member->type;
        const bool is_dimension = pairing.stored->kind == Kind::adapted && part.kind == Kind::integer;
        pairing.fates[index] = {
            index, &of(*shape.parts[index].shape, part,
                       is_dimension ? UnitChange() : UnitChange{pairing.units.then, pairing.units.now, true})};
    }
}

namespace {

UnitChange change_of_units(const Pairing& record, const Part& part, std::size_t field) {
    const Member& member = *record.type->fields[field].member;
    // A map's units are those of its values.
    if (record.type->internals.spelling.stem == "std::pair" && record.type->members.front().is_const) {
        return field == 0 ? UnitChange() : record.units;
    }
    const std::string_view then = part.units;
    const std::string_view now = units_of(&member);
    return member.annotations.units == "--"
               ? UnitChange()
               : UnitChange{then.empty() ? record.units.then : then, now.empty() ? record.units.now : now,
                            then.empty() && now.empty()};
}

} // namespace

void Pairings::match_members(Pairing& record) {
    const std::vector<Part>& parts = record.shape->parts;
    const std::vector<Field>& fields = record.type->fields;
    std::vector<std::string_view> names;
    names.reserve(parts.size());
    for (const Part& part : parts) {
        names.push_back(present_name(
            *record.shape, part, fields.size(), [&](std::size_t index) { return own_name(fields[index]); },
            [&](std::size_t index) { return fields[index].member->annotations.former_names; }));
    }
    const auto has_name = [&](std::size_t part, std::size_t index) { return own_name(fields[index]) == names[part]; };
    const auto has_owner = [&](std::size_t part, std::size_t index) {
        return has_name(part, index) &&
               (parts[part].owner.empty() ? fields[index].subobject == 0
                                          : is_or_was(*fields[index].member->owner, parts[part].owner));
    };
    std::vector<bool> is_used(fields.size());
    match_rest(record.fates, is_used, false, [&](std::size_t part, std::size_t index) {
        return fields[index].name == parts[part].name && has_owner(part, index);
    });
    match_rest(record.fates, is_used, false, has_owner);
    match_rest(record.fates, is_used, true, has_name);
    // A base that is a standard container goes by the name of its type.
    match_rest(record.fates, is_used, true, [&](std::size_t part, std::size_t index) {
        return starts_with(names[part], "std::") && starts_with(fields[index].name, "std::");
    });
    for (std::size_t part = 0; part < parts.size(); ++part) {
        if (Fate& fate = record.fates[part]; fate.index != unmatched) {
            const Member& member = *fields[fate.index].member;
            fate.pairing = &of(*parts[part].shape, *member.type, change_of_units(record, parts[part], fate.index));
            const Kind kind = fate.pairing->type->kind;
            fate.is_plain_number = fate.pairing->is_verbatim && parts[part].shape->form == Shape::Form::number &&
                                   (kind == Kind::integer || kind == Kind::floating) && member.bit_width == 0 &&
                                   member.annotations.io.restore && !record.type->is_union &&
                                   member.placement.locate == nullptr;
        }
    }
    note_migrations(record);
}

void Pairings::match_alternatives(Pairing& variant) {
    const std::vector<Part>& parts = variant.shape->parts;
    const std::vector<const Type*>& types = variant.type->alternatives;
    std::vector<bool> is_used(types.size());
    const auto is_like = [&](int least) {
        return [&, least](std::size_t part, std::size_t index) {
            return likeness(*parts[part].shape, *types[index]) >= least;
        };
    };
    match_rest(variant.fates, is_used, false, [&](std::size_t part, std::size_t index) {
        return parts[part].shape->text == CatalogWriter().shape_of(*types[index]);
    });
    match_rest(variant.fates, is_used, true, is_like(2));
    match_rest(variant.fates, is_used, true, is_like(1));
    for (std::size_t part = 0; part < parts.size(); ++part) {
        if (Fate& fate = variant.fates[part]; fate.index != unmatched) {
            fate.pairing = &of(*parts[part].shape, *types[fate.index], variant.units);
        }
    }
}

std::optional<std::size_t> Pairings::find_part(Pairing& record, std::string_view name) {
    const std::vector<Part>& parts = record.shape->parts;
    for (std::size_t left = record.shape->has_labels() ? parts.size() : 0; left > 0; --left) {
        const std::size_t index = record.next_part;
        record.next_part = index + 1 == parts.size() ? 0 : index + 1;
        if (parts[index].name == name) {
            return index;
        }
    }
    return std::nullopt;
}

bool Pairings::has_same_bytes(Pairing& pairing) {
    const Shape& shape = *pairing.shape;
    const Type& type = *pairing.type;
    if (!pairing.is_suitable || !is_composite(type)) {
        return pairing.is_verbatim;
    }
    // The members of an anonymous struct share an alternative, and then their order matters.
    std::set<std::size_t> alternatives;
    for (const Field& field : type.fields) {
        alternatives.insert(field.member->placement.alternative);
    }
    const bool may_reorder = type.is_union && alternatives.size() == type.fields.size();
    std::uint32_t index = 0;
    const auto is_same = [&](const Fate& fate) {
        return fate.pairing != nullptr && (fate.index == index++ || may_reorder) && has_same_bytes(*fate.pairing);
    };
    return std::all_of(fates(pairing).begin(), fates(pairing).end(), is_same) &&
           (shape.form != Shape::Form::array || shape.counts[0] == type.length);
}

std::optional<std::size_t> find_undescribed_field(const Type& record, std::string_view name) {
    const std::optional<std::size_t> present = record.find_field(name);
    const std::size_t separator = name.rfind("::");
    const bool is_qualified = separator != std::string_view::npos;
    const auto scope = is_qualified && !present ? record.find_subobject(name.substr(0, separator)) : std::nullopt;
    for (std::size_t index = 0; index < record.fields.size() && (!is_qualified || scope); ++index) {
        const Field& field = record.fields[index];
        if (was_named(field.member->annotations.former_names, name.substr(is_qualified ? separator + 2 : 0)) &&
            (!scope || field.subobject == *scope)) {
            if (present) {
                throw Error(excerpt(name) + " is a member and a former name of " + field.name +
                            ", and the file does not say which it means; write " + field.name + " or " +
                            static_name(*record.fields[*present].member));
            }
            return index;
        }
    }
    return present;
}

std::string_view find_undescribed_enumerator(const Type& type, std::string_view text) {
    for (const Enumerator& renamed : type.enumerators) {
        if (!was_named(renamed.former_names, text)) {
            continue;
        }
        if (std::any_of(type.enumerators.begin(), type.enumerators.end(),
                        [&](const Enumerator& it) { return it.name == text; })) {
            throw Error(excerpt(text) + " is an enumerator and a former name of " + std::string(renamed.name) +
                        ", and the file does not say which it means; write " + std::string(renamed.name) + " or " +
                        type.name() + "::" + std::string(text));
        }
        return renamed.name;
    }
    return text;
}

} // namespace cxxray::detail
