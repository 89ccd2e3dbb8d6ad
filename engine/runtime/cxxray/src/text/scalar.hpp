// Numbers and strings, to and from their text.
#ifndef CXXRAY_SRC_TEXT_SCALAR_HPP
#define CXXRAY_SRC_TEXT_SCALAR_HPP

#include "../types/descriptors.hpp"

namespace cxxray::detail {

#if defined(__SIZEOF_INT128__)
using Wide = __uint128_t;
#else
using Wide = std::uint64_t;
#endif

/// A number as it lies in memory. It goes in and out by copying, since packed structs misalign it.
struct Scalar {
    std::array<unsigned char, 16> bytes{};

    template <class T>
    static Scalar of(T value) {
        Scalar scalar;
        std::memcpy(scalar.bytes.data(), &value, sizeof value);
        return scalar;
    }

    template <class T>
    T as() const {
        T value;
        std::memcpy(&value, bytes.data(), sizeof value);
        return value;
    }
};

inline bool is_long_double(const Type& type) {
    return type.size == sizeof(long double) && type == descriptor<long double>();
}

/// An integer, `bool` or enum, sign-extended.
Wide to_wide(const Type& type, const Scalar& scalar);
Scalar from_wide(const Type& type, Wide value);
inline bool is_negative(const Type& type, Wide value) {
    return type.is_signed && (value >> (sizeof(Wide) * 8 - 1)) != 0;
}
long double to_long_double(const Type& type, const Scalar& scalar);

inline constexpr std::size_t longest_plain_number = 32;
/// Writes an integer or an ordinary `float` or `double`, and returns its end. Gives null for any other number.
char* put_plain_number(char* out, const Type& type, const Scalar& scalar);
void append_number(std::string& text, const Type& type, const Scalar& scalar);
void append_count(std::string& text, std::uint64_t count);
void append_index(std::string& path, std::size_t index);
void append_quoted(std::string& text, std::string_view value);
/// Two hex digits for each byte.
void append_hex(std::string& text, std::string_view bytes);
/// The same inside `bytes("")`.
void append_bytes(std::string& text, std::string_view bytes);
/// The length of the well-formed UTF-8 sequence of several bytes that `text` starts with, or 0.
std::size_t utf8_length(std::string_view text);

/// What a number is to be stored in.
struct NumberSlot {
    const Type* type = nullptr;
    /// That of a bit-field, or 0.
    unsigned bit_width = 0;
    std::string_view units;
};

struct ParsedNumber {
    Scalar value;
    /// Whether a fraction was dropped to make an integer.
    bool was_truncated = false;
};

/// Throws Error if the text is no such number, or the number does not fit.
ParsedNumber parse_number(std::string_view text, std::string_view units, const NumberSlot& slot);
/// A quicker way for the decimal spellings that the writer gives. It returns false for any other.
bool take_plain_number(std::string_view& text, const Type& type, Scalar& value);
/// The bytes that pairs of hex digits spell.
std::string parse_bytes(std::string_view digits);

/// Throws Error if either units are unknown, or their dimensions differ.
double convert_units(double value, std::string_view from, std::string_view to);

} // namespace cxxray::detail

#endif
