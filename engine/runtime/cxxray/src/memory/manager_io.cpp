// Writing and restoring: streams, files and the agent.
#include "../../image.hpp"
#include "../image/file_layout.hpp"
#include "../restore/plan.hpp"
#include "../text/scanner.hpp"
#include "../text/unicode.hpp"
#include "survey.hpp"

#include <cerrno>
#include <cstdio>
#include <fstream>
#include <random>
#include <sstream>

namespace cxxray {
namespace detail {
namespace {

Error file_error(const char* action, const std::string& path) {
    return Error(std::string("cannot ") + action + " " + path + ": " + std::generic_category().message(errno));
}

std::size_t max_file_bytes(const RestoreOptions& options) {
    return std::min<std::size_t>(options.max_file_bytes, UINT32_MAX - 1);
}

Error too_long(const RestoreOptions& options) {
    return Error("the checkpoint is longer than " + std::to_string(max_file_bytes(options)) +
                 " bytes; raise RestoreOptions::max_file_bytes if that is meant");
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

/// Reads a built-in format, which the start of the text tells.
void read_any_format(std::string_view text, Changes& changes) {
    Scanner start(text);
    start.skip_byte_order_mark();
    if (starts_with(text, image::magic)) {
        ImageAgent().read(text, changes);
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
        detail::Survey survey(*allocations_);
        detail::search_from(survey, *allocations_, roots);
        if (const std::vector<Error> problems = survey.problems(1); !problems.empty()) {
            return {problems.front(), {}};
        }
        TextAgent text;
        (agent_ != nullptr ? *agent_ : text).write(Snapshot(survey), stream);
    } catch (const Error& error) {
        return {error, {}};
    }
    return stream.flush() ? Result() : Result{Error("the stream did not take the whole checkpoint"), {}};
}

Result Manager::write_file(const std::string& path, const std::vector<std::string>& roots) const {
    const std::string draft = path + "." + std::to_string(std::random_device()()) + ".partial";
    std::ofstream file(draft, std::ios::binary);
    if (!file) {
        return {detail::file_error("write", path), {}};
    }
    Result result = write(file, roots);
    file.close();
    if (!file || (result && std::rename(draft.c_str(), path.c_str()) != 0)) {
        result.error = detail::file_error("write", path);
    }
    if (!result) {
        static_cast<void>(std::remove(draft.c_str()));
    }
    return result;
}

Result Manager::restore(std::istream& stream, const RestoreOptions& options) {
    if (!stream) {
        return {Error("the stream is not open for reading"), {}};
    }
    if (const auto text = detail::StringBuffer::take_rest(stream)) {
        return restore_text(*text, options);
    }
    const std::string text = detail::read_stream(stream, detail::max_file_bytes(options));
    if (stream.bad()) {
        return {Error("the checkpoint could not be read to its end"), {}};
    }
    stream.clear();
    return restore_text(text, options);
}

Result Manager::restore_file(const std::string& path, const RestoreOptions& options) {
    std::ifstream file(path, std::ios::binary);
    return file ? restore(file, options) : Result{detail::file_error("read", path), {}};
}

Result Manager::restore_text(std::string_view text, const RestoreOptions& options) {
    if (text.empty() || text.size() > detail::max_file_bytes(options)) {
        return {text.empty() ? Error("the checkpoint is empty") : detail::too_long(options), {}};
    }
    // A program's own format may start with any bytes.
    const std::optional<std::string> decoded = agent_ == nullptr ? detail::from_utf16(text) : std::nullopt;
    text = decoded ? *decoded : text;
    detail::Plan plan(*dictionary_, *allocations_, text, options);
    try {
        Changes changes(plan);
        if (agent_ != nullptr) {
            agent_->read(text, changes);
        } else {
            detail::read_any_format(text, changes);
        }
        plan.check();
    } catch (const Error& error) {
        return {error.line() == 0 ? plan.error(error.cause(), error.path()) : error, plan.take_warnings()};
    }
    plan.apply();
    return {std::nullopt, plan.take_warnings()};
}

} // namespace cxxray
