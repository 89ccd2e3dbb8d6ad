// Writes the checkpoint text: one statement for each value.
#include "writer.hpp"

namespace cxxray {
namespace detail {
namespace {

class TextWriter final : public Writer {
public:
    using Writer::Writer;

private:
    void write_objects(const std::vector<const Allocation*>& objects) override {
        text_ += "// Variable Declarations.\n";
        for (const Allocation* object : objects) {
            if (object->storage == Storage::local || object->storage == Storage::heap) {
                text_ += object->type->declaration(object->name);
                end_statement();
            }
        }
        text_ += "\n\n// Variable Assignments.\n";
        for (const Allocation* object : objects) {
            path_ = object->name;
            write_value(object->ref(), false);
        }
    }

    void write_value(const Ref& value, bool is_output_only) {
        const Type& type = value.type();
        const Io& io = value.annotations().io;
        is_output_only = is_output_only || !io.restore;
        if (!io.save || (is_output_only && is_link(type))) {
            return;
        }
        const bool as_bytes = is_bytes(value);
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
            start_statement(is_variant ? "SELECT_STL " : "RESIZE_STL ", is_output_only);
            text_ += std::to_string(is_variant ? type.internals.variant.index(value.address()) : children.size());
            end_statement();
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

    void start_statement(std::string_view command, bool is_output_only) {
        if (is_output_only) {
            text_ += "// OUTPUT-ONLY: ";
        }
        text_.append(command).append(path_).append(" = ");
    }

    void end_statement() {
        text_ += " ;\n";
        flush_if_full();
    }
};

} // namespace
} // namespace detail

void TextAgent::write(const Snapshot& snapshot, std::ostream& stream) { detail::TextWriter(snapshot, stream).write(); }

} // namespace cxxray
