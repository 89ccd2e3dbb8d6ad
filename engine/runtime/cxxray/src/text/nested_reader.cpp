#include "nested_reader.hpp"

#include "writer.hpp"

namespace cxxray::detail {

void NestedReader::read() {
    try {
        scanner_.skip_byte_order_mark();
        read_headings();
        std::vector<std::optional<Place>> objects;
        objects.reserve(headings_.size());
        for (const Heading& heading : headings_) {
            scanner_.look_at(heading.position);
            changes_->seek(heading.position);
            objects.push_back(open(heading));
        }
        for (std::size_t index = 0; index < objects.size(); ++index) {
            // A static member that may only be written is in the file, but it is not restored.
            if (const std::optional<Place>& object = objects[index]; object && object->is_restorable()) {
                scanner_.move_to(headings_[index].value_position);
                read_value(*object);
            }
        }
    } catch (const Error& error) {
        changes_->seek(scanner_.token_start());
        const bool has_own_path = !error.path().empty() || !current_;
        throw changes_->error(error.cause(), has_own_path ? error.path() : Plan::path_of(Plan::spot_of(*current_)));
    }
}

std::optional<Place> NestedReader::open(const Heading& heading) {
    const Dictionary& dictionary = changes_->dictionary();
    if (heading.storage == Storage::local || heading.storage == Storage::heap) {
        const Declaration declaration = dictionary.parse(heading.type);
        if (generated_number(heading.name, heap_prefix).has_value() != (heading.storage == Storage::heap)) {
            throw Error("heap objects, and no others, have names such as cxxray_heap_0", heading.name);
        }
        return changes_->declare(*declaration.type, heading.name);
    }
    const std::optional<Place> object = changes_->find(heading.name);
    if (!object && heading.storage == Storage::static_member) {
        skip_or_fail("there is no such static member", heading.name);
        return std::nullopt;
    }
    if (!object) {
        throw Error("the manager knows no extern of this name", heading.name);
    }
    // Its class says what type a static has, and each value is checked against that.
    if (heading.storage == Storage::static_member) {
        return object;
    }
    const Type* type = dictionary.find(heading.type);
    const Type& own = Plan::stored_type_at(Plan::spot_of(*object));
    if (type != nullptr ? unwrap(*type) != own : squeeze(heading.type) != squeeze(own.name())) {
        throw Error("its type is " + own.name() + ", not " + excerpt(heading.type), heading.name);
    }
    return object;
}

void NestedReader::skip_or_fail(const std::string& cause, const std::string& path) {
    if (!changes_->is_lenient()) {
        throw Error(cause + "; a lenient restore would skip it", path);
    }
    changes_->warn(cause + "; skipped", path);
}

void NestedReader::read_value(const Place& place) {
    current_ = place;
    scanner_.peek();
    changes_->seek(scanner_.position());
    if (read_leaf(place)) {
        return;
    }
    const Type& type = place.type();
    const bool is_list = scanner_.peek() == '[';
    if (!is_composite(type) || type.kind == Kind::variant || is_list == has_named_members(type)) {
        throw Error((is_list ? "a list does not suit a value of type " : "members do not suit a value of type ") +
                    type.name());
    }
    if (is_list) {
        read_list(place);
    } else {
        read_members(place);
    }
}

void NestedReader::set_string(const Place& place, std::string text) {
    if (is_number(place.type())) {
        changes_->set_number(place, text);
    } else {
        changes_->set_string(place, std::move(text));
    }
}

void NestedReader::set_word(const Place& place, std::string_view word) {
    if (is_link(place.type()) && (word == "NULL" || word == "nullptr" || word == "0")) {
        changes_->set_null(place);
    } else {
        changes_->set_number(place, word);
    }
}

void NestedReader::read_list(const Place& list) {
    const Type& type = list.type();
    const std::size_t start = scanner_.position();
    const std::size_t length = type.kind == Kind::array ? type.length : type.fields.size();
    std::size_t count = 0;
    scanner_.expect('[');
    read_items(']', [&] {
        if (count < length || is_container(type)) {
            read_value(changes_->element(list, count));
        } else {
            skip_value();
        }
        ++count;
        current_ = list;
    });
    const std::size_t end = scanner_.position();
    scanner_.look_at(start);
    changes_->seek(start);
    if (is_container(type)) {
        changes_->resize(list, count);
    } else if (count != length) {
        throw Error(type.name() + " has " + std::to_string(length) + " elements, not " + std::to_string(count));
    }
    scanner_.move_to(end);
}

void NestedReader::read_members(const Place& record) {
    scanner_.expect('{');
    read_items('}', [&] {
        scanner_.peek();
        const std::size_t start = scanner_.position();
        const std::string name = read_label();
        const std::size_t value_start = scanner_.position();
        scanner_.look_at(start);
        changes_->seek(start);
        const auto member = record.type().find_field(name) ? changes_->member(record, name) : std::nullopt;
        scanner_.move_to(value_start);
        if (member && member->is_restorable()) {
            read_value(*member);
        } else {
            skip_or_fail(member ? "its io rule forbids restoring it"
                                : record.type().name() + " has no member " + excerpt(name) + ", or it is ambiguous",
                         Plan::path_of(Plan::spot_of(member.value_or(record))));
            skip_value();
        }
        current_ = record;
    });
}

Storage NestedReader::storage_named(std::string_view word) {
    const auto* found = std::find(storage_words.data(), storage_words.data() + storage_words.size(), word);
    const auto index = static_cast<std::size_t>(found - storage_words.data());
    if (index == storage_words.size()) {
        throw Error("expected local, extern, static or heap, but found " + excerpt(word));
    }
    return static_cast<Storage>(index);
}

void NestedReader::require_version(std::size_t version) {
    if (version != nested_version) {
        throw Error("this runtime reads version " + std::to_string(nested_version) + " of the format, not " +
                    std::to_string(version));
    }
}

void NestedReader::skip_balanced() {
    std::size_t depth = 0;
    do {
        const char next = scanner_.peek();
        if (next == '\0') {
            scanner_.fail_expecting("a closing bracket");
        } else if (next == '"') {
            scanner_.quoted();
        } else {
            depth += next == '[' || next == '{' ? 1 : 0;
            depth -= next == ']' || next == '}' ? 1 : 0;
            scanner_.take(next);
        }
    } while (depth > 0);
}

} // namespace cxxray::detail
