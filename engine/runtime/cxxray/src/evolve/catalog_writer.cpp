// Describes types for a file's catalog.
#include "../text/scalar.hpp"
#include "catalog.hpp"

namespace cxxray::detail {
namespace {

std::string in_quotes(std::string_view text) {
    std::string quoted;
    append_quoted(quoted, text);
    return quoted;
}

std::string number_word(const Type& type) {
    if (type.kind == Kind::boolean) {
        return "bool";
    }
    if (type.kind == Kind::floating) {
        return is_long_double(type) ? "float128" : "float" + std::to_string(type.size * 8);
    }
    return (type.is_signed ? "int" : "uint") + std::to_string(type.size * 8);
}

std::string units_clause(const Member* member) {
    return units_of(member).empty() ? "" : " in " + in_quotes(units_of(member));
}

} // namespace

void CatalogWriter::add(const Allocation& object) {
    if (object.storage == Storage::external || object.storage == Storage::static_member) {
        entries_.push_back("object " + object.name + ": " + shape_of(*object.type) + units_clause(object.member));
    } else if (declared_.insert(object.type).second) {
        const std::string name = in_quotes(object.type->name());
        if (const std::string shape = shape_of(*object.type); spellings_.insert(name).second && shape != name) {
            entries_.push_back("type " + name + ": " + shape);
        }
    }
}

std::vector<std::string> CatalogWriter::finish() {
    // NOLINTNEXTLINE(modernize-loop-convert): the list grows as it is read.
    for (std::size_t index = 0; index < held_.size(); ++index) {
        entries_.push_back(definition_of(*held_[index]));
    }
    return std::move(entries_);
}

std::string CatalogWriter::shape_of(const Type& wrapped, const Member* member) {
    const Type& type = unwrap(wrapped);
    const bool overlaps = member != nullptr && member->placement.overlaps;
    const bool is_tagged = member != nullptr && !member->annotations.tag.empty() && wrapped == type;
    if (overlaps ? member->bit_width == 0 : type.internals.is_saved_as_bytes && !is_tagged) {
        return "bytes(" + std::to_string(type.size) + ", " + (type.is_union ? reference_to(type) : shape_of(type)) +
               ')';
    }
    switch (type.kind) {
    case Kind::enumeration: return type.enumerators.empty() ? number_word(type) : reference_to(type);
    case Kind::boolean:
    case Kind::integer:
    case Kind::floating: return number_word(type);
    case Kind::string: return "string";
    case Kind::iterator: return "iterator";
    case Kind::pointer: {
        const bool was_pointed_to = std::exchange(is_pointed_to_, true);
        const std::string target = shape_of(*type.element);
        is_pointed_to_ = was_pointed_to;
        return "pointer(" + target + ')';
    }
    case Kind::array: return "array(" + std::to_string(type.length) + ", " + shape_of(*type.element) + ')';
    case Kind::sequence: return "list(" + shape_of(*type.element) + ')';
    case Kind::set: return "set(" + shape_of(*type.element) + ')';
    case Kind::optional: return "optional(" + shape_of(*type.element) + ')';
    case Kind::map: return arguments_of("map", *type.element);
    case Kind::variant: return arguments_of("variant", type);
    case Kind::record:
        if (is_tuple(type) || type.internals.spelling.stem == "std::pair") {
            return arguments_of(is_tuple(type) ? "tuple" : "pair", type);
        }
        return reference_to(type);
    case Kind::adapted: {
        const Adaptation& adaptation = type.internals.adaptation;
        const std::string plain = shape_of(*adaptation.plain);
        return adaptation.tick_numerator == 0 ? plain
                                              : "ticks(" + std::to_string(adaptation.tick_numerator) + ", " +
                                                    std::to_string(adaptation.tick_denominator) + ", " + plain + ')';
    }
    case Kind::opaque:
    case Kind::atomic: break;
    }
    return "opaque";
}

std::string CatalogWriter::arguments_of(std::string word, const Type& record) {
    std::vector<const Type*> types = record.alternatives;
    for (const Member& member : record.members) {
        types.push_back(member.type);
    }
    word += '(';
    for (const Type* type : types) {
        word += (word.back() == '(' ? "" : ", ") + shape_of(*type);
    }
    return word + ')';
}

std::string CatalogWriter::reference_to(const Type& type) {
    if (!is_pointed_to_ && is_held_.insert(&type).second) {
        held_.push_back(&type);
    }
    // Classes in two anonymous namespaces may share a name.
    std::vector<const Type*>& namesakes = namesakes_[type.name()];
    const auto number =
        static_cast<std::size_t>(std::find(namesakes.begin(), namesakes.end(), &type) - namesakes.begin());
    namesakes.resize(std::max(namesakes.size(), number + 1), &type);
    return in_quotes(type.name() + std::string(number, '\''));
}

std::string CatalogWriter::definition_of(const Type& type) {
    std::string parts;
    for (const Enumerator& enumerator : type.enumerators) {
        parts.append(parts.empty() ? "" : "; ").append(enumerator.name).append(" = ");
        parts += type.is_signed ? std::to_string(enumerator.value)
                                : std::to_string(static_cast<std::uint64_t>(enumerator.value));
    }
    if (type.kind == Kind::enumeration) {
        return "enum " + reference_to(type) + ": " + number_word(type) + " {" + parts + '}';
    }
    for (const Field& field : type.fields) {
        const Member& member = *field.member;
        if (is_restored(&member)) {
            const std::string shape = shape_of(*member.type, &member);
            parts += (parts.empty() ? "" : "; ") + field.name + ": " +
                     (member.placement.selector.empty() ? shape : "maybe(" + shape + ')') + units_clause(&member);
            parts += field.subobject == 0 ? "" : " of " + in_quotes(member.owner->name());
        }
    }
    return (type.is_union ? "union " : "class ") + reference_to(type) + " {" + parts + '}';
}

} // namespace cxxray::detail
