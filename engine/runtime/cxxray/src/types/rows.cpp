// Fills in descriptors from the rows of an export's tables.
#include "../../registration.hpp"

#include "descriptors.hpp"

namespace cxxray::registration {
namespace {

Type& open(Recipe* type) { return const_cast<Type&>(detail::describe(*type)); }

void set_type(Member& member, Recipe& type) {
    member.type = &detail::describe(type);
    member.is_const = type.is_const;
}

void fill(Member& member, const MemberRow& row) {
    member.name = row.name;
    member.access = row.access;
    member.offset = row.place.offset;
    if (row.place.type != nullptr) {
        set_type(member, *row.place.type);
    }
    if (row.notes != nullptr) {
        member.annotations = row.notes->annotations;
        member.placement = row.notes->placement;
    }
}

void fill(Type& type, const Facts& known) {
    type.kind = Kind::record;
    type.size = known.size;
    type.alignment = known.alignment;
    type.is_union = known.is_union;
    type.is_abstract = known.is_abstract;
    type.is_polymorphic = known.is_polymorphic;
    type.internals.is_trivially_copyable = known.is_trivially_copyable;
    type.internals.lifecycle = known.lifecycle;
    type.internals.class_operations = known.operations;
    if (known.operations.most_derived != nullptr) {
        type.internals.class_operations.wrapped_name = known.type->identity->name();
    }
}

void fill(Type& type, const RecordRow& row) {
    fill(type, *row.facts);
    type.description = row.description;
    type.former_names = row.former_names;
    detail::Internals& internals = type.internals;
    internals.spelling.stem = row.name;
    internals.is_saved_as_bytes = row.is_saved_as_bytes;
    internals.has_omitted_state = row.cover == Cover::omits_state;
    internals.lists_every_member = row.cover == Cover::every_member || row.cover == Cover::outdated;
    internals.outdated_part = row.cover == Cover::outdated ? &type : nullptr;
    for (const BaseRow& base : row.bases) {
        type.bases.push_back({&detail::describe(*base.type), base.access, base.is_virtual, base.upcast});
    }
    type.members.reserve(row.members.count);
    for (const MemberRow& member : row.members) {
        fill(type.members.emplace_back(), member);
        type.members.back().owner = &type;
    }
    for (const MethodRow& method : row.methods) {
        type.methods.push_back({method.name, method.signature, method.access, method.is_static, method.is_virtual});
    }
    if (row.amend != nullptr) {
        Amendment amendment(type);
        row.amend(amendment);
    }
}

void fill(Type& type, const EnumRow& row) {
    const Type& underlying = detail::describe(*row.underlying);
    type.kind = Kind::enumeration;
    type.size = underlying.size;
    type.alignment = underlying.alignment;
    type.is_signed = underlying.is_signed;
    type.description = row.description;
    type.former_names = row.former_names;
    for (const EnumeratorRow& enumerator : row.enumerators) {
        type.enumerators.push_back({enumerator.name, enumerator.value, enumerator.former_names});
    }
    type.internals = underlying.internals;
    type.internals.spelling.stem = row.name;
}

} // namespace

void add(Rows<RecordRow> records) {
    for (const RecordRow& row : records) {
        Type& type = open(row.facts->type);
        if (type.kind == Kind::opaque) {
            detail::add_name(row.name, type);
            fill(type, row);
        }
        if (*row.full_name != '\0') {
            detail::add_name(row.full_name, type);
        }
    }
}

void add(Rows<EnumRow> enums) {
    for (const EnumRow& row : enums) {
        if (Type& type = open(row.type); type.kind == Kind::opaque) {
            detail::add_name(row.name, type);
            fill(type, row);
        }
    }
}

void add(Rows<AliasRow> aliases) {
    for (const AliasRow& row : aliases) {
        detail::add_name(row.name, detail::describe(*row.type));
    }
}

void variable(const MemberRow& row, void* address, bool is_state) {
    Member& member = detail::add_variable();
    fill(member, row);
    member.static_address = address;
    member.placement.is_state = is_state;
}

Member& Amendment::typed(std::size_t index, Recipe& type) {
    set_type(type_->members[index], type);
    return type_->members[index];
}

void* Amendment::keep(const void* value, std::size_t size) {
    static auto* const constants = new std::deque<std::max_align_t>;
    return std::memcpy(&constants->emplace_back(), value, size);
}

void Amendment::field(std::size_t index, Place place) { typed(index, *place.type).offset = place.offset; }

void Amendment::unsaved(detail::Unsaved unsaved, bool (*is_vacant)(const void*), std::size_t offset) {
    unsaved.is_vacant = is_vacant;
    unsaved.offset = offset;
    type_->internals.unsaved.push_back(unsaved);
}

} // namespace cxxray::registration
