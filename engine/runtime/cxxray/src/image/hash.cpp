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
    std::vector<const Type*> parts = type.alternatives;
    for (const Member& member : type.members) {
        parts.push_back(member.type);
    }
    return parts;
}

/// A type's name in a form that C and C++, and every standard library, agree on.
std::string signature(const Type& wrapped) {
    const Type& type = unwrap(wrapped);
    if (type.kind == Kind::integer || type.kind == Kind::floating) {
        const char* sign = type.is_signed ? "i" : "u";
        return (type.kind == Kind::floating ? "f" : sign) + std::to_string(type.size);
    }
    if (type.kind == Kind::array) {
        return "[" + std::to_string(type.length) + "]" + signature(*type.element);
    }
    if (type.kind == Kind::pointer) {
        constexpr std::array<const char*, 5> marks = {"*", "&", "unique*", "shared*", "weak*"};
        return marks[static_cast<std::size_t>(type.pointer_kind)] + signature(*type.element);
    }
    if (is_class(type) || !(is_composite(type) || is_link(type))) {
        return type.name();
    }
    std::string_view stem = type.internals.spelling.stem;
    stem = stem.substr(0, stem.find('<'));
    const bool is_wide_string = stem == "std::wstring" || stem == "std::u16string" || stem == "std::u32string";
    std::string text = std::string(is_wide_string ? "std::basic_string" : stem) + "(";
    for (const Type* part : library_parts(type)) {
        text += (text.back() == '(' ? "" : ",") + signature(*part);
    }
    return text + ")";
}

std::string describe_class(const Form& form, std::vector<const Type*>& held) {
    std::string text;
    for (std::size_t index = 1; index < form.subobjects.size(); ++index) {
        if (is_class(*form.type->subobjects[index].type)) {
            text += ";" + std::to_string(form.subobjects[index]);
        }
    }
    for (std::size_t index = 0; index < form.fields.size(); ++index) {
        const Member& member = *form.type->fields[index].member;
        if (is_restored(&member)) {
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
            const std::string details = is_class(held) ? describe_class(forms.of(held), pending) : describe_enum(held);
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
