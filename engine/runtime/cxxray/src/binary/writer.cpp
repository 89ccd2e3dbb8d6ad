// Writes the binary format, which docs/reference/binary.md specifies.
#include "../text/writer.hpp"
#include "bytes.hpp"
#include "runs.hpp"

namespace cxxray {
namespace detail::binary {
namespace {

/// No library gives an unordered container with one element more buckets than this by itself.
constexpr std::size_t usual_buckets = 13;

class BinaryWriter final : public Writer {
public:
    using Writer::Writer;

private:
    /// A run of fields, or else one that takes a look.
    struct Step {
        Run run;
        std::size_t field = 0;
    };

    void send(std::string_view bytes) override {
        checksum_.add(bytes);
        Writer::send(bytes);
    }

    void write_objects() override {
        text_ += magic;
        append_fixed(text_, version);
        append_fixed(text_, is_big_endian() ? big_endian_unions : 0);
        std::string entries;
        for (const std::string& entry : catalog()) {
            entries.append(entry).push_back('\n');
        }
        append_text(text_, entries);
        write_headings();
        for (const Object* object : objects_) {
            write_value(start_object(*object).ref());
        }
        flush();
        append_fixed(text_, checksum_.value());
    }

    void write_headings() {
        std::unordered_map<std::string_view, std::size_t> by_name;
        std::unordered_map<const Type*, std::size_t> types;
        append_varying(text_, objects_.size());
        for (const Object* next : objects_) {
            const Allocation& object = next->allocation;
            const std::size_t known = by_name.size();
            const auto [type, is_new] = types.try_emplace(object.type);
            type->second = is_new ? by_name.try_emplace(name_of(*object.type), known).first->second : type->second;
            append_varying(text_, (type->second * 4) + static_cast<std::size_t>(object.storage));
            if (type->second == known) {
                append_text(text_, name_of(*object.type));
            }
            if (object.storage != Storage::heap) {
                append_text(text_, object.name);
            }
            flush_if_full();
        }
    }

    void write_value(const Ref& value) {
        const Type& type = value.type();
        if (is_bytes(value)) {
            text_.append(static_cast<const char*>(value.address()), type.size);
        } else if (type.kind == Kind::adapted) {
            write_value(PlainValue(value).ref());
        } else if (type.kind == Kind::record) {
            write_fields(value);
        } else if (type.kind == Kind::variant) {
            const Children alternatives = children_of(value);
            const std::size_t index = type.internals.variant.index(value.address());
            append_varying(text_, index);
            write_child(alternatives, index);
        } else if (is_composite(type)) {
            write_elements(value);
        } else if (is_link(type)) {
            write_link(value);
        } else if (type.kind == Kind::string) {
            append_text(text_, object_at<std::string>(value.address()));
        } else if (is_number(type)) {
            write_number(type, RefAccess::load(value));
        } else {
            throw Error(why_opaque(type));
        }
        flush_if_full();
    }

    /// The path is put together only on the way out of an error.
    void write_child(const Children& children, std::size_t index) {
        try {
            write_value(children[index]);
        } catch (const Error& error) {
            std::string step = "@";
            children.append_step(step, index);
            throw Error(error.cause(), step.substr(1) + error.path());
        }
    }

    void write_number(const Type& type, Scalar number) {
        if (is_long_double(type)) {
            text_ += quadruple_of(number);
            return;
        }
        number = type.kind == Kind::boolean ? Scalar::of(number.bytes[0] != 0) : number;
        reorder(number.bytes.data(), type.size);
        text_.append(reinterpret_cast<const char*>(number.bytes.data()), type.size);
    }

    void write_link(const Ref& link) {
        std::string steps;
        if (is_null(link)) {
            append_varying(text_, null_link);
        } else if (const auto rank = survey_->target_of(link, steps)) {
            append_varying(text_, first_link + (number_of(*rank) * 2) + (steps.empty() ? 0 : 1));
            if (!steps.empty()) {
                append_text(text_, steps);
            }
        } else {
            append_varying(text_, text_link);
            append_text(text_, static_cast<const char*>(pointer_value(link)));
        }
    }

