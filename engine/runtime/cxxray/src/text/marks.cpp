#include "marks.hpp"

#include "../restore/plan.hpp"
#include "scanner.hpp"

#include <charconv>

namespace cxxray::detail {
namespace {

bool starts_line(std::string_view text, std::size_t at) {
    const std::string_view before = text.substr(0, text.substr(0, at).find_last_not_of(" \t") + 1);
    return before.empty() || before == "\xef\xbb\xbf" || before.back() == '\n' || before.back() == '\r';
}

/// What the marks and the lines of a catalog start with.
constexpr std::string_view any_mark = checkpoint_mark.substr(0, checkpoint_mark.find("ch"));
static_assert(catalog_mark.substr(0, any_mark.size()) == any_mark);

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
    std::size_t start = 0;
    std::string catalog;
    // A catalog holds from the mark before it to the mark after it.
    const auto close_section = [&](std::size_t end) {
        if (!catalog.empty()) {
            changes.seek(end);
            Plan::of(changes).add_catalog(std::exchange(catalog, {}), start, end);
        }
        start = end;
    };
    for (auto at = text.find(any_mark); at != std::string_view::npos; at = text.find(any_mark, at + 1)) {
        if (starts_with(text.substr(at), catalog_mark) && starts_line(text, at)) {
            const std::string_view entry = text.substr(at + catalog_mark.size());
            catalog.append(entry.substr(0, entry.find_first_of("\r\n"))).push_back('\n');
        }
        if (!starts_with(text.substr(at), checkpoint_mark) || !starts_line(text, at)) {
            continue;
        }
        const std::string_view rest = text.substr(at + checkpoint_mark.size());
        if (starts_with(rest, checkpoint_end)) {
            close_section(at);
            is_open = false;
        } else if (!rest.empty() && is_digit(rest.front())) {
            std::uint32_t version = UINT32_MAX;
            std::from_chars(rest.data(), rest.data() + rest.size(), version);
            if (is_open || version > checkpoint_version) {
                fail(at, is_open ? cut : "the checkpoint needs a later release of cxxray");
            }
            close_section(at);
            is_open = is_marked = true;
        }
    }
    if (is_open) {
        fail(text.size(), cut);
    }
    close_section(text.size());
    return is_marked;
}

} // namespace cxxray::detail
