// The object graph: one numbered object a line, with those numbers for pointers.
#include "nested_reader.hpp"
#include "writer.hpp"

namespace cxxray {
namespace detail {
namespace {

/// Counts the objects that have no name in the file, to give them those that a checkpoint would.
class MadeUpNames {
public:
    std::string next(Storage storage) const {
        constexpr std::array<std::string_view, 4> prefixes = {local_prefix, extern_prefix, heap_prefix, ""};
        const auto index = static_cast<std::size_t>(storage);
        return std::string(prefixes[index]) + std::to_string(counts_[index]);
    }

    void use(Storage storage) { ++counts_[static_cast<std::size_t>(storage)]; }

private:
    std::array<std::size_t, 4> counts_{};
};

class GraphWriter final : public NestedWriter {
public:
    using NestedWriter::NestedWriter;

private:
    void write_objects() override {
        text_.append(graph_magic).append(" ").append(std::to_string(nested_version)).append("\n");
        MadeUpNames names;
        for (const Object* object : objects_) {
            const Allocation& allocation = start_object(*object);
            append_count(text_ += '#', number_of(object->rank) + 1);
            text_.append(" ").append(storage_word(allocation.storage));
            if (path_ == names.next(allocation.storage)) {
                names.use(allocation.storage);
            } else {
                text_.append(" ").append(path_);
            }
            text_.append(" (").append(name_of(*allocation.type)).append(") ");
            write_value(allocation.ref(), 0);
            text_ += '\n';
        }
        for (const std::string& entry : catalog()) {
            text_.append(catalog_word).append(" ").append(entry).push_back('\n');
        }
        text_ += "end\n";
    }

    void separate(bool is_first, std::optional<std::size_t> /*depth*/) override { text_ += is_first ? "" : " "; }
    void finish_items(std::size_t /*depth*/) override {}
    void write_label(std::string_view name) override { text_.append(name).push_back('='); }
    void write_bytes(std::string_view bytes) override { append_bytes(text_, bytes); }

    void write_leaf(const Ref& value) override { append_leaf(value); }
    void append_target(std::size_t rank) override { append_count(text_ += '#', number_of(rank) + 1); }

    std::string_view start_alternative(std::size_t index) override {
        text_.append("<").append(std::to_string(index)).append(">");
        return {};
    }
};

class GraphReader final : public NestedReader {
public:
    using NestedReader::NestedReader;

private:
    void read_headings() override {
        if (!scanner_.take_word("cxxray") || !scanner_.take_word("graph")) {
            scanner_.fail_expecting("'cxxray graph'");
        }
        require_version(scanner_.count());
        MadeUpNames names;
        while (scanner_.take('#')) {
            Heading heading;
            heading.position = scanner_.token_start();
            if (!indices_.emplace(read_key(scanner_), headings_.size()).second) {
                throw Error("an earlier object has this number");
            }
            heading.storage = storage_named(scanner_.name());
            if (scanner_.peek() == '(') {
                heading.name = names.next(heading.storage);
                names.use(heading.storage);
            } else {
                heading.name = scanner_.name();
            }
            heading.type = scanner_.parenthesized();
            heading.value_position = scanner_.position();
            headings_.push_back(std::move(heading));
            skip_value();
        }
        std::string catalog;
        while (scanner_.take_word(catalog_word)) {
            const std::string_view line = scanner_.rest().substr(0, scanner_.rest().find('\n'));
            catalog.append(line).push_back('\n');
            scanner_.move_to(scanner_.position() + line.size());
        }
        if (!catalog.empty()) {
            plan_->add_catalog(std::move(catalog));
        }
        if (!scanner_.take_word("end") || !scanner_.at_end()) {
            scanner_.fail_expecting("an object's number, or 'end' as the last word");
        }
    }

    /// What follows a `#`. The writer puts a number there, and any word will do.
    static std::string_view read_key(Scanner& scanner) {
        const std::string_view rest = scanner.rest();
        std::size_t length = 0;
        while (length < rest.size() && (is_digit(rest[length]) || is_letter(rest[length]))) {
            ++length;
        }
        scanner.move_to(scanner.position() + length);
        return rest.substr(0, length);
    }

