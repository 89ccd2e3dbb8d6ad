#include "nested_reader.hpp"

#include "writer.hpp"

namespace cxxray::detail {

namespace {

/// A name may also lead to a static member or a base.
bool is_field_of(const Place& record, const Place& member) {
    const Spot outer = Plan::as_child(Plan::spot_of(record));
    const Spot inner = Plan::spot_of(member);
    return (member.member() == nullptr || member.member()->static_address == nullptr ||
            member.member() == record.member()) &&
           (&member.type() != &record.type() || Plan::as_child(inner).edit != outer.edit);
}

} // namespace

template <class Read>
void NestedReader::read_or_skip(std::size_t start, Read read) {
    try {
        read();
        return;
    } catch (const Error& error) {
        if (!changes_->is_lenient()) {
            throw;
        }
        changes_->seek(scanner_.token_start());
        plan_->skip(error, path_of(error), current_ ? Plan::spot_of(*current_) : Spot());
    }
    scanner_.move_to(start);
    skip_value();
}

std::string NestedReader::path_of(const Error& error) const {
    return !error.path().empty() || !current_ ? error.path() : Plan::path_of(Plan::spot_of(*current_));
}

void NestedReader::read() {
    const auto placed = [&](const Error& error, const char* advice) {
        changes_->seek(scanner_.token_start());
        return changes_->error(error.cause() + advice, path_of(error));
    };
    try {
        scanner_.skip_byte_order_mark();
        read_headings();
        std::vector<Root*> objects;
        objects.reserve(headings_.size());
        for (const Heading& heading : headings_) {
            scanner_.look_at(heading.position);
            changes_->seek(heading.position);
            objects.push_back(open(heading));
        }
        for (std::size_t index = 0; index < objects.size(); ++index) {
            if (objects[index] == nullptr || (objects[index]->has_unknown_type && changes_->is_lenient())) {
                continue;
            }
            scanner_.look_at(headings_[index].value_position);
            // A static member that may only be written is in the file, but it is not restored.
            if (const Place object = plan_->place_of(*objects[index]); object.is_restorable()) {
                read_value(object);
            }
        }
    } catch (const MissingMember& missing) {
        throw placed(missing, "; a lenient restore would skip it");
    } catch (const Error& error) {
        throw placed(error, "");
    }
}

Root* NestedReader::open(const Heading& heading) {
    if (heading.storage == Storage::local || heading.storage == Storage::heap) {
        if (generated_number(heading.name, heap_prefix).has_value() != (heading.storage == Storage::heap)) {
            throw Error("heap objects, and no others, have names such as cxxray_heap_0", heading.name);
        }
        if (heading.type != last_type_.first || last_type_.first.empty()) {
            last_type_ = {heading.type, find_spelled(changes_->dictionary(), heading.type)};
        }
        return &plan_->declare(last_type_.second, heading.type, heading.name);
    }
    return plan_->open_listed(heading.name, heading.storage, heading.type);
}

void NestedReader::read_value(const Place& place) {
    read_or_skip(scanner_.position(), [&, start = scanner_.position()] {
        try {
            read_whole(place);
        } catch (const UnknownObject& unknown) {
            if (!changes_->is_lenient()) {
                throw;
            }
            plan_->skip_unknown(unknown, path_of(unknown), &place);
            scanner_.move_to(start);
            skip_value();
        }
    });
}

void NestedReader::read_old_value(OldValue& value, std::size_t depth) {
    check_nesting(depth, 0);
    if (read_old_leaf(value, depth)) {
        return;
    }
    if (scanner_.take('[')) {
        OldValues::resize(value, 0);
        read_items(']', [&] { read_old_value(OldValues::element(value, value.size()), depth + 1); });
    } else {
        scanner_.expect('{');
        read_items('}', [&] { read_old_value(OldValues::member(value, read_label()), depth + 1); });
    }
}

void NestedReader::read_whole(const Place& place) {
    current_ = place;
    scanner_.peek();
    changes_->seek(scanner_.position());
    require_suitable(place);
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
    const Shape* shape = Plan::pairing_of(list) == nullptr ? nullptr : Plan::pairing_of(list)->shape;
    std::size_t count = 0;
    scanner_.expect('[');
    read_items(']', [&] {
        current_ = list;
        scanner_.peek();
        read_or_skip(scanner_.position(), [&] {
            const Place element = changes_->element(list, count);
            require_within(element);
            read_value(element);
        });
        ++count;
    });
    current_ = list;
    const std::size_t end = scanner_.position();
    scanner_.look_at(start);
    changes_->seek(start);
    // An array may have grown since, but the file must have all that it says it has.
    if (is_container(type)) {
        changes_->resize(list, count);
    } else if (shape != nullptr && shape->form == Shape::Form::array && count < shape->counts[0]) {
        throw Error("the file's " + shape->text + " has " + std::to_string(shape->counts[0]) + " elements, not " +
                    std::to_string(count));
    } else if (shape == nullptr && count < type.fields.size()) {
        throw Error(type.name() + " has " + std::to_string(type.fields.size()) + " elements, not " +
                    std::to_string(count));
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
        current_ = record;
        if (const Capture capture = plan_->capture(record, name); capture.value != nullptr) {
            read_old_value(*capture.value, 0);
            if (capture.is_taken) {
                return;
            }
        }
        read_or_skip(value_start, [&] {
            scanner_.look_at(start);
            changes_->seek(start);
            const auto member = changes_->member(record, name);
            if (!member || !is_field_of(record, *member)) {
                throw no_such_member(record.type(), name);
            }
            current_ = member;
            if (!member->is_restorable()) {
                throw MissingMember("its io rule forbids restoring it");
            }
            scanner_.move_to(value_start);
            read_value(*member);
        });
    });
    current_ = record;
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
    if (version == 0 || version > nested_version) {
        throw Error("this runtime reads versions 1 to " + std::to_string(nested_version) + " of the format, not " +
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
