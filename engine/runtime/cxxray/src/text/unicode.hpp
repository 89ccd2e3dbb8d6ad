// Text between UTF-8, UTF-16 and UTF-32.
#ifndef CXXRAY_SRC_TEXT_UNICODE_HPP
#define CXXRAY_SRC_TEXT_UNICODE_HPP

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace cxxray::detail {

void append_utf8(std::string& text, std::uint32_t point);
/// A file in UTF-8, if it starts with the byte order mark of UTF-16, as those from PowerShell's `>` do.
std::optional<std::string> from_utf16(std::string_view file);
/// Text in the encoding of characters of so many bytes. Throws Error if they are wide and it is not UTF-8.
std::u32string code_units(std::string_view text, std::size_t unit_bytes);

} // namespace cxxray::detail

#endif
