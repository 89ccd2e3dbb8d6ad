// The hashes that tell whether an image and a program agree on their layouts.
#include "form.hpp"

namespace cxxray::detail::image {
namespace {

/// FNV-1a, in 64 bits.
std::uint64_t fnv(std::string_view bytes) {
    std::uint64_t hash = 0xcbf29ce484222325;
    for (const char byte : bytes) {
        hash = (hash ^ static_cast<unsigned char>(byte)) * 0x100000001b3;
    }
    return hash;
}

/// The types of what a container, pair, tuple or variant holds.
std::vector<const Type*> library_parts(const Type& type) {
    if (type.element != nullptr) {
        return {type.element};
    }
    if (type.kind == Kind::adapted) {
        return {type.internals.adaptation.plain};
    }
    std::vector<const Type*> parts = type.alternatives;
    for (const Member& member : type.members) {
        parts.push_back(member.type);
    }
    return parts;
}

const char* mark_of(PointerKind kind) {
    switch (kind) {
    case PointerKind::raw: break;
    case PointerKind::reference: return "&";
    case PointerKind::unique: return "unique*";
    case PointerKind::shared: return "shared*";
    case PointerKind::weak: return "weak*";
    }
    return "*";
}

/// A type's name in a form that C and C++, and every standard library, agree on.
std::string signature(const Type& wrapped) {
    const Type& type = unwrap(wrapped);
    switch (type.kind) {
    case Kind::integer: return (type.is_signed ? "i" : "u") + std::to_string(type.size);
    case Kind::floating: return "f" + std::to_string(type.size);
    case Kind::array: return "[" + std::to_string(type.length) + "]" + signature(*type.element);
    case Kind::pointer: return mark_of(type.pointer_kind) + signature(*type.element);
    case Kind::adapted: return "as(" + signature(*type.internals.adaptation.plain) + ")";
    case Kind::opaque:
    case Kind::boolean:
    case Kind::enumeration:
    case Kind::string:
    case Kind::atomic: return type.name();
    case Kind::iterator:
    case Kind::sequence:
    case Kind::set:
    case Kind::map:
    case Kind::optional:
    case Kind::variant:
    case Kind::record: break;
    }
    if (is_class(type)) {
        return type.name();
    }
    std::string_view stem = type.internals.spelling.stem;
    stem = stem.substr(0, stem.find('<'));
    std::string text = std::string(is_wide_string(type) ? "std::basic_string" : stem) + "(";
    for (const Type* part : library_parts(type)) {
        text += (text.back() == '(' ? "" : ",") + signature(*part);
    }
    return text + ")";
}

std::string describe_class(Forms& forms, const Type& type, std::vector<const Type*>& held) {
    const Form& form = forms.of(type);
    std::string text;
    for (std::size_t index = 1; index < form.subobjects.size(); ++index) {
        if (is_class(*form.type->subobjects[index].type)) {
            text += ";" + std::to_string(form.subobjects[index]);
        }
    }
    for (std::size_t index = 0; index < form.fields.size(); ++index) {
        const Member& member = *form.type->fields[index].member;
        if (forms.stores(member)) {
            const std::uint64_t bit_offset =
                (std::uint64_t{form.fields[index].offset} * 8) + form.fields[index].first_bit;
            text += ";" + member.name + " " + signature(*member.type) + " " + std::to_string(bit_offset) + " " +
                    std::to_string(member.bit_width);
            held.push_back(member.type);
        }
    }
    return text;
}

std::string describe_enum(const Type& type) {
    std::string text;
    for (const Enumerator& enumerator : type.enumerators) {
        text.append(";").append(enumerator.name).append(" ").append(std::to_string(enumerator.value));
    }
    return text;
}

} // namespace

void LayoutTable::add(Forms& forms, const Type& type) {
    for (std::vector<const Type*> pending{&type}; !pending.empty();) {
        const Type& held = *pending.back();
        pending.pop_back();
        if (!seen_.insert(&held).second || is_link(held)) {
            continue;
        }
        if (is_class(held) || held.kind == Kind::enumeration) {
            const std::string details = is_class(held) ? describe_class(forms, held, pending) : describe_enum(held);
            const std::uint64_t hash = fnv(held.name() + " " + std::to_string(held.size) + details);
            entries[held.name()] = {0, static_cast<std::uint32_t>(held.size), hash};
        } else {
            const std::vector<const Type*> parts = library_parts(held);
            pending.insert(pending.end(), parts.begin(), parts.end());
        }
    }
}

std::uint64_t LayoutTable::hash() const {
    std::string hashes;
    for (const auto& [name, entry] : entries) {
        hashes.append(reinterpret_cast<const char*>(&entry.hash), sizeof entry.hash);
    }
    return fnv(hashes);
}

} // namespace cxxray::detail::image