    /// A number, label, pointer or `bytes(...)`. Only brackets can hold a space within one.
    std::string_view read_word() {
        scanner_.peek();
        const std::string_view rest = scanner_.rest();
        std::size_t length = 0;
        for (std::size_t depth = 0; length < rest.size() && rest[length] != '\n'; ++length) {
            const char next = rest[length];
            const bool is_closing = next == ']' || next == '>' || next == ')';
            const bool starts_another = length > 0 && (std::string_view("\"{#/").find(next) != std::string_view::npos ||
                                                       (next == '[' && rest.front() != '#'));
            if (depth == 0 &&
                (is_closing || next == '}' || Scanner::is_space(next) || (starts_another && rest.front() != '\''))) {
                break;
            }
            depth += next == '[' || next == '<' || next == '(' ? 1 : 0;
            depth -= is_closing ? 1 : 0;
        }
        if (length == 0) {
            scanner_.fail_expecting("a value");
        }
        scanner_.move_to(scanner_.position() + length);
        return rest.substr(0, length);
    }

    void skip_value() override {
        while (scanner_.take('<')) {
            scanner_.until('>');
        }
        if (const char first = scanner_.peek(); first == '[' || first == '{' || first == '"') {
            skip_balanced();
        } else {
            read_word();
        }
    }

    bool read_leaf(const Place& place) override {
        const char first = scanner_.peek();
        if (first == '[' || first == '{') {
            return false;
        }
        if (first == '"') {
            set_string(place, scanner_.string());
        } else if (scanner_.take('<')) {
            const std::size_t index = scanner_.count();
            changes_->select(place, index);
            scanner_.expect('>');
            read_value(changes_->element(place, index));
        } else if (scanner_.take("bytes(")) {
            changes_->set_bytes(place, parse_bytes(scanner_.string()));
            scanner_.expect(')');
        } else if (const std::string_view word = read_word(); first == '#') {
            plan_->point(place, path_of(word));
        } else {
            set_word(place, word);
        }
        return true;
    }

    bool read_old_leaf(OldValue& value, std::size_t depth) override {
        const char first = scanner_.peek();
        if (first == '[' || first == '{') {
            return false;
        }
        if (first == '"') {
            OldValues::set(value, OldValues::Form::string, scanner_.string());
        } else if (scanner_.take('<')) {
            OldValue& alternative = OldValues::select(value, scanner_.count());
            scanner_.expect('>');
            read_old_value(alternative, depth + 1);
        } else if (scanner_.take("bytes(")) {
            OldValues::set(value, OldValues::Form::bytes, parse_bytes(scanner_.string()));
            scanner_.expect(')');
        } else if (const std::string_view word = read_word(); first == '#') {
            OldValues::set(value, OldValues::Form::pointer, path_of(word));
        } else {
            OldValues::set(value, word == "NULL" ? OldValues::Form::null : OldValues::Form::word, std::string(word));
        }
        return true;
    }

    std::string path_of(std::string_view pointer) {
        Scanner steps(pointer.substr(1));
        const auto found = indices_.find(read_key(steps));
        if (found == indices_.end()) {
            throw Error("no object has the number in " + excerpt(pointer));
        }
        if (!steps.rest().empty() && steps.rest().front() != '.' && steps.rest().front() != '[') {
            steps.fail_expecting("'.' or '['");
        }
        return headings_[found->second].name + std::string(steps.rest());
    }

    void read_separator() override {}

    std::string read_label() override {
        std::string name(scanner_.name());
        scanner_.expect('=');
        return name;
    }

    /// Where in `headings_` the object with each number is.
    std::unordered_map<std::string_view, std::size_t> indices_;
};

} // namespace
} // namespace detail

void GraphAgent::write(const Snapshot& snapshot, std::ostream& stream) {
    detail::GraphWriter(snapshot, stream).write();
}

void GraphAgent::read(std::string_view checkpoint, Changes& changes) {
    detail::GraphReader(checkpoint, changes).read();
}

} // namespace cxxray
