// Type names and C declarators.
#include "../text/scanner.hpp"
#include "descriptors.hpp"

#include <cstdint>

namespace cxxray {
namespace detail {
namespace {

Dictionary* exported_dictionary = nullptr;

/// Passes over the words that may surround a type, and returns whether `const` was one.
bool skip_qualifiers(Scanner& scanner) {
    for (bool is_const = false;;) {
        if (scanner.take_word("const")) {
            is_const = true;
        } else if (!scanner.take_word("volatile")) {
            return is_const;
        }
    }
}

/// The usual spelling of a type such as `long unsigned int`, or nothing if none comes next.
std::string read_built_in(Scanner& scanner) {
    constexpr std::array<std::string_view, 8> words = {"signed", "unsigned", "short",  "long",
                                                       "int",    "char",     "double", "__int128"};
    std::vector<std::size_t> found;
    for (std::size_t index = 0; index < words.size() && found.size() <= words.size();) {
        if (scanner.take_word(words[index])) {
            found.push_back(std::exchange(index, 0));
        } else {
            ++index;
        }
    }
    std::sort(found.begin(), found.end());
    std::string name;
    for (const std::size_t index : found) {
        name.append(name.empty() ? "" : " ").append(words[index]);
    }
    if (starts_with(name, "signed") && name != "signed char") {
        name = name == "signed" ? "int" : name.substr(words.front().size() + 1);
    }
    for (const std::string_view ending : {"short int", "long int"}) {
        if (name.size() >= ending.size() && name.substr(name.size() - ending.size()) == ending) {
            name.resize(name.size() - std::string_view(" int").size());
        }
    }
    return name == "unsigned" ? "unsigned int" : name;
}

/// A star, or an array's length.
using DeclaratorPart = std::optional<std::size_t>;

/// Appends the parts from the name outwards.
void read_declarator_parts(Scanner& scanner, std::string& name, std::vector<DeclaratorPart>& parts, std::size_t depth) {
    std::size_t stars = 0;
    for (; scanner.take('*'); skip_qualifiers(scanner)) {
        ++stars;
    }
    if (scanner.take('(')) {
        if (depth == max_declarator_parts) {
            throw Error("a declaration may have at most " + std::to_string(max_declarator_parts) + " parentheses");
        }
        read_declarator_parts(scanner, name, parts, depth + 1);
        scanner.expect(')');
    } else if (scanner.at_name()) {
        name = scanner.name();
    }
    while (parts.size() <= max_declarator_parts && scanner.take('[')) {
        parts.emplace_back(scanner.count());
        scanner.expect(']');
    }
    if (parts.size() + stars > max_declarator_parts) {
        throw Error("a declaration may have at most " + std::to_string(max_declarator_parts) + " stars and dimensions");
    }
    parts.insert(parts.end(), stars, std::nullopt);
}

/// Whether the last argument of a standard template is what it would be if it were left out.
bool ends_in_default(std::string_view stem, const std::vector<std::string>& arguments) {
    const bool is_map = stem.find("map") != std::string_view::npos;
    const bool is_list = stem == "std::pair" || stem == "std::tuple" || stem == "std::variant";
    if (!starts_with(stem, "std::") || is_list || arguments.size() < (is_map ? 3U : 2U)) {
        return false;
    }
    const auto is_usual = [&](std::string_view policy) {
        return arguments.back() == "std::" + std::string(policy) + "<" + arguments.front() + ">";
    };
    const std::array policies = {"less", "hash", "equal_to", "char_traits", "default_delete"};
    return starts_with(arguments.back(), "std::allocator<") ||
           is_usual(stem == "std::priority_queue" ? "vector" : "deque") ||
           std::any_of(policies.begin(), policies.end(), is_usual);
}

std::string with_canonical_arguments(const Dictionary& dictionary, std::string_view name);

std::string canonical_argument(const Dictionary& dictionary, std::string_view argument) {
    const Type* type = dictionary.find(argument);
    const bool is_const = starts_with(argument, "const ") && argument.find('*') == std::string_view::npos;
    if (type == nullptr && std::count(argument.begin(), argument.end(), '<') <= 3) {
        return with_canonical_arguments(dictionary, argument);
    }
    return type == nullptr ? std::string(argument) : squeeze((is_const ? "const " : "") + type->name());
}

/// Replaces each template argument that is a known type by that type's own name, which undoes aliases.
std::string with_canonical_arguments(const Dictionary& dictionary, std::string_view name) {
    std::string canonical;
    std::vector<std::string> arguments;
    std::size_t start = 0;
    std::size_t depth = 0;
    for (std::size_t index = 0; index < name.size(); ++index) {
        const char character = name[index];
        if (depth == 1 && (character == ',' || character == '>')) {
            arguments.push_back(canonical_argument(dictionary, name.substr(start, index - start)));
            start = index + 1;
        } else if (depth == 0) {
            canonical += character;
            start = index + 1;
        }
        depth += character == '<' ? 1 : 0;
        const bool closes = character == '>' && depth > 0;
        depth -= closes ? 1 : 0;
        if (!closes || depth > 0) {
            continue;
        }
        while (ends_in_default(std::string_view(canonical).substr(0, canonical.size() - 1), arguments)) {
            arguments.pop_back();
        }
        for (const std::string& argument : std::exchange(arguments, {})) {
            canonical += argument + ',';
        }
        canonical.back() = '>';
    }
    return squeeze(canonical);
}

std::string without_inline_namespaces(std::string name) {
    for (const std::string_view inner : {"std::__cxx11::", "std::__1::"}) {
        for (std::size_t at = name.find(inner); at != std::string::npos; at = name.find(inner, at)) {
            name.replace(at, inner.size(), "std::");
        }
    }
    return name;
}

/// Two containers that differ only in their comparators or allocators have one name, which then finds neither.
const Type* find_library_type(const std::string& name) {
    const Type* found = nullptr;
    for (const Type* type : finished_types()) {
        if (starts_with(name, type->internals.spelling.stem) && squeeze(type->name()) == name) {
            if (found != nullptr) {
                return nullptr;
            }
            found = type;
        }
    }
    return found;
}

} // namespace

void update_exported_dictionary() {
    if (exported_dictionary != nullptr) {
        exported_dictionary->add_exports();
    }
}

BaseType read_base_type(Scanner& scanner, const Dictionary& dictionary, bool may_be_unknown) {
    const bool is_const = skip_qualifiers(scanner);
    std::string name = read_built_in(scanner);
    if (name.empty()) {
        for (const std::string_view keyword : {"struct", "class", "union", "enum"}) {
            scanner.take_word(keyword);
        }
        name = scanner.name();
    }
    const Type* type = dictionary.find_named(name);
    if (type == nullptr && !may_be_unknown) {
        throw Error("the type " + excerpt(name) + " is unknown; export it, and include its io_ header");
    }
    const std::size_t end = scanner.position();
    const bool is_const_after = skip_qualifiers(scanner);
    scanner.move_to(is_const_after ? scanner.position() : end);
    return {type, is_const || is_const_after};
}

Declaration read_declarator(Scanner& scanner, BaseType base) {
    Declaration declaration{base.type, {}};
    std::vector<DeclaratorPart> parts;
    read_declarator_parts(scanner, declaration.name, parts, 0);
    for (auto part = parts.rbegin(); part != parts.rend(); ++part) {
        const DeclaratorPart length = *part;
        declaration.type =
            length ? &array_of(*declaration.type, *length) : &pointer_to(*declaration.type, base.is_const);
    }
    return declaration;
}

} // namespace detail

CXXRAY_QUIET_BEGIN
Dictionary::Dictionary() {
#define CXXRAY_ADD(T) add(#T, detail::descriptor<T>());
#define CXXRAY_ADD_STANDARD(T) CXXRAY_ADD(T) CXXRAY_ADD(std::T)
    CXXRAY_FOR_NUMBERS(CXXRAY_ADD)
    CXXRAY_ADD(void)
    CXXRAY_ADD(std::byte)
    CXXRAY_ADD(std::string)
    CXXRAY_ADD(std::basic_string<char>)
    CXXRAY_ADD_STANDARD(size_t)
    CXXRAY_ADD_STANDARD(ptrdiff_t)
    CXXRAY_ADD_STANDARD(int8_t)
    CXXRAY_ADD_STANDARD(int16_t)
    CXXRAY_ADD_STANDARD(int32_t)
    CXXRAY_ADD_STANDARD(int64_t)
    CXXRAY_ADD_STANDARD(uint8_t)
    CXXRAY_ADD_STANDARD(uint16_t)
    CXXRAY_ADD_STANDARD(uint32_t)
    CXXRAY_ADD_STANDARD(uint64_t)
#undef CXXRAY_ADD_STANDARD
#undef CXXRAY_ADD
    add("wchar", detail::descriptor<wchar_t>());
}
CXXRAY_QUIET_END

const Dictionary& Dictionary::exported() {
    static const Dictionary* const dictionary = [] {
        detail::exported_dictionary = new Dictionary;
        detail::exported_dictionary->add_exports();
        return detail::exported_dictionary;
    }();
    return *dictionary;
}

void Dictionary::add_exports() {
    const auto names = detail::exported_names();
    for (const auto& [name, type] : names) {
        types_.emplace(detail::squeeze(name), type);
    }
    for (const auto& [name, type] : names) {
        if (name.find('<') != std::string_view::npos) {
            const std::string key = detail::without_inline_namespaces(detail::squeeze(name));
            types_.emplace(detail::with_canonical_arguments(*this, key), type);
        }
    }
}

void Dictionary::add(std::string_view name, const Type& type) { types_[detail::squeeze(name)] = &type; }

const Type* Dictionary::find_named(std::string_view name) const {
    std::string key = detail::squeeze(name);
    auto found = types_.find(key);
    const auto lists = static_cast<std::size_t>(std::count(key.begin(), key.end(), '<'));
    if (found == types_.end() && lists > 0 && lists <= detail::max_template_lists) {
        key = detail::with_canonical_arguments(*this, detail::without_inline_namespaces(key));
        found = types_.find(key);
    }
    if (found != types_.end()) {
        return found->second;
    }
    // Exports name a template with none of its default arguments and with all. This one may have some.
    if (lists > 0 && key.back() == '>') {
        const std::string start = key.substr(0, key.size() - 1) + ',';
        for (auto full = types_.lower_bound(start); full != types_.end() && detail::starts_with(full->first, start);
             ++full) {
            std::string shortest = detail::with_canonical_arguments(*this, detail::squeeze(full->second->name()));
            shortest.pop_back();
            if (detail::starts_with(key, shortest.back() == '<' ? shortest : shortest + ',')) {
                return full->second;
            }
        }
    }
    return detail::starts_with(key, "std::") ? detail::find_library_type(key) : nullptr;
}

const Type* Dictionary::find(std::string_view name) const {
    try {
        const Declaration declaration = parse(name);
        return declaration.name.empty() ? declaration.type : nullptr;
    } catch (const Error&) {
        return nullptr;
    }
}

Declaration Dictionary::parse(std::string_view declaration) const {
    const std::string squeezed = detail::squeeze(declaration);
    detail::Scanner scanner(squeezed);
    Declaration parsed = detail::read_declarator(scanner, detail::read_base_type(scanner, *this));
    scanner.take(';');
    if (!scanner.at_end()) {
        scanner.fail_expecting("the end of the declaration");
    }
    return parsed;
}

std::vector<const Type*> Dictionary::types() const {
    std::vector<const Type*> named;
    for (const auto& [name, type] : types_) {
        const bool is_declared = type->kind == Kind::record || type->kind == Kind::enumeration;
        if (is_declared && !detail::starts_with(name, "std::") && name == detail::squeeze(type->name())) {
            named.push_back(type);
        }
    }
    return named;
}

} // namespace cxxray