    const std::vector<Step>& steps_of(const Type& record) {
        const auto [entry, is_new] = steps_.try_emplace(&record);
        std::vector<Step>& steps = entry->second;
        for (std::size_t index = 0; is_new && index < record.fields.size(); ++index) {
            const bool joins =
                !is_restored(record.fields[index].member) ||
                (!steps.empty() && !steps.back().run.fields.empty() && steps.back().run.add_field(record, index, 0));
            if (!joins) {
                steps.emplace_back(Step{{}, index}).run.add_field(record, index, 0);
            }
        }
        return steps;
    }

    void write_fields(const Ref& record) {
        const Type& type = record.type();
        const Children fields = children_of(record);
        for (const Step& step : steps_of(type)) {
            if (!step.run.fields.empty()) {
                step.run.pack(text_, record.address());
                continue;
            }
            const bool is_tagged = type.is_union || !type.fields[step.field].member->placement.selector.empty();
            if (is_tagged) {
                text_ += fields[step.field] ? '\1' : '\0';
            }
            if (!is_tagged || fields[step.field]) {
                write_child(fields, step.field);
            }
        }
    }

    const Run* run_of(const Type& element) {
        const auto [entry, is_new] = runs_.try_emplace(&element);
        if (Run run; is_new && run.add(element, 0)) {
            entry->second = std::move(run);
        }
        return entry->second ? &*entry->second : nullptr;
    }

    void write_elements(const Ref& value) {
        const Type& type = value.type();
        const ContainerOperations& operations = type.internals.container;
        const Children elements = children_of(value);
        if (type.kind != Kind::array) {
            append_varying(text_, elements.size());
        }
        const Run* run = operations.bits.get == nullptr && elements.size() > 0 ? run_of(*type.element) : nullptr;
        if (run != nullptr && run->is_block(type.element->size) && operations.list == nullptr) {
            write_block({static_cast<const char*>(elements[0].address()), elements.size() * type.element->size});
        } else {
            for (std::size_t index = 0; index < elements.size(); ++index) {
                run != nullptr ? run->pack(text_, elements[index].address()) : write_child(elements, index);
                flush_if_full();
            }
        }
        if (is_keyed(type)) {
            write_iteration(value, elements);
        }
    }

    void write_block(std::string_view block) {
        constexpr std::size_t worth_a_call = 1U << 14U;
        if (block.size() < worth_a_call) {
            text_ += block;
        } else {
            flush();
            send(block);
        }
    }

    /// Addresses would decide the order of keys that hold pointers, so that one is not kept.
    void write_iteration(const Ref& keyed, const Children& elements) {
        const ContainerOperations& operations = keyed.type().internals.container;
        const Buckets buckets = operations.buckets == nullptr || has_pointer_keys(keyed.type())
                                    ? Buckets()
                                    : operations.buckets(keyed.address());
        const bool matters = buckets.count > (elements.size() > 1 ? 0 : usual_buckets);
        append_varying(text_, matters ? buckets.count : 0);
        if (!matters) {
            return;
        }
        append_fixed(text_, buckets.max_load);
        std::vector<void*> written(elements.size());
        for (std::size_t index = 0; index < written.size(); ++index) {
            written[index] = elements[index].address();
        }
        for (const std::size_t position : positions_in(written, keyed.address(), operations.list)) {
            append_varying(text_, position);
            flush_if_full();
        }
    }

    Checksum checksum_;
    std::unordered_map<const Type*, std::vector<Step>> steps_;
    std::unordered_map<const Type*, std::optional<Run>> runs_;
};

} // namespace
} // namespace detail::binary

void BinaryAgent::write(const Snapshot& snapshot, std::ostream& stream) {
    detail::binary::BinaryWriter(snapshot, stream).write();
}

} // namespace cxxray
