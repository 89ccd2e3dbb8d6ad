// Spells numbers and strings as docs/reference/checkpoints.md says.
#include "floats.hpp"

#include <charconv>
#include <cmath>

namespace cxxray::detail {
namespace {

constexpr std::string_view hex_digits = "0123456789abcdef";

template <class Signed>
Wide extend(const Scalar& scalar, bool is_signed) {
    return is_signed ? static_cast<Wide>(scalar.as<Signed>()) : scalar.as<std::make_unsigned_t<Signed>>();
}

void append_unsigned(std::string& text, Wide value) {
    if (value > UINT64_MAX) {
        append_unsigned(text, value / 10);
        value %= 10;
    }
    std::array<char, 24> digits{};
    const char* end =
        std::to_chars(digits.data(), digits.data() + digits.size(), static_cast<std::uint64_t>(value)).ptr;
    text.append(digits.data(), static_cast<std::size_t>(end - digits.data()));
}

void append_integer(std::string& text, const Type& type, Wide value) {
    for (const Enumerator& enumerator : type.enumerators) {
        if (to_wide(type, from_wide(type, static_cast<Wide>(enumerator.value))) == value) {
            text += enumerator.name;
            return;
        }
    }
    if (is_negative(type, value)) {
        text += '-';
        value = ~value + 1;
    }
    append_unsigned(text, value);
}

/// Writes a value whose shortest fixed form is its spelling, as most values' is. Gives null for any other.
template <class Float>
char* put_fixed(char* out, Float value) {
    constexpr auto limit = static_cast<Float>(std::uint64_t{1} << unsigned{std::numeric_limits<Float>::digits});
    const bool is_ordinary = value == 0 || (std::abs(value) >= 0.001 && std::abs(value) < limit);
    return is_ordinary ? std::to_chars(out, out + longest_plain_number, value, std::chars_format::fixed).ptr : nullptr;
}

template <class Float>
void append_decimal(std::string& text, Float value) {
    std::array<char, 32> buffer{};
    char* const first = buffer.data();
    const char* end = std::to_chars(first, first + buffer.size(), std::abs(value), std::chars_format::scientific).ptr;
    const std::string_view scientific(first, static_cast<std::size_t>(end - first));
    const std::size_t mark = scientific.rfind('e');
    int exponent = 0;
    std::from_chars(first + mark + (scientific[mark + 1] == '+' ? 2 : 1), end, exponent);
    if (exponent < -4 || exponent > 16) {
        text += scientific;
        return;
    }

    // Moving the first digit onto the point leaves all the digits side by side.
    const std::size_t start = mark > 1 ? 1 : 0;
    buffer[start] = buffer[0];
    const std::string_view digits = scientific.substr(start, mark - start);
    if (exponent < 0) {
        text.append("0.000", static_cast<std::size_t>(1 - exponent)).append(digits);
    } else if (const std::size_t whole = static_cast<std::size_t>(exponent) + 1; whole < digits.size()) {
        text.append(digits.substr(0, whole)).push_back('.');
        text.append(digits.substr(whole));
    } else {
        text.append(digits).append(whole - digits.size(), '0');
    }
}

void append_hexadecimal(std::string& text, long double value) {
    if (value == 0) {
        text += "0x0p+0";
        return;
    }
    int exponent = 0;
    long double fraction = (std::frexp(std::abs(value), &exponent) * 2) - 1;
    text += fraction == 0 ? "0x1" : "0x1.";
    while (fraction != 0) {
        const auto digit = static_cast<unsigned>(fraction * 16);
        text += hex_digits[digit];
        fraction = (fraction * 16) - digit;
    }
    text.append(exponent > 0 ? "p+" : "p").append(std::to_string(exponent - 1));
}

/// Processors differ in the sign of the NaN that arithmetic gives, so that one has a single spelling.
void append_nan(std::string& text, const Type& type, const Scalar& scalar) {
    NanPayload rest = payload_of(type, scalar);
    if (rest == payload_of(type, special_float(type, FloatClass::nan))) {
        text += "nan";
        return;
    }
    constexpr int digits_of_double = 13;
    text += has_sign(type, scalar) ? "0gfff" : "0g7ff";
    for (int count = 0; count < digits_of_double || rest.any(); ++count, rest <<= 4) {
        text += hex_digits[(rest >> (rest.size() - 4)).to_ulong()];
    }
}

void append_float(std::string& text, const Type& type, const Scalar& scalar) {
    const FloatClass which = class_of(type, scalar);
    if (which == FloatClass::nan) {
        append_nan(text, type, scalar);
        return;
    }
    if (has_sign(type, scalar)) {
        text += '-';
    }
    if (which == FloatClass::infinite) {
        text += "inf";
    } else if (type.size == sizeof(float)) {
        append_decimal(text, scalar.as<float>());
    } else if (is_long_double(type)) {
        append_hexadecimal(text, scalar.as<long double>());
    } else {
        append_decimal(text, scalar.as<double>());
    }
}

} // namespace

std::size_t utf8_length(std::string_view text) {
    const auto byte = [&](std::size_t index) -> unsigned {
        return index < text.size() ? static_cast<unsigned char>(text[index]) : 0;
    };
    const unsigned lead = byte(0);
    if (lead < 0xc2 || lead > 0xf4) {
        return 0;
    }
    const bool is_overlong = (lead == 0xe0 && byte(1) < 0xa0) || (lead == 0xf0 && byte(1) < 0x90);
    const bool is_no_character = (lead == 0xed && byte(1) > 0x9f) || (lead == 0xf4 && byte(1) > 0x8f);
    const std::size_t length = 2 + (lead >= 0xe0 ? 1 : 0) + (lead >= 0xf0 ? 1 : 0);
    for (std::size_t index = 1; index < length; ++index) {
        if ((byte(index) & 0xc0U) != 0x80) {
            return 0;
        }
    }
    return is_overlong || is_no_character ? 0 : length;
}

void append_hex(std::string& text, std::string_view bytes) {
    for (const char character : bytes) {
        const auto byte = static_cast<unsigned char>(character);
        text += hex_digits[byte >> 4U];
        text += hex_digits[byte & 0xfU];
    }
}

Wide to_wide(const Type& type, const Scalar& scalar) {
    switch (type.size) {
    case 1: return extend<std::int8_t>(scalar, type.is_signed);
    case 2: return extend<std::int16_t>(scalar, type.is_signed);
    case 4: return extend<std::int32_t>(scalar, type.is_signed);
    case 8: return extend<std::int64_t>(scalar, type.is_signed);
    default: return scalar.as<Wide>();
    }
}

Scalar from_wide(const Type& type, Wide value) {
    switch (type.size) {
    case 1: return Scalar::of(static_cast<std::uint8_t>(value));
    case 2: return Scalar::of(static_cast<std::uint16_t>(value));
    case 4: return Scalar::of(static_cast<std::uint32_t>(value));
    case 8: return Scalar::of(static_cast<std::uint64_t>(value));
    default: return Scalar::of(value);
    }
}

long double to_long_double(const Type& type, const Scalar& scalar) {
    if (type.kind != Kind::floating) {
        const Wide value = to_wide(type, scalar);
        return is_negative(type, value) ? -static_cast<long double>(~value + 1) : static_cast<long double>(value);
    }
    if (type.size == sizeof(float)) {
        return scalar.as<float>();
    }
    return is_long_double(type) ? scalar.as<long double>() : scalar.as<double>();
}

char* put_plain_number(char* out, const Type& type, const Scalar& scalar) {
    if (type.kind == Kind::floating && class_of(type, scalar) != FloatClass::finite) {
        return nullptr;
    }
    if (type.kind == Kind::floating && type.size == sizeof(float)) {
        return put_fixed(out, scalar.as<float>());
    }
    if (type.kind == Kind::floating) {
        return is_long_double(type) ? nullptr : put_fixed(out, scalar.as<double>());
    }
    if (type.kind != Kind::integer || type.size > sizeof(std::uint64_t)) {
        return nullptr;
    }
    const auto value = static_cast<std::uint64_t>(to_wide(type, scalar));
    return type.is_signed ? std::to_chars(out, out + longest_plain_number, static_cast<std::int64_t>(value)).ptr
                          : std::to_chars(out, out + longest_plain_number, value).ptr;
}

void append_number(std::string& text, const Type& type, const Scalar& scalar) {
    std::array<char, longest_plain_number> buffer{};
    if (const char* end = put_plain_number(buffer.data(), type, scalar)) {
        text.append(buffer.data(), static_cast<std::size_t>(end - buffer.data()));
    } else if (type.kind == Kind::boolean) {
        text += to_wide(type, scalar) != 0 ? "true" : "false";
    } else if (type.kind != Kind::floating) {
        append_integer(text, type, to_wide(type, scalar));
    } else {
        append_float(text, type, scalar);
    }
}

void append_count(std::string& text, std::uint64_t count) { append_unsigned(text, count); }

void append_index(std::string& path, std::size_t index) {
    path += '[';
    append_unsigned(path, index);
    path += ']';
}

void append_quoted(std::string& text, std::string_view value) {
    text += '"';
    for (std::size_t index = 0; index < value.size(); ++index) {
        const auto byte = static_cast<unsigned char>(value[index]);
        const bool looks_like_icg2 = byte == 'f' && index > 0 && value[index - 1] == '\xff';
        if (byte >= 0x20 && byte < 0x7f && byte != '\\' && byte != '"' && !looks_like_icg2) {
            text += value[index];
        } else if (const std::size_t special = escaped_bytes.find(value[index]); special != std::string_view::npos) {
            text.append(1, '\\').push_back(escape_letters[special]);
        } else if (const std::size_t length = utf8_length(value.substr(index))) {
            text += value.substr(index, length);
            index += length - 1;
        } else {
            append_hex(text += "\\x", value.substr(index, 1));
        }
    }
    text += '"';
}

void append_bytes(std::string& text, std::string_view bytes) {
    append_hex(text += "bytes(\"", bytes);
    text += "\")";
}

} // namespace cxxray::detail
