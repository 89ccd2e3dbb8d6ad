#include "marks.hpp"

#include "scanner.hpp"

#include <charconv>

namespace cxxray::detail {
namespace {

bool starts_line(std::string_view text, std::size_t at) {
    const std::string_view before = text.substr(0, text.substr(0, at).find_last_not_of(" \t") + 1);
    return before.empty() || before == "\xef\xbb\xbf" || before.back() == '\n' || before.back() == '\r';
}

} // namespace

bool check_marks(std::string_view text, Changes& changes) {
    const auto fail = [&](std::size_t at, const std::string& cause) {
        changes.seek(at);
        throw changes.error(cause, {});
    };
    const std::string cut = "the checkpoint is cut short: the line '" + std::string(checkpoint_mark) +
                            std::string(checkpoint_end) +
                            "' is missing; use a whole copy, or delete its first line to take what is there";
    bool is_open = false;
    bool is_marked = false;
    for (auto at = text.find(checkpoint_mark); at != std::string_view::npos; at = text.find(checkpoint_mark, at + 1)) {
        if (!starts_line(text, at)) {
            continue;
        }
        const std::string_view rest = text.substr(at + checkpoint_mark.size());
        if (starts_with(rest, checkpoint_end)) {
            is_open = false;
        } else if (!rest.empty() && is_digit(rest.front())) {
            std::uint32_t version = UINT32_MAX;
            std::from_chars(rest.data(), rest.data() + rest.size(), version);
            if (is_open || version > checkpoint_version) {
                fail(at, is_open ? cut : "the checkpoint needs a later release of cxxray");
            }
            is_open = is_marked = true;
        }
    }
    if (is_open) {
        fail(text.size(), cut);
    }
    return is_marked;
}

} // namespace cxxray::detail
