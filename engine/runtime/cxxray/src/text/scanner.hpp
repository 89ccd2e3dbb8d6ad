// Cuts declarations, paths and checkpoints into their words.
#ifndef CXXRAY_SRC_TEXT_SCANNER_HPP
#define CXXRAY_SRC_TEXT_SCANNER_HPP

#include "../../detail/facts.hpp"
#include "../../dictionary.hpp"
#include "../../error.hpp"

namespace cxxray::detail {

inline bool is_digit(char character) { return character >= '0' && character <= '9'; }

inline bool is_letter(char character) {
    const auto byte = static_cast<unsigned char>(character);
    return byte == '_' || byte == '$' || byte >= 0x80 || ((byte | 0x20U) >= 'a' && (byte | 0x20U) <= 'z');
}

inline bool starts_with(std::string_view text, std::string_view prefix) {
    return text.size() >= prefix.size() && text.compare(0, prefix.size(), prefix) == 0;
}

/// `text` in single quotes, cut short if it is long.
std::string excerpt(std::string_view text);

/// Each call first passes over white space and comments. What is malformed throws Error.
class Scanner {
public:
    explicit Scanner(std::string_view text) : text_(text) {}

    std::size_t position() const { return position_; }
    void move_to(std::size_t position) { position_ = position; }
    /// Moves, and makes what stands there the place of an error.
    void look_at(std::size_t position) {
        position_ = position;
        peek();
    }
    void skip_byte_order_mark() { position_ += starts_with(rest(), "\xef\xbb\xbf") ? 3 : 0; }
    /// Where the last thing that was looked at starts.
    std::size_t token_start() const { return token_start_; }
    std::string_view rest() const { return text_.substr(position_); }
    std::string_view since(std::size_t start) const { return text_.substr(start, position_ - start); }

    /// The next character, or 0 at the end.
    char peek() {
        while (position_ < text_.size() && is_space(text_[position_])) {
            ++position_;
        }
        if (position_ < text_.size() && text_[position_] == '/') {
            skip_comments();
        }
        token_start_ = position_;
        return position_ < text_.size() ? text_[position_] : '\0';
    }

    bool at_end() { return peek() == '\0' && position_ == text_.size(); }

    bool take(char wanted) {
        const bool is_next = peek() == wanted;
        position_ += is_next ? 1 : 0;
        return is_next;
    }

    bool take(std::string_view symbol);
    bool take_word(std::string_view word);
    void expect(char wanted);
    [[noreturn]] void fail_expecting(const std::string& wanted);

    bool at_name();
    /// An identifier with any qualifiers and template arguments.
    std::string_view name();
    /// A decimal index or size.
    std::size_t count();
    /// A number, character or label, as it is spelled.
    std::string_view scalar();
    /// A quoted string, with its escapes undone.
    std::string string();
    /// What stands between two quotes, as it is spelled.
    std::string_view quoted();
    /// What stands between two parentheses that match.
    std::string_view parenthesized();
    /// The text up to `closing`, on this line, which is passed over too.
    std::string_view until(char closing);

    static bool is_space(char character) { return character == ' ' || (character >= '\t' && character <= '\r'); }

private:
    void skip_comments();
    void skip_bracketed(char opening, char closing);
    bool at_unnamed() const;

    std::string_view text_;
    std::size_t position_ = 0;
    std::size_t token_start_ = 0;
};

/// `text` without the white space around it.
inline std::string_view trimmed(std::string_view text) {
    while (!text.empty() && Scanner::is_space(text.front())) {
        text.remove_prefix(1);
    }
    while (!text.empty() && Scanner::is_space(text.back())) {
        text.remove_suffix(1);
    }
    return text;
}

/// Undoes the escape at the start of `text`, which follows a backslash, and returns how much of it was used.
std::size_t unescape(std::string_view text, std::string& value);

/// The part of a declaration before its stars.
struct BaseType {
    const Type* type = nullptr;
    bool is_const = false;
};

/// A type that the dictionary lacks is an Error, or null if that is allowed.
BaseType read_base_type(Scanner& scanner, const Dictionary& dictionary, bool may_be_unknown = false);
Declaration read_declarator(Scanner& scanner, BaseType base);

} // namespace cxxray::detail

#endif
