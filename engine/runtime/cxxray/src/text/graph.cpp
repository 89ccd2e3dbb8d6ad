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
    void write_objects(const std::vector<const Allocation*>& objects) override {
        for (const Allocation* object : objects) {
            numbers_.emplace(object->name, numbers_.size() + 1);
        }
        text_.append(graph_magic).append(" ").append(std::to_string(nested_version)).append("\n");
        MadeUpNames names;
        for (const Allocation* object : objects) {
            path_ = object->name;
            append_number_of(object->name);
            text_.append(" ").append(storage_word(object->storage));
            if (object->name == names.next(object->storage)) {
                names.use(object->storage);
            } else {
                text_.append(" ").append(object->name);
            }
            text_.append(" (").append(object->type->name()).append(") ");
            write_value(object->ref(), 0);
            text_ += '\n';
        }
        text_ += "end\n";
    }

    void append_number_of(std::string_view name) {
        const auto found = numbers_.find(name);
        if (found == numbers_.end()) {
            throw Error("the pointer leads to an object that is not written");
        }
        text_.append("#").append(std::to_string(found->second));
    }

    void separate(bool is_first, std::optional<std::size_t> /*depth*/) override { text_ += is_first ? "" : " "; }
    void finish_items(std::size_t /*depth*/) override {}
    void write_label(std::string_view name) override { text_.append(name).push_back('='); }
    void write_bytes(std::string_view bytes) override { append_bytes(text_, bytes); }

    void write_leaf(const Ref& value) override {
        const std::size_t start = text_.size();
        append_leaf(value);
        if (text_[start] == '&') {
            const std::string path = text_.substr(start + 1);
            text_.erase(start);
            Scanner steps(path);
            append_number_of(steps.name());
            text_ += steps.rest();
        }
    }

    std::string_view start_alternative(std::size_t index) override {
        text_.append("<").append(std::to_string(index)).append(">");
        return {};
    }

    std::unordered_map<std::string_view, std::size_t> numbers_;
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
            changes_->set_pointer(place, target_of(word));
        } else {
            set_word(place, word);
        }
        return true;
    }

    Place target_of(std::string_view pointer) {
        Scanner steps(pointer.substr(1));
        const auto found = indices_.find(read_key(steps));
        if (found == indices_.end()) {
            throw Error("no object has the number in " + excerpt(pointer));
        }
        if (!steps.rest().empty() && steps.rest().front() != '.' && steps.rest().front() != '[') {
            steps.fail_expecting("'.' or '['");
        }
        return changes_->path(headings_[found->second].name + std::string(steps.rest()));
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
