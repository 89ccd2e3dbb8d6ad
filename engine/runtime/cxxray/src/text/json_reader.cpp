// Reads JSON, however another program has spaced it or ordered its keys.
#include "nested_reader.hpp"
#include "unicode.hpp"

namespace cxxray {
namespace detail {
namespace {

/// Takes the four hex digits that follow a `\u`.
std::uint32_t take_code_unit(std::string_view& text) {
    if (text.size() < 4) {
        throw Error("\\u takes four hex digits");
    }
    const std::string bytes = parse_bytes(text.substr(0, 4));
    text.remove_prefix(4);
    return (std::uint32_t{static_cast<unsigned char>(bytes[0])} << 8U) | static_cast<unsigned char>(bytes[1]);
}

std::uint32_t take_code_point(std::string_view& text) {
    const std::uint32_t first = take_code_unit(text);
    if (first < 0xd800 || first > 0xdfff) {
        return first;
    }
    if (first < 0xdc00 && starts_with(text, "\\u")) {
        text.remove_prefix(2);
        if (const std::uint32_t second = take_code_unit(text); second >= 0xdc00 && second <= 0xdfff) {
            return 0x10000 + ((first - 0xd800) << 10U) + (second - 0xdc00);
        }
    }
    throw Error("this string has half of a surrogate pair");
}

std::string unescape_json(std::string_view text) {
    constexpr std::string_view letters = "\"\\/btnfr";
    constexpr std::string_view meanings = "\"\\/\b\t\n\f\r";
    std::string value;
    for (std::size_t escape = text.find('\\'); escape != std::string_view::npos; escape = text.find('\\')) {
        value += text.substr(0, escape);
        const char letter = text[escape + 1];
        text.remove_prefix(escape + 2);
        if (letter == 'u') {
            append_utf8(value, take_code_point(text));
        } else if (const std::size_t index = letters.find(letter); index != std::string_view::npos) {
            value += meanings[index];
        } else {
            throw Error(std::string("JSON has no escape \\") + letter);
        }
    }
    return value.append(text);
}

class JsonReader final : public NestedReader {
public:
    using NestedReader::NestedReader;

private:
    /// Where the value of each key of a JSON object starts.
    struct Keys {
        std::size_t start = 0;
        std::size_t end = 0;
        std::map<std::string, std::size_t, std::less<>> values;
    };

    Keys read_keys() {
        Keys keys;
        scanner_.expect('{');
        keys.start = scanner_.token_start();
        read_items('}', [&] {
            std::string key = read_label();
            keys.values[std::move(key)] = scanner_.position();
            skip_value();
        });
        keys.end = scanner_.position();
        return keys;
    }

    bool move_to_key(const Keys& keys, std::string_view key) {
        const auto found = keys.values.find(key);
        scanner_.look_at(found == keys.values.end() ? keys.start : found->second);
        return found != keys.values.end();
    }

    void require_key(const Keys& keys, std::string_view key) {
        if (!move_to_key(keys, key)) {
            throw Error("this object lacks the key \"" + std::string(key) + "\"");
        }
    }

    std::string string_at(const Keys& keys, std::string_view key) {
        require_key(keys, key);
        return read_string();
    }

    std::string read_string() { return unescape_json(scanner_.quoted()); }

    void read_headings() override {
        const Keys file = read_keys();
        if (!scanner_.at_end()) {
            scanner_.fail_expecting("the end of the file");
        }
        require_key(file, "cxxray");
        const std::string_view version = scanner_.scalar();
        require_version(generated_number(version, "").value_or(0));
        if (move_to_key(file, catalog_word)) {
            std::string catalog;
            scanner_.expect('[');
            read_items(']', [&] { catalog.append(read_string()).push_back('\n'); });
            plan_->add_catalog(std::move(catalog));
        }
        require_key(file, "objects");
        scanner_.expect('[');
        read_items(']', [&] {
            const Keys object = read_keys();
            Heading heading{object.start, string_at(object, "name"), storage_named(string_at(object, "storage")),
                            string_at(object, "type")};
            require_key(object, "value");
            heading.value_position = scanner_.position();
            headings_.push_back(std::move(heading));
            scanner_.move_to(object.end);
        });
    }

    void skip_value() override {
        if (const char first = scanner_.peek(); first == '[' || first == '{' || first == '"') {
            skip_balanced();
        } else {
            scanner_.scalar();
        }
    }

    bool read_leaf(const Place& place) override {
        const char first = scanner_.peek();
        if (first == '[' || first == '{') {
            return first == '{' && read_special(place);
        }
        if (first == '"') {
            set_string(place, read_string());
        } else if (scanner_.take_word("null")) {
            changes_->set_null(place);
        } else {
            set_word(place, scanner_.scalar());
        }
        return true;
    }

    bool read_old_leaf(OldValue& value, std::size_t depth) override {
        const char first = scanner_.peek();
        if (first == '"') {
            OldValues::set(value, OldValues::Form::string, read_string());
        } else if (first != '[' && first != '{') {
            const std::string_view word = scanner_.scalar();
            OldValues::set(value, word == "null" ? OldValues::Form::null : OldValues::Form::word, std::string(word));
        } else if (const std::optional<Keys> keys = special_keys()) {
            if (move_to_key(*keys, "$ref")) {
                OldValues::set(value, OldValues::Form::pointer, read_string());
            } else if (move_to_key(*keys, "$bytes")) {
                OldValues::set(value, OldValues::Form::bytes, parse_bytes(read_string()));
            } else {
                require_key(*keys, "$index");
                OldValue& alternative = OldValues::select(value, scanner_.count());
                require_key(*keys, "$value");
                read_old_value(alternative, depth + 1);
            }
            scanner_.move_to(keys->end);
        } else {
            return false;
        }
        return true;
    }

    /// Those of an object whose first starts with a dollar, if that is what comes next.
    std::optional<Keys> special_keys() {
        const std::size_t start = scanner_.position();
        const bool is_special = scanner_.take('{') && scanner_.take("\"$");
        scanner_.look_at(start);
        return is_special ? std::optional(read_keys()) : std::nullopt;
    }

    /// Reads an object with `$ref`, `$bytes` or `$index`, if that is what comes next.
    bool read_special(const Place& place) {
        const std::optional<Keys> special = special_keys();
        if (!special) {
            return false;
        }
        const Keys& keys = *special;
        if (move_to_key(keys, "$ref")) {
            plan_->point(place, read_string());
        } else if (move_to_key(keys, "$bytes")) {
            changes_->set_bytes(place, parse_bytes(read_string()));
        } else if (move_to_key(keys, "$index")) {
            const std::size_t index = scanner_.count();
            changes_->select(place, index);
            require_key(keys, "$value");
            read_value(changes_->element(place, index));
        } else {
            // A member's name may start with a dollar.
            return false;
        }
        scanner_.move_to(keys.end);
        return true;
    }

    void read_separator() override { scanner_.expect(','); }

    std::string read_label() override {
        std::string name = read_string();
        scanner_.expect(':');
        return name;
    }
};

} // namespace
} // namespace detail

void JsonAgent::read(std::string_view checkpoint, Changes& changes) { detail::JsonReader(checkpoint, changes).read(); }

} // namespace cxxray
