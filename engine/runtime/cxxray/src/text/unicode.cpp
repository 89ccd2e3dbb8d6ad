#include "unicode.hpp"

#include "scanner.hpp"

#include <array>

namespace cxxray::detail {
namespace {

bool is_surrogate(std::uint32_t point) { return point >= 0xd800 && point <= 0xdfff; }

std::uint32_t take_utf8(std::string_view& text) {
    const std::uint32_t lead = static_cast<unsigned char>(text.front());
    const unsigned following = (lead >= 0xc0 ? 1U : 0U) + (lead >= 0xe0 ? 1U : 0U) + (lead >= 0xf0 ? 1U : 0U);
    const std::string_view spelled = text.substr(0, following + 1);
    std::uint32_t point = following == 0 ? lead : lead & (0x3fU >> following);
    for (const char next : spelled.substr(1)) {
        point = (point << 6U) | (static_cast<unsigned char>(next) & 0x3fU);
    }
    // Only a well-formed sequence is spelled the same again.
    std::string again;
    append_utf8(again, point);
    if (again != spelled || is_surrogate(point) || point > 0x10ffff) {
        throw Error("a string for wide characters must be UTF-8");
    }
    text.remove_prefix(spelled.size());
    return point;
}

} // namespace

void append_utf8(std::string& text, std::uint32_t point) {
    constexpr std::array<std::uint32_t, 4> leads = {0x00, 0xc0, 0xe0, 0xf0};
    unsigned following = (point >= 0x80 ? 1U : 0U) + (point >= 0x800 ? 1U : 0U) + (point >= 0x10000 ? 1U : 0U);
    text += static_cast<char>(leads[following] | (point >> (6 * following)));
    while (following > 0) {
        --following;
        text += static_cast<char>(0x80U | ((point >> (6 * following)) & 0x3fU));
    }
}

std::optional<std::string> from_utf16(std::string_view file) {
    const bool is_big_endian = starts_with(file, "\xfe\xff");
    if (!is_big_endian && !starts_with(file, "\xff\xfe")) {
        return std::nullopt;
    }
    constexpr std::uint32_t replacement = 0xfffd;
    const auto unit_at = [&](std::size_t at) {
        const auto byte = [&](bool is_second) -> std::uint32_t {
            return static_cast<unsigned char>(file[is_second ? at + 1 : at]);
        };
        return at + 1 < file.size() ? (byte(!is_big_endian) << 8U) | byte(is_big_endian) : replacement;
    };
    std::string text;
    for (std::size_t at = 2; at < file.size(); at += 2) {
        std::uint32_t point = unit_at(at);
        if (const std::uint32_t low = unit_at(at + 2);
            is_surrogate(point) && point < 0xdc00 && is_surrogate(low) && low >= 0xdc00) {
            point = 0x10000 + ((point - 0xd800) << 10U) + (low - 0xdc00);
            at += 2;
        }
        append_utf8(text, is_surrogate(point) ? replacement : point);
    }
    return text;
}

std::u32string code_units(std::string_view text, std::size_t unit_bytes) {
    std::u32string units;
    while (!text.empty()) {
        if (unit_bytes == 1) {
            units.push_back(static_cast<unsigned char>(text.front()));
            text.remove_prefix(1);
        } else if (const std::uint32_t point = take_utf8(text); unit_bytes == 2 && point > 0xffff) {
            units.push_back(0xd800 + ((point - 0x10000) >> 10U));
            units.push_back(0xdc00 + (point & 0x3ffU));
        } else {
            units.push_back(point);
        }
    }
    return units;
}

} // namespace cxxray::detail
