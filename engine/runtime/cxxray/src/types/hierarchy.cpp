// A class together with its bases: subobjects, inherited members, lookup by name, and casts.
#include "descriptors.hpp"

#include "../../ref.hpp"

namespace cxxray {
namespace detail {
namespace {

bool has_virtual_base(const Type& type, const Type& base) {
    return std::any_of(type.subobjects.begin(), type.subobjects.end(), [&](const Subobject& subobject) {
        return subobject.type == &base && subobject.base != nullptr && subobject.base->is_virtual;
    });
}

void add_subobject(Type& type, const Type& part, std::size_t parent, const Base* base) {
    const std::size_t index = type.subobjects.size();
    type.subobjects.push_back({&part, parent, base, part.name(), false});
    if (part.kind != Kind::record) {
        // It is a sequence or has an adapter, which stands in for its members.
        type.fields.push_back({part.name(), &part.internals.whole.front(), index});
        return;
    }
    for (const Base& next : part.bases) {
        if (!next.is_virtual || !has_virtual_base(type, *next.type)) {
            add_subobject(type, *next.type, index, &next);
        }
    }
    for (const Member& member : part.members) {
        if (member.static_address == nullptr) {
            type.fields.push_back({member.name, &member, index});
        }
    }
}

std::string chain_to(const Type& type, std::size_t index) {
    const Subobject& subobject = type.subobjects[index];
    const std::string name = subobject.type->name();
    return subobject.parent == 0 ? name : chain_to(type, subobject.parent) + "::" + name;
}

void qualify_names(Type& type) {
    std::map<const Type*, std::size_t> classes;
    for (const Subobject& subobject : type.subobjects) {
        ++classes[subobject.type];
    }
    for (std::size_t index = 1; index < type.subobjects.size(); ++index) {
        Subobject& subobject = type.subobjects[index];
        subobject.is_repeated = classes[subobject.type] > 1;
        subobject.name = subobject.is_repeated ? chain_to(type, index) : subobject.name;
    }
    std::map<std::string, std::size_t> names;
    for (const Field& field : type.fields) {
        ++names[field.name];
    }
    for (Field& field : type.fields) {
        if (field.subobject != 0 && names[field.name] > 1) {
            const std::string& qualifier = type.subobjects[field.subobject].name;
            field.name = field.member->name.empty() ? qualifier : qualifier + "::" + field.name;
        }
    }
}

/// The field that a member's annotation means by `name`.
std::optional<std::size_t> sibling_field(const Type& type, const Field& field, std::string_view name) {
    const std::string qualified = type.subobjects[field.subobject].name + "::" + std::string(name);
    return type.find_field(field.subobject == 0 ? name : qualified);
}

/// Whether `outer` is `inner` or is derived from it within the object.
bool contains_subobject(const Type& type, std::size_t outer, std::size_t inner) {
    for (; inner != outer; inner = type.subobjects[inner].parent) {
        const Subobject& subobject = type.subobjects[inner];
        if (subobject.base == nullptr) {
            return false;
        }
        if (subobject.base->is_virtual) {
            return has_virtual_base(*type.subobjects[outer].type, *subobject.type);
        }
    }
    return true;
}

/// Whether `name` is `full_name`, or that without some of its namespaces.
bool is_named(const std::string& full_name, const std::string& name) {
    const std::string squeezed = squeeze(full_name);
    const std::string suffix = "::" + name;
    return squeezed == name || (squeezed.size() > suffix.size() &&
                                squeezed.compare(squeezed.size() - suffix.size(), suffix.size(), suffix) == 0);
}

/// Whether `name` lists classes on the way to a subobject, as Trick's `Derived::Base` does. Namespaces may be left out.
bool is_way_to(const Type& type, std::size_t index, std::string_view name) {
    const std::string own = "::" + squeeze(type.subobjects[index].type->name());
    for (std::size_t start = 0; start != std::string::npos; start = own.find("::", start + 2)) {
        const std::string_view ending = std::string_view(own).substr(start);
        if (name == ending.substr(2)) {
            return true;
        }
        const bool ends_so = name.size() > ending.size() && name.substr(name.size() - ending.size()) == ending;
        for (std::size_t outer = index; ends_so && outer != 0;) {
            outer = type.subobjects[outer].parent;
            if (is_way_to(type, outer, name.substr(0, name.size() - ending.size()))) {
                return true;
            }
        }
    }
    return false;
}

/// Whether `name` is a subobject's class or its whole chain, where any class may go by a former name.
bool was_way_to(const Type& type, std::size_t index, std::string_view name) {
    const Subobject& subobject = type.subobjects[index];
    for (std::size_t start = 0; start < name.size(); start = std::min(name.find("::", start), name.size()) + 2) {
        const std::string_view last = name.substr(start);
        if ((last == subobject.type->name() || was_named(subobject.type->former_names, last)) &&
            (start == 0 || (subobject.parent != 0 && was_way_to(type, subobject.parent, name.substr(0, start - 2))))) {
            return true;
        }
    }
    return false;
}

/// C++'s lookup of a member within one subobject, where a derived class hides its bases' names.
std::optional<std::size_t> find_field_within(const Type& type, std::size_t scope, std::string_view name) {
    std::vector<std::size_t> candidates;
    for (std::size_t index = 0; index < type.fields.size(); ++index) {
        const Field& field = type.fields[index];
        if (field.member->name == name && contains_subobject(type, scope, field.subobject)) {
            candidates.push_back(index);
        }
    }
    for (const std::size_t candidate : candidates) {
        const auto is_hidden = [&](std::size_t other) {
            return contains_subobject(type, type.fields[candidate].subobject, type.fields[other].subobject);
        };
        if (std::all_of(candidates.begin(), candidates.end(), is_hidden)) {
            return candidate;
        }
    }
    return std::nullopt;
}

} // namespace

void flatten(Type& type) {
    type.subobjects.clear();
    type.fields.clear();
    add_subobject(type, type, 0, nullptr);
    if (type.subobjects.size() > 1) {
        qualify_names(type);
    }
}

void list_tagged_members(Type& type) {
    type.internals.tagged_members.clear();
    for (std::size_t index = 0; index < type.fields.size(); ++index) {
        const Member& member = *type.fields[index].member;
        const bool is_anonymous = !member.placement.selector.empty();
        const std::string_view tag = is_anonymous ? member.placement.selector : member.annotations.tag;
        const auto tag_field = tag.empty() ? std::nullopt : sibling_field(type, type.fields[index], tag);
        if (!tag_field) {
            continue;
        }
        if (is_anonymous) {
            type.internals.tagged_members.push_back({&member, *tag_field, index, std::nullopt});
        } else if (member.type->is_union) {
            std::size_t inner_field = 0;
            for (const Member& inner : member.type->members) {
                if (inner.static_address == nullptr) {
                    type.internals.tagged_members.push_back({&inner, *tag_field, index, inner_field++});
                }
            }
        }
    }
}

} // namespace detail

std::optional<std::size_t> Type::find_field(std::string_view name) const {
    for (std::size_t index = 0; index < fields.size(); ++index) {
        if (fields[index].name == name) {
            return index;
        }
    }
    const std::size_t separator = name.rfind("::");
    if (separator == std::string_view::npos) {
        return detail::find_field_within(*this, 0, name);
    }
    const auto scope = find_subobject(name.substr(0, separator));
    return scope ? detail::find_field_within(*this, *scope, name.substr(separator + 2)) : std::nullopt;
}

std::optional<std::size_t> Type::find_subobject(std::string_view name) const {
    const std::string wanted = detail::squeeze(name);
    std::vector<std::size_t> found;
    for (std::size_t index = 0; index < subobjects.size(); ++index) {
        if (detail::squeeze(subobjects[index].name) == wanted) {
            return index;
        }
        if (detail::is_named(subobjects[index].name, wanted) ||
            detail::is_named(detail::chain_to(*this, index), wanted)) {
            found.push_back(index);
        }
    }
    for (std::size_t index = found.empty() ? 1 : subobjects.size(); index < subobjects.size(); ++index) {
        if (detail::is_way_to(*this, index, wanted) || detail::was_way_to(*this, index, name)) {
            found.push_back(index);
        }
    }
    return found.size() == 1 ? std::optional(found.front()) : std::nullopt;
}

const Member* Type::find_static(std::string_view name) const {
    const Member* renamed = nullptr;
    for (const Subobject& subobject : subobjects) {
        for (const Member& member : subobject.type->members) {
            if (member.static_address != nullptr && member.name == name) {
                return &member;
            }
            renamed = member.static_address != nullptr && detail::was_named(member.annotations.former_names, name)
                          ? &member
                          : renamed;
        }
    }
    return renamed;
}

void* Type::subobject_address(void* object, std::size_t index) const {
    if (index == 0) {
        return object;
    }
    const Subobject& subobject = subobjects[index];
    return subobject.base->upcast(subobject_address(object, subobject.parent));
}

bool Type::is_a(const Type& base) const {
    const auto is_base = [&](const Subobject& subobject) { return subobject.type == &base; };
    return this == &base || std::any_of(subobjects.begin(), subobjects.end(), is_base);
}

void* cast(const Ref& complete, const Ref& from, const Type& to) {
    if (void* base = from.as(to)) {
        return base;
    }
    const Type& type = complete.type();
    const auto address_of = [&](std::size_t index) { return type.subobject_address(complete.address(), index); };
    const auto holds_source = [&](std::size_t outer) {
        for (std::size_t inner = 0; inner < type.subobjects.size(); ++inner) {
            if (*type.subobjects[inner].type == from.type() && address_of(inner) == from.address()) {
                return detail::contains_subobject(type, outer, inner);
            }
        }
        return false;
    };
    std::vector<std::size_t> downcasts;
    for (std::size_t index = 0; index < type.subobjects.size(); ++index) {
        if (*type.subobjects[index].type == to && holds_source(index)) {
            downcasts.push_back(index);
        }
    }
    return downcasts.size() == 1 ? address_of(downcasts.front()) : complete.as(to);
}

} // namespace cxxray
