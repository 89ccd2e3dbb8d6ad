// Reads a file's catalog.
#include "../text/scalar.hpp"
#include "../text/scanner.hpp"
#include "catalog.hpp"

namespace cxxray::detail {
namespace {

struct ShapeSyntax {
    std::string_view word;
    Shape::Form form;
    /// The numbers and the shapes between its parentheses.
    std::size_t counts;
    std::size_t fewest;
    std::size_t most;
};

constexpr std::array<ShapeSyntax, 15> shape_syntaxes = {{
    {"opaque", Shape::Form::opaque, 0, 0, 0},
    {"string", Shape::Form::string, 0, 0, 0},
    {"iterator", Shape::Form::iterator, 0, 0, 0},
    {"pointer", Shape::Form::pointer, 0, 1, 1},
    {"array", Shape::Form::array, 1, 1, 1},
    {"list", Shape::Form::list, 0, 1, 1},
    {"set", Shape::Form::set, 0, 1, 1},
    {"map", Shape::Form::map, 0, 2, 2},
    {"optional", Shape::Form::optional, 0, 1, 1},
    {"variant", Shape::Form::variant, 0, 1, SIZE_MAX},
    {"tuple", Shape::Form::tuple, 0, 0, SIZE_MAX},
    {"pair", Shape::Form::pair, 0, 2, 2},
    {"maybe", Shape::Form::maybe, 0, 1, 1},
    {"bytes", Shape::Form::bytes, 1, 1, 1},
    {"ticks", Shape::Form::ticks, 2, 1, 1},
}};

/// Returns false if the word is no number's.
bool describe_number(std::string_view word, Shape& shape) {
    struct Number {
        std::string_view word;
        std::uint64_t size;
        const Type* type;
    };
    CXXRAY_QUIET_BEGIN
    static const Number numbers[] = {
        {"bool", 1, &descriptor<bool>()},
        {"int8", 1, &descriptor<std::int8_t>()},
        {"uint8", 1, &descriptor<std::uint8_t>()},
        {"int16", 2, &descriptor<std::int16_t>()},
        {"uint16", 2, &descriptor<std::uint16_t>()},
        {"int32", 4, &descriptor<std::int32_t>()},
        {"uint32", 4, &descriptor<std::uint32_t>()},
        {"int64", 8, &descriptor<std::int64_t>()},
        {"uint64", 8, &descriptor<std::uint64_t>()},
        {"float32", 4, &descriptor<float>()},
        {"float64", 8, &descriptor<double>()},
        {"float128", 16, &descriptor<long double>()},
#if defined(__SIZEOF_INT128__)
        {"int128", 16, &descriptor<__int128>()},
        {"uint128", 16, &descriptor<unsigned __int128>()},
#else
        {"int128", 16, nullptr},
        {"uint128", 16, nullptr},
#endif
    };
    CXXRAY_QUIET_END
    for (const Number& number : numbers) {
        if (number.word == word) {
            shape.number = number.type;
            shape.counts[0] = number.size;
            return true;
        }
    }
    return false;
}

void separate(Scanner& scanner, char separator, char closing) {
    if (scanner.peek() != closing) {
        scanner.expect(separator);
    }
}

std::uint64_t read_large_count(Scanner& scanner) {
    return parse_number(scanner.scalar(), {}, {&descriptor<std::uint64_t>(), 0, {}}).value.as<std::uint64_t>();
}

} // namespace

std::string_view Part::bare_name() const {
    const std::size_t separator = name.rfind("::");
    return separator == std::string_view::npos || name.back() == '>' || starts_with(name, "std::")
               ? name
               : name.substr(separator + 2);
}

Catalog::Catalog(std::string text) : text_(std::move(text)) {
    Scanner scanner(text_);
    try {
        while (!scanner.at_end()) {
            read_entry(scanner);
        }
    } catch (const Error& error) {
        throw Error("the file's catalog of types is damaged: " + error.cause() +
                    "; use a copy that has it as it was written");
    }
}

const Shape* Catalog::declared(std::string_view type_name) const {
    const auto found = declared_.find(squeeze(type_name));
    return found == declared_.end() ? nullptr : found->second;
}

const Part* Catalog::object(std::string_view name) const {
    const auto found = objects_.find(name);
    return found == objects_.end() ? nullptr : &found->second;
}

Shape& Catalog::named(const std::string& name) {
    Shape*& shape = named_[name];
    if (shape == nullptr) {
        shape = &shapes_.emplace_back();
        shape->name = name;
        append_quoted(shape->text, name);
    }
    return *shape;
}

void Catalog::read_entry(Scanner& scanner) {
    if (scanner.take_word("object")) {
        Part part = read_part(scanner);
        objects_.emplace(part.name, std::move(part));
        return;
    }
    if (scanner.take_word("type")) {
        const std::string name = squeeze(scanner.string());
        scanner.expect(':');
        declared_[name] = &read_shape(scanner, 0);
        return;
    }
    const bool is_enum = scanner.take_word("enum");
    const bool is_union = !is_enum && scanner.take_word("union");
    if (!is_enum && !is_union && !scanner.take_word("class")) {
        scanner.fail_expecting("class, union, enum, type or object");
    }
    Shape& shape = named(scanner.string());
    if (shape.form != Shape::Form::opaque) {
        throw Error(shape.text + " is described twice");
    }
    declared_.emplace(squeeze(shape.name), &shape);
    if (is_enum) {
        read_enumerators(scanner, shape);
        return;
    }
    shape.form = is_union ? Shape::Form::overlay : Shape::Form::record;
    for (scanner.expect('{'); !scanner.take('}'); separate(scanner, ';', '}')) {
        shape.parts.push_back(read_part(scanner));
    }
}

void Catalog::read_enumerators(Scanner& scanner, Shape& shape) {
    shape.form = Shape::Form::enumeration;
    scanner.expect(':');
    if (!describe_number(scanner.name(), shape) || shape.number == nullptr || shape.number->kind == Kind::floating) {
        throw Error(shape.text + " has no integer type");
    }
    for (scanner.expect('{'); !scanner.take('}'); separate(scanner, ';', '}')) {
        Part& part = shape.parts.emplace_back();
        part.name = scanner.name();
        scanner.expect('=');
        const Scalar value = parse_number(scanner.scalar(), {}, {shape.number, 0, {}}).value;
        part.value = static_cast<std::int64_t>(to_wide(*shape.number, value));
    }
}

Part Catalog::read_part(Scanner& scanner) {
    Part part;
    part.name = scanner.name();
    if (!starts_with(scanner.rest(), ": ")) {
        scanner.fail_expecting("':' and a space");
    }
    scanner.expect(':');
    part.shape = &read_shape(scanner, 0);
    part.units = scanner.take_word("in") ? scanner.string() : "";
    part.owner = scanner.take_word("of") ? scanner.string() : "";
    return part;
}

const Shape& Catalog::read_shape(Scanner& scanner, std::size_t depth) {
    check_nesting(depth, 0);
    if (scanner.peek() == '"') {
        return named(scanner.string());
    }
    const std::size_t start = scanner.position();
    const std::string_view word = scanner.name();
    Shape& shape = shapes_.emplace_back();
    shape.text = word;
    if (describe_number(word, shape)) {
        shape.form = Shape::Form::number;
        return shape;
    }
    const auto* syntax = std::find_if(shape_syntaxes.data(), shape_syntaxes.data() + shape_syntaxes.size(),
                                      [&](const ShapeSyntax& it) { return it.word == word; });
    if (syntax == shape_syntaxes.data() + shape_syntaxes.size()) {
        throw Error(excerpt(word) + " is no kind of type");
    }
    shape.form = syntax->form;
    if (syntax->most == 0) {
        return shape;
    }
    scanner.expect('(');
    for (std::size_t index = 0; index < syntax->counts; ++index, scanner.expect(',')) {
        shape.counts[index] = read_large_count(scanner);
    }
    for (; !scanner.take(')'); separate(scanner, ',', ')')) {
        const Shape& argument = read_shape(scanner, depth + 1);
        shape.parts.emplace_back().shape = &argument;
    }
    shape.text = scanner.since(start);
    const bool has_no_tick = shape.form == Shape::Form::ticks && (shape.counts[0] == 0 || shape.counts[1] == 0);
    if (shape.parts.size() < syntax->fewest || shape.parts.size() > syntax->most || has_no_tick) {
        throw Error(excerpt(shape.text) + " has the wrong arguments");
    }
    if (syntax->fewest == 2) {
        shape.parts[0].name = "first";
        shape.parts[1].name = "second";
    }
    if (shape.form == Shape::Form::map) {
        Shape& entry = shapes_.emplace_back(shape);
        entry.form = Shape::Form::pair;
        entry.text.replace(0, word.size(), "pair");
        shape.parts.assign(1, {});
        shape.parts[0].shape = &entry;
    }
    return shape;
}

} // namespace cxxray::detail
