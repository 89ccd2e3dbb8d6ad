// Writes the checkpoint text: one statement for each value.
#include "writer.hpp"

#include <charconv>
#include <ostream>

namespace cxxray {
namespace detail {
namespace {

class CheckpointWriter final : public Writer {
public:
    CheckpointWriter(const Snapshot& snapshot, std::ostream& stream, bool has_marks)
        : Writer(snapshot, stream), has_marks_(has_marks) {}

private:
    void write_objects() override {
        if (has_marks_) {
            append_mark(checkpoint_mark, std::to_string(checkpoint_version));
        }
        text_ += "// Variable Declarations.\n";
        for (const Object* next : objects_) {
            const Allocation& object = start_object(*next);
            if (object.storage != Storage::local && object.storage != Storage::heap) {
                continue;
            }
            if (object.type->internals.spelling.stem.empty()) {
                text_ += object.type->declaration(path_);
            } else {
                text_.append(name_of(*object.type)).append(" ").append(path_);
            }
            end_statement();
        }
        text_ += "\n\n// Variable Assignments.\n";
        for (const Object* object : objects_) {
            write_value(start_object(*object).ref(), false);
        }
        if (has_marks_) {
            for (const std::string& entry : catalog()) {
                append_mark(catalog_mark, entry);
            }
            append_mark(checkpoint_mark, checkpoint_end);
        }
    }

    void append_mark(std::string_view mark, std::string_view rest) { text_.append(mark).append(rest).push_back('\n'); }

    void write_value(const Ref& value, bool is_output_only) {
        const Type& type = value.type();
        const Io& io = value.annotations().io;
        is_output_only = is_output_only || !is_restored(value.member());
        if (!io.save || (is_output_only && is_link(type))) {
            return;
        }
        const bool as_bytes = is_bytes(value);
        if (type.kind == Kind::adapted) {
            write_value(PlainValue(value).ref(), is_output_only);
            return;
        }
        if (is_composite(type) && !as_bytes) {
            write_composite(value, is_output_only);
            return;
        }
        start_statement({}, is_output_only);
        if (as_bytes) {
            append_bytes(text_, {static_cast<const char*>(value.address()), type.size});
        } else {
            append_leaf(value);
        }
        end_statement();
    }

    void write_composite(const Ref& value, bool is_output_only) {
        const Type& type = value.type();
        const Children children = children_of(value);
        const bool is_variant = type.kind == Kind::variant;
        if (is_variant || is_container(type)) {
            start_statement(std::string(is_variant ? select_keyword : resize_keyword) + ' ', is_output_only);
            text_ += std::to_string(is_variant ? type.internals.variant.index(value.address()) : children.size());
            end_statement();
        }
        if (is_number_run(type) && children.size() > 0 && !is_output_only) {
            write_numbers(*type.element, static_cast<const char*>(children[0].address()), children.size());
            return;
        }
        const std::size_t length = path_.size();
        for (std::size_t index = 0; index < children.size(); ++index) {
            if (const Ref child = children[index]) {
                children.append_step(path_, index);
                write_value(child, is_output_only);
                path_.erase(length);
            }
        }
    }

    /// These are most of a large checkpoint, so each line is put together over the one before.
    void write_numbers(const Type& type, const char* first, std::size_t count) {
        line_.assign(path_).append("[").append(2 * longest_plain_number, ' ');
        char* const index_start = &line_[path_.size() + 1];
        for (std::size_t index = 0; index < count; ++index) {
            Scalar scalar;
            std::memcpy(scalar.bytes.data(), first + (index * type.size), type.size);
            char* const value_start = std::copy_n("] = ", 4, std::to_chars(index_start, index_start + 20, index).ptr);
            if (char* end = put_plain_number(value_start, type, scalar)) {
                text_.append(line_.data(), static_cast<std::size_t>(std::copy_n(" ;\n", 3, end) - line_.data()));
                flush_if_full();
            } else {
                append_number(text_.append(line_.data(), value_start), type, scalar);
                end_statement();
            }
        }
    }

    void start_statement(std::string_view command, bool is_output_only) {
        if (is_output_only) {
            text_ += "// OUTPUT-ONLY: ";
        }
        if (!command.empty()) {
            text_ += command;
        }
        text_.append(path_).append(" = ");
    }

    void end_statement() {
        text_ += " ;\n";
        flush_if_full();
    }

    bool has_marks_;
    std::string line_;
};

} // namespace
} // namespace detail

void TextAgent::write(const Snapshot& snapshot, std::ostream& stream) {
    detail::CheckpointWriter(snapshot, stream, marks_ == Marks::written).write();
}

} // namespace cxxray
