// Writing and restoring: streams, files and the agent.
#include "../../image.hpp"
#include "../image/file_layout.hpp"
#include "../restore/plan.hpp"
#include "../text/floats.hpp"
#include "../text/scanner.hpp"
#include "../text/unicode.hpp"
#include "hooks.hpp"
#include "replacement.hpp"
#include "survey.hpp"

#include <fstream>
#include <sstream>

namespace cxxray {
namespace detail {
namespace {

std::size_t max_file_bytes(const RestoreOptions& options) {
    return std::min<std::size_t>(options.max_file_bytes, RestoreOptions().max_file_bytes);
}

Error too_long(const RestoreOptions& options) {
    return Error("the checkpoint is longer than " + std::to_string(max_file_bytes(options)) +
                 " bytes, which is RestoreOptions::max_file_bytes");
}

/// Reads at most one chunk more than `limit`.
std::string read_stream(std::istream& stream, std::size_t limit) {
    constexpr std::size_t chunk_bytes = 1U << 16U;
    std::string text;
    text.reserve(std::min(static_cast<std::size_t>(std::max<std::streamsize>(stream.rdbuf()->in_avail(), 0)), limit) +
                 chunk_bytes);
    while (stream && text.size() <= limit) {
        const std::size_t size = text.size();
        text.resize(size + chunk_bytes);
        stream.read(&text[size], chunk_bytes);
        text.resize(size + static_cast<std::size_t>(stream.gcount()));
    }
    return text;
}

/// What a string stream has yet to give. It is taken where it lies, which saves a copy.
struct StringBuffer : std::stringbuf {
    static std::optional<std::string_view> take_rest([[maybe_unused]] std::istream& stream) {
#if defined(__cpp_rtti)
        auto* buffer = dynamic_cast<std::stringbuf*>(stream.rdbuf());
        if (buffer != nullptr && buffer->sgetc() != traits_type::eof()) {
            const char* first = (buffer->*&StringBuffer::gptr)();
            // Seeking brings the end of what can be read up to date with what was written.
            buffer->pubseekoff(0, std::ios::end, std::ios::in);
            return std::string_view(first, static_cast<std::size_t>((buffer->*&StringBuffer::gptr)() - first));
        }
#endif
        return std::nullopt;
    }
};

void search_from(Survey& survey, const Allocations& allocations, const std::vector<std::string>& names) {
    if (names.empty()) {
        survey.search_all();
        return;
    }
    std::vector<const Allocation*> roots;
    for (const std::string& name : names) {
        roots.push_back(allocations.find(name));
        if (roots.back() == nullptr) {
            throw Error("nothing is named " + excerpt(name));
        }
    }
    survey.search(roots);
}

void run_before_save(const Allocations& allocations, const std::vector<std::string>& roots) {
    if (HookRunner hooks(Moment::before_save); hooks.has_any()) {
        Survey survey(allocations);
        search_from(survey, allocations, roots);
        const std::vector<const Allocation*> objects = survey.objects();
        for (auto object = objects.rbegin(); object != objects.rend(); ++object) {
            hooks.run((*object)->ref());
        }
    }
}

void require_current_exports(Survey& survey) {
    for (const Object* object : survey.reached()) {
        if (const Type* outdated = object->allocation.type->internals.outdated_part) {
            std::string name;
            survey.append_name(name, object->rank);
            throw Error(outdated->name() + " has a member that its export lacks; export it again, with the macros "
                                           "and flags of this build",
                        name);
        }
    }
}

/// The text as an editor shows it, unless it is that already.
std::optional<std::string> decoded(std::string_view file) {
    std::optional<std::string> text = from_utf16(file);
    file = text ? *text : file;
    const std::size_t line_end = file.find_first_of("\r\n");
    if (line_end != std::string_view::npos && file[line_end] == '\r' && file.substr(line_end + 1, 1) != "\n") {
        text = std::string(file);
        std::replace(text->begin(), text->end(), '\r', '\n');
    }
    return text;
}

/// Reads a built-in format, which the start of the text tells.
void read_any_format(std::string_view text, Changes& changes) {
    Scanner start(text);
    start.skip_byte_order_mark();
    if (starts_with(text, image::magic)) {
        ImageAgent().read(text, changes);
    } else if (starts_with(text, binary::magic)) {
        BinaryAgent().read(text, changes);
    } else if (start.peek() == '{') {
        JsonAgent().read(text, changes);
    } else if (starts_with(start.rest(), graph_magic)) {
        GraphAgent().read(text, changes);
    } else {
        TextAgent().read(text, changes);
    }
}

} // namespace
} // namespace detail

Result Manager::write(std::ostream& stream, const std::vector<std::string>& roots) const {
    try {
        detail::run_before_save(*allocations_, roots);
        const detail::ExactArithmetic exact;
        detail::Survey survey(*allocations_);
        detail::search_from(survey, *allocations_, roots);
        detail::require_current_exports(survey);
        if (std::optional<Error> refusal = survey.refusal()) {
            return {std::move(refusal), {}};
        }
        TextAgent text;
        (agent_ != nullptr ? *agent_ : text).write(Snapshot(survey), stream);
    } catch (const Error& error) {
        return {error, {}};
    }
    return stream.flush() ? Result() : Result{Error("the stream did not take the whole checkpoint"), {}};
}

Result Manager::write_file(const std::string& path, const std::vector<std::string>& roots) const {
    try {
        detail::Replacement replacement(path);
        std::ofstream file(replacement.draft(), std::ios::binary);
        Result result = file ? write(file, roots) : Result();
        file.close();
        if (!file) {
            throw detail::file_error("write", path);
        }
        if (result) {
            replacement.commit();
        }
        return result;
    } catch (const Error& error) {
        return {error, {}};
    }
}

Result Manager::restore(std::istream& stream, const RestoreOptions& options) {
    if (!stream) {
        return {Error("the stream is not open for reading"), {}};
    }
    if (const auto text = detail::StringBuffer::take_rest(stream)) {
        return restore_text(*text, options);
    }
    std::string text = detail::read_stream(stream, detail::max_file_bytes(options));
    if (stream.bad()) {
        return {Error("the checkpoint could not be read to its end"), {}};
    }
    stream.clear();
    return restore(text, &text, options);
}

Result Manager::restore_file(const std::string& path, const RestoreOptions& options) {
    std::ifstream file(path, std::ios::binary);
    return file ? restore(file, options) : Result{detail::file_error("read", path), {}};
}

Result Manager::restore_text(std::string_view text, const RestoreOptions& options) {
    return restore(text, nullptr, options);
}

Result Manager::restore(std::string_view text, std::string* owner, const RestoreOptions& options) {
    if (text.empty() || text.size() > detail::max_file_bytes(options)) {
        return {text.empty() ? Error("the checkpoint is empty") : detail::too_long(options), {}};
    }
    // A program's own format may start with any bytes.
    const std::optional<std::string> decoded = agent_ == nullptr ? detail::decoded(text) : std::nullopt;
    text = decoded ? *decoded : text;
    detail::Plan plan(*dictionary_, *allocations_, text, options);
    try {
        Changes changes(plan);
        if (const detail::ExactArithmetic exact; agent_ != nullptr) {
            agent_->read(text, changes);
        } else {
            detail::read_any_format(text, changes);
        }
        plan.migrate();
        plan.check();
        plan.prepare();
    } catch (const Error& error) {
        return {error.line() == 0 ? plan.error(error.cause(), error.path()) : error, plan.take_warnings()};
    }
    if (owner != nullptr && !plan.has_packed_values()) {
        std::string().swap(*owner);
    }
    plan.apply();
    return {std::nullopt, plan.take_warnings(), plan.not_given()};
}

} // namespace cxxray
