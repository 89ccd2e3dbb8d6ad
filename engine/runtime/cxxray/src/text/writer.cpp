#include "writer.hpp"

#include "../evolve/catalog.hpp"

#include <ostream>

namespace cxxray::detail {

void Writer::write() {
    objects_ = survey_->reached();
    const auto is_fixed = [](const Object* object) { return object->allocation.storage != Storage::heap; };
    fixed_count_ =
        static_cast<std::size_t>(std::partition_point(objects_.begin(), objects_.end(), is_fixed) - objects_.begin());
    try {
        write_objects();
    } catch (const Error& error) {
        throw Error(error.cause(), path_ + error.path());
    }
    flush();
}

const Allocation& Writer::start_object(const Object& object) {
    path_.clear();
    survey_->append_name(path_, object.rank);
    survey_->start_writing(object);
    return object.allocation;
}

std::size_t Writer::number_of(std::size_t rank) const {
    const auto fixed_end = objects_.begin() + static_cast<std::ptrdiff_t>(fixed_count_);
    if (fixed_end != objects_.end() && rank >= (*fixed_end)->rank && rank != unranked) {
        return fixed_count_ + (rank - (*fixed_end)->rank);
    }
    const auto found =
        std::partition_point(objects_.begin(), fixed_end, [&](const Object* it) { return it->rank < rank; });
    if (found == fixed_end || (*found)->rank != rank) {
        throw Error("the pointer leads to an object that is not written");
    }
    return static_cast<std::size_t>(found - objects_.begin());
}

const std::string& Writer::name_of(const Type& type) {
    const auto [entry, is_new] = names_.try_emplace(&type);
    return is_new ? entry->second = type.name() : entry->second;
}

std::vector<std::string> Writer::catalog() const {
    CatalogWriter catalog;
    for (const Object* object : objects_) {
        catalog.add(object->allocation);
    }
    return catalog.finish();
}

void Writer::send(std::string_view bytes) {
    constexpr std::size_t room_for_marks = 100;
    written_ += bytes.size();
    if (written_ > RestoreOptions().max_file_bytes - room_for_marks) {
        throw Error("a checkpoint of more than 4 GiB could not be restored; write its roots to several files");
    }
    stream_->write(bytes.data(), static_cast<std::streamsize>(bytes.size()));
}

void Writer::flush() {
    send(text_);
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
    case Kind::iterator:
        steps_.clear();
        if (is_null(value)) {
            text_ += "NULL";
        } else if (const auto rank = survey_->target_of(value, steps_)) {
            append_target(*rank);
            text_ += steps_;
        } else {
            append_quoted(text_, static_cast<const char*>(pointer_value(value)));
        }
        break;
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
