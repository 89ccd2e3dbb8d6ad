// Writes JSON that any reader keeps exact.
#include "scanner.hpp"
#include "writer.hpp"

namespace cxxray {
namespace detail {
namespace {

bool is_utf8(std::string_view text) {
    while (!text.empty()) {
        const std::size_t length = static_cast<unsigned char>(text.front()) < 0x80 ? 1 : utf8_length(text);
        if (length == 0) {
            return false;
        }
        text.remove_prefix(length);
    }
    return true;
}

/// Whether a number's text needs no quotes: it is a JSON value, and a double holds it.
bool is_bare(const Type& type, std::string_view text) {
    static const std::string largest_safe_integer = std::to_string(max_safe_integer);
    text.remove_prefix(text.front() == '-' ? 1 : 0);
    if (!is_digit(text.front())) {
        return type.kind == Kind::boolean;
    }
    if (type.kind == Kind::floating) {
        return !is_long_double(type);
    }
    return std::pair(text.size(), text) <=
           std::pair(largest_safe_integer.size(), std::string_view(largest_safe_integer));
}

class JsonWriter final : public NestedWriter {
public:
    using NestedWriter::NestedWriter;

private:
    void write_objects() override {
        text_ += "{\n  \"cxxray\": " + std::to_string(nested_version) + ",\n  \"objects\": [";
        for (const Object* next : objects_) {
            const Allocation* object = &start_object(*next);
            separate(next == objects_.front(), 2);
            text_ += "{\"name\": ";
            write_string(path_);
            text_ += ", \"storage\": ";
            write_string(storage_word(object->storage));
            text_ += ", \"type\": ";
            write_string(name_of(*object->type));
            text_ += ", \"value\": ";
            write_value(object->ref(), 2);
            text_ += '}';
        }
        text_.append(objects_.empty() ? "" : "\n  ").append("],\n  \"").append(catalog_word).append("\": [");
        const std::vector<std::string> entries = catalog();
        for (const std::string& entry : entries) {
            separate(&entry == entries.data(), 2);
            write_string(entry);
        }
        text_ += entries.empty() ? "]\n}\n" : "\n  ]\n}\n";
    }

    void separate(bool is_first, std::optional<std::size_t> depth) override {
        text_ += is_first ? "" : ",";
        if (depth) {
            finish_items(*depth);
        } else if (!is_first) {
            text_ += ' ';
        }
    }

    void finish_items(std::size_t depth) override { text_.append("\n").append(2 * depth, ' '); }

    void write_label(std::string_view name) override {
        write_string(name);
        text_ += ": ";
    }

    void write_bytes(std::string_view bytes) override {
        text_ += R"({"$bytes": ")";
        append_hex(text_, bytes);
        text_ += "\"}";
    }

    std::string_view start_alternative(std::size_t index) override {
        text_.append("{\"$index\": ").append(std::to_string(index)).append(", \"$value\": ");
        return "}";
    }

    void write_leaf(const Ref& value) override {
        const Type& type = value.type();
        if (type.kind == Kind::string) {
            write_string(object_at<std::string>(value.address()));
        } else if (is_link(type)) {
            write_pointer(value);
        } else {
            const std::size_t start = text_.size();
            append_leaf(value);
            if (!is_bare(type, std::string_view(text_).substr(start))) {
                text_.insert(start, 1, '"').push_back('"');
            }
        }
    }

    void write_pointer(const Ref& pointer) {
        const std::string text = snapshot_->pointer_text(pointer);
        if (text.front() == '&') {
            text_ += "{\"$ref\": ";
            write_string(std::string_view(text).substr(1));
            text_ += '}';
        } else if (text.front() == '"') {
            write_string(static_cast<const char*>(pointer_value(pointer)));
        } else {
            text_ += "null";
        }
    }

    void write_string(std::string_view value) {
        if (!is_utf8(value)) {
            write_bytes(value);
            return;
        }
        constexpr std::string_view specials = "\"\\\b\t\n\f\r";
        constexpr std::string_view letters = "\"\\btnfr";
        text_ += '"';
        for (const char& character : value) {
            if (static_cast<unsigned char>(character) >= 0x20 && character != '"' && character != '\\') {
                text_ += character;
            } else if (const std::size_t special = specials.find(character); special != std::string_view::npos) {
                text_.append(1, '\\').push_back(letters[special]);
            } else {
                append_hex(text_ += "\\u00", {&character, 1});
            }
        }
        text_ += '"';
    }
};

} // namespace
} // namespace detail

void JsonAgent::write(const Snapshot& snapshot, std::ostream& stream) { detail::JsonWriter(snapshot, stream).write(); }

} // namespace cxxray
