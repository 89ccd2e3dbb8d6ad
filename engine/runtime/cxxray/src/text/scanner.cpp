#include "scanner.hpp"

#include <charconv>

namespace cxxray::detail {
namespace {

bool continues_word(char character) { return is_letter(character) || is_digit(character); }

/// Reads up to `most` digits as one byte, and returns how many there were.
std::size_t escaped_byte(std::string_view digits, std::size_t most, int base, std::string& value) {
    digits = digits.substr(0, most);
    unsigned byte = 0;
    const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), byte, base);
    if (error != std::errc() || byte > 0xff) {
        return 0;
    }
    value += static_cast<char>(byte);
    return static_cast<std::size_t>(end - digits.data());
}

} // namespace

std::string excerpt(std::string_view text) {
    constexpr std::size_t most = 60;
    return "'" + std::string(text.substr(0, most)) + (text.size() > most ? "...'" : "'");
}

std::size_t unescape(std::string_view text, std::string& value) {
    if (const std::size_t index = escape_letters.find(text.front());
        index != std::string_view::npos || text.front() == '\'') {
        value += index == std::string_view::npos ? '\'' : escaped_bytes[index];
        return 1;
    }
    // ICG2 wrote a high byte with its sign extended.
    constexpr std::string_view extended = "xffffff";
    if (std::string byte; starts_with(text, extended) && escaped_byte(text.substr(extended.size()), 2, 16, byte) == 2 &&
                          static_cast<unsigned char>(byte.front()) >= 0x80) {
        value += byte;
        return extended.size() + 2;
    }
    if (const std::size_t used = text.front() == 'x' ? escaped_byte(text.substr(1), 2, 16, value) : 0) {
        return 1 + used;
    }
    value += '\\';
    return 0;
}

void Scanner::skip_comments() {
    while (starts_with(rest(), "//") || starts_with(rest(), "/*")) {
        const bool is_block = text_[position_ + 1] == '*';
        const std::size_t end = is_block ? text_.find("*/", position_ + 2) : text_.find_first_of("\r\n", position_);
        if (is_block && end == std::string_view::npos) {
            token_start_ = position_;
            throw Error("this comment is never closed");
        }
        position_ = end == std::string_view::npos ? text_.size() : end + (is_block ? 2 : 1);
        while (position_ < text_.size() && is_space(text_[position_])) {
            ++position_;
        }
    }
}

bool Scanner::take(std::string_view symbol) {
    const bool is_next = peek() == symbol.front() && starts_with(rest(), symbol);
    position_ += is_next ? symbol.size() : 0;
    return is_next;
}

bool Scanner::take_word(std::string_view word) {
    const bool is_next = peek() == word.front() && starts_with(rest(), word) &&
                         (rest().size() == word.size() || !continues_word(rest()[word.size()]));
    position_ += is_next ? word.size() : 0;
    return is_next;
}

void Scanner::expect(char wanted) {
    if (!take(wanted)) {
        fail_expecting(std::string("'") + wanted + "'");
    }
}

void Scanner::fail_expecting(const std::string& wanted) {
    const bool is_over = at_end();
    const std::string found = is_over ? "the end of the text" : excerpt(rest().substr(0, rest().find_first_of("\r\n")));
    throw Error("expected " + wanted + ", but found " + (!is_over && peek() == '\0' ? "a zero byte" : found));
}

bool Scanner::at_unnamed() const { return starts_with(rest(), "(unnamed ") || starts_with(rest(), "(anonymous "); }

bool Scanner::at_name() {
    const char next = peek();
    return is_letter(next) || (next == ':' && starts_with(rest(), "::")) || (next == '(' && at_unnamed());
}

void Scanner::skip_bracketed(char opening, char closing) {
    std::size_t depth = 0;
    do {
        if (position_ == text_.size() || text_[position_] == '\n' || text_[position_] == ';') {
            throw Error(std::string("a '") + opening + "' in this name is never closed");
        }
        depth += text_[position_] == opening ? 1 : 0;
        depth -= text_[position_] == closing ? 1 : 0;
        ++position_;
    } while (depth > 0);
}

std::string_view Scanner::name() {
    if (!at_name()) {
        fail_expecting("a name");
    }
    const std::size_t start = position_;
    for (;;) {
        while (position_ < text_.size() && continues_word(text_[position_])) {
            ++position_;
        }
        const std::size_t next = text_.find_first_not_of(' ', position_);
        if (next != std::string_view::npos && text_[next] == '<') {
            position_ = next;
            skip_bracketed('<', '>');
        } else if ((position_ == start || text_[position_ - 1] == ':') && at_unnamed()) {
            skip_bracketed('(', ')');
        }
        if (!starts_with(rest(), "::")) {
            return since(start);
        }
        position_ += 2;
    }
}

std::size_t Scanner::count() {
    take('+');
    if (!is_digit(peek())) {
        fail_expecting("a whole number");
    }
    std::size_t value = 0;
    const auto [end, error] = std::from_chars(text_.data() + position_, text_.data() + text_.size(), value);
    position_ = static_cast<std::size_t>(end - text_.data());
    if (error != std::errc()) {
        throw Error(excerpt(since(token_start_)) + " is too large for a size or an index");
    }
    return value;
}

std::string_view Scanner::scalar() {
    const char first = peek();
    const std::size_t start = position_;
    if (first == '\'') {
        // Trick writes a quote and a backslash bare, as ''' and '\'.
        const bool is_bare = rest().size() > 2 && rest()[2] == '\'' && !starts_with(rest(), "'\\''");
        position_ = std::min(position_ + (is_bare ? 2 : 3), text_.size());
        until('\'');
        return since(start);
    }
    if (!is_digit(first) && first != '-' && first != '+' && first != '.') {
        if (!at_name()) {
            fail_expecting("a value");
        }
        return name();
    }
    for (++position_; position_ < text_.size(); ++position_) {
        const char next = text_[position_];
        if (is_digit(next) || next == '.' || is_letter(next)) {
            continue;
        }
        const auto previous = static_cast<unsigned char>(text_[position_ - 1]) | 0x20U;
        if ((next != '-' && next != '+') || (previous != 'e' && previous != 'p')) {
            break;
        }
    }
    return since(start);
}

std::string Scanner::string() {
    expect('"');
    std::string value;
    while (position_ < text_.size() && text_[position_] != '\n') {
        const char next = text_[position_++];
        if (next == '"') {
            return value;
        }
        if (next == '\\' && position_ < text_.size()) {
            position_ += unescape(rest(), value);
        } else {
            value += next;
        }
    }
    throw Error("this string is not closed on its line");
}

std::string_view Scanner::quoted() {
    expect('"');
    for (const std::size_t start = position_; position_ < text_.size() && text_[position_] != '\n'; ++position_) {
        if (text_[position_] == '"') {
            return text_.substr(start, position_++ - start);
        }
        position_ += text_[position_] == '\\' && position_ + 1 < text_.size() ? 1 : 0;
    }
    throw Error("this string is not closed on its line");
}

std::string_view Scanner::parenthesized() {
    expect('(');
    const std::size_t start = position_--;
    skip_bracketed('(', ')');
    return text_.substr(start, position_ - 1 - start);
}

std::string_view Scanner::until(char closing) {
    const std::size_t start = position_;
    while (position_ < text_.size() && text_[position_] != '\n') {
        if (text_[position_++] == closing) {
            return text_.substr(start, position_ - 1 - start);
        }
    }
    throw Error(std::string("the closing ") + closing + " is missing from this line");
}

} // namespace cxxray::detail
