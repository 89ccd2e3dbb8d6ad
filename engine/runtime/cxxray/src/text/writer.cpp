#include "writer.hpp"

#include <ostream>

namespace cxxray::detail {

void Writer::write() {
    try {
        write_objects(snapshot_->objects());
    } catch (const Error& error) {
        throw Error(error.cause(), path_);
    }
    flush();
}

void Writer::flush() {
    constexpr std::size_t room_for_marks = 100;
    written_ += text_.size();
    if (written_ > RestoreOptions().max_file_bytes - room_for_marks) {
        throw Error("a checkpoint of more than 4 GiB could not be restored; write its roots to several files");
    }
    stream_->write(text_.data(), static_cast<std::streamsize>(text_.size()));
    text_.clear();
}

void Writer::append_leaf(const Ref& value) {
    const Type& type = value.type();
    switch (type.kind) {
    case Kind::boolean:
    case Kind::integer:
    case Kind::floating:
    case Kind::enumeration: append_number(text_, type, RefAccess::load(value)); break;
    case Kind::string: append_quoted(text_, object_at<std::string>(value.address())); break;
    case Kind::pointer:
    case Kind::iterator: text_ += snapshot_->pointer_text(value); break;
    case Kind::opaque:
    case Kind::array:
    case Kind::sequence:
    case Kind::set:
    case Kind::map:
    case Kind::optional:
    case Kind::variant:
    case Kind::adapted:
    case Kind::atomic:
    case Kind::record: throw Error(why_opaque(type));
    }
}

Children Writer::children_of(const Ref& value) const {
    const Type& type = value.type();
    if (is_untagged_union(value)) {
        throw Error("a union that is not plain bytes needs a [Tag(...)] on the member that holds it");
    }
    if (type.kind == Kind::variant && type.internals.variant.index(value.address()) >= type.alternatives.size()) {
        throw Error("the variant is valueless");
    }
    return snapshot_->children(value);
}

void NestedWriter::write_value(const Ref& value, std::size_t depth) {
    const Type& type = value.type();
    if (is_bytes(value)) {
        write_bytes({static_cast<const char*>(value.address()), type.size});
    } else if (type.kind == Kind::adapted) {
        write_value(PlainValue(value).ref(), depth);
    } else if (type.kind == Kind::variant) {
        const Children alternatives = children_of(value);
        const std::size_t index = type.internals.variant.index(value.address());
        const std::string_view closer = start_alternative(index);
        append_index(path_, index);
        write_value(alternatives[index], depth);
        text_ += closer;
    } else if (is_composite(type)) {
        write_items(value, depth);
    } else {
        write_leaf(value);
    }
    flush_if_full();
}

void NestedWriter::write_items(const Ref& value, std::size_t depth) {
    const Type& type = value.type();
    const bool has_labels = has_named_members(type);
    const bool is_flat = type.kind != Kind::record && !is_composite(plain_of(*type.element));
    const Children children = children_of(value);
    const std::size_t length = path_.size();
    bool is_first = true;
    text_ += has_labels ? '{' : '[';
    for (std::size_t index = 0; index < children.size(); ++index) {
        const Ref child = children[index];
        if (!child || (has_labels && !is_restored(type.fields[index].member))) {
            continue;
        }
        separate(std::exchange(is_first, false), is_flat ? std::nullopt : std::optional(depth + 1));
        if (has_labels) {
            write_label(type.fields[index].name);
        }
        children.append_step(path_, index);
        write_value(child, depth + 1);
        path_.erase(length);
    }
    if (!is_first && !is_flat) {
        finish_items(depth);
    }
    text_ += has_labels ? '}' : ']';
}

} // namespace cxxray::detail
