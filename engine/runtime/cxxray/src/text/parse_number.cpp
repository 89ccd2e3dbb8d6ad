// Reads numbers in every spelling that this runtime, ICG2 and Trick write.
#include "floats.hpp"
#include "scanner.hpp"

#include <cerrno>
#include <charconv>
#include <cmath>
#include <cstdlib>

namespace cxxray::detail {
namespace {

struct Integer {
    Wide magnitude = 0;
    bool is_negative = false;
    bool is_too_large = false;
};

unsigned digit_value(char character) {
    if (is_digit(character)) {
        return static_cast<unsigned>(character - '0');
    }
    const unsigned letter = (static_cast<unsigned char>(character) | 0x20U) - 'a';
    return letter < 6 ? letter + 10 : 16;
}

bool take_sign(std::string_view& text) {
    const bool is_negative = starts_with(text, "-");
    text.remove_prefix(is_negative || starts_with(text, "+") ? 1 : 0);
    return is_negative;
}

bool take_radix(std::string_view& text, char letter) {
    const bool has_prefix = text.size() > 2 && text[0] == '0' &&
                            (static_cast<unsigned char>(text[1]) | 0x20U) == static_cast<unsigned char>(letter);
    text.remove_prefix(has_prefix ? 2 : 0);
    return has_prefix;
}

/// Whether `text` is these lower-case letters, in any case.
bool is_word(std::string_view text, std::string_view word) {
    const auto is_same = [](char given, char letter) { return given == letter || given == letter - 'a' + 'A'; };
    return std::equal(text.begin(), text.end(), word.begin(), word.end(), is_same);
}

std::optional<Integer> parse_digits(std::string_view digits, unsigned base, bool is_negative) {
    Integer integer{0, is_negative, false};
    for (const char character : digits) {
        const unsigned digit = digit_value(character);
        if (digit >= base) {
            return std::nullopt;
        }
        const bool may_overflow = integer.magnitude > (~Wide{0} >> 5U);
        integer.is_too_large = integer.is_too_large || (may_overflow && integer.magnitude > (~Wide{0} - digit) / base);
        integer.magnitude = (integer.magnitude * base) + digit;
    }
    return digits.empty() ? std::nullopt : std::optional(integer);
}

std::optional<Integer> parse_character(std::string_view quoted) {
    const std::string_view inside = quoted.substr(1, quoted.size() - 2);
    std::string value(inside);
    if (inside.size() > 1 && inside.front() == '\\') {
        if (is_digit(inside[1])) {
            return parse_digits(inside.substr(1), 8, false);
        }
        value.clear();
        if (unescape(inside.substr(1), value) + 1 != inside.size()) {
            return std::nullopt;
        }
    }
    return value.size() == 1 ? std::optional(Integer{static_cast<unsigned char>(value.front())}) : std::nullopt;
}

std::optional<Integer> parse_label(std::string_view text, const Type& type) {
    const std::size_t separator = text.rfind("::");
    const std::string_view label = separator == std::string_view::npos ? text : text.substr(separator + 2);
    for (const Enumerator& enumerator : type.enumerators) {
        if (enumerator.name == label) {
            const Wide value = to_wide(type, from_wide(type, static_cast<Wide>(enumerator.value)));
            return is_negative(type, value) ? Integer{~value + 1, true} : Integer{value};
        }
    }
    if (text == "true" || text == "false" || text == "NULL") {
        return Integer{text == "true" ? 1U : 0U};
    }
    return std::nullopt;
}

std::optional<Integer> parse_integer(std::string_view text, const Type& type) {
    if (text.size() > 2 && text.front() == '\'' && text.back() == '\'') {
        return parse_character(text);
    }
    if (!text.empty() && (is_letter(text.front()) || text.front() == ':' || text.front() == '(')) {
        return parse_label(text, type);
    }
    const bool is_negative = take_sign(text);
    if (take_radix(text, 'x')) {
        return parse_digits(text, 16, is_negative);
    }
    if (take_radix(text, 'b')) {
        return parse_digits(text, 2, is_negative);
    }
    const unsigned base = take_radix(text, 'o') ? 8 : 10;
    return parse_digits(text, base, is_negative);
}

/// The same number with no point in it, so that `strtod` reads it alike in every locale.
std::optional<std::string> without_point(std::string_view text) {
    const bool is_hex = take_radix(text, 'x');
    const std::size_t mark = std::min(text.find_first_of(is_hex ? "pP" : "eE"), text.size());
    const std::size_t point = std::min(text.substr(0, mark).find('.'), mark);
    const std::string_view fraction = point < mark ? text.substr(point + 1, mark - point - 1) : "";
    const std::string digits = std::string(text.substr(0, point)).append(fraction);

    std::string_view exponent_text = mark < text.size() ? text.substr(mark + 1) : "0";
    const bool is_tiny = take_sign(exponent_text);
    const auto exponent = parse_digits(exponent_text, 10, is_tiny);
    if (!exponent || !parse_digits(digits, is_hex ? 16 : 10, false)) {
        return std::nullopt;
    }
    constexpr Wide beyond_any_range = Wide{1} << 40U;
    const auto size = static_cast<long long>(exponent->is_too_large ? beyond_any_range
                                                                    : std::min(exponent->magnitude, beyond_any_range));
    const auto shift = static_cast<long long>(fraction.size()) * (is_hex ? 4 : 1);
    return (is_hex ? "0x" + digits + "p" : digits + "e") + std::to_string((is_tiny ? -size : size) - shift);
}

[[noreturn]] void fail_out_of_range(std::string_view text, const NumberSlot& slot) {
    const std::string bits = slot.bit_width == 0 ? "" : " : " + std::to_string(slot.bit_width);
    throw Error(excerpt(text) + " is out of range for " + slot.type->name() + bits);
}

template <class Float>
Float narrow(long double value, std::string_view text, const NumberSlot& slot) {
    if (std::abs(value) > std::numeric_limits<Float>::max()) {
        fail_out_of_range(text, slot);
    }
    return static_cast<Float>(value);
}

template <class Number>
bool take_decimal(std::string_view& text, Number& number) {
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    text.remove_prefix(static_cast<std::size_t>(end - text.data()));
    return error == std::errc();
}

/// Gives nothing if the number is too large.
template <class Float>
std::optional<Float> call_strtod(const std::string& text) {
    errno = 0;
    Float value = 0;
    if constexpr (std::is_same_v<Float, float>) {
        value = std::strtof(text.c_str(), nullptr);
    } else if constexpr (std::is_same_v<Float, double>) {
        value = std::strtod(text.c_str(), nullptr);
    } else {
        value = std::strtold(text.c_str(), nullptr);
    }
    return errno == ERANGE && value >= 1 ? std::nullopt : std::optional(value);
}

/// The `double` that Trick spells as `0g` and its bits.
std::optional<Scalar> parse_hexfloat(std::string_view text) {
    const auto bits = take_radix(text, 'g') && text.size() == 16 ? parse_digits(text, 16, false) : std::nullopt;
    return bits ? std::optional(Scalar::of(static_cast<std::uint64_t>(bits->magnitude))) : std::nullopt;
}

/// An infinity or a NaN that is spelt by its bits. The payload of a `long double` may run on past those of a `double`.
std::optional<Scalar> parse_special_bits(std::string_view text, const Type& type) {
    NanPayload payload;
    if (!take_radix(text, 'g') || text.size() < 16 || text.size() > 3 + (payload.size() / 4)) {
        return std::nullopt;
    }
    const bool is_negative = is_word(text.substr(0, 3), "fff");
    if (!is_negative && !is_word(text.substr(0, 3), "7ff")) {
        return std::nullopt;
    }
    std::size_t shift = payload.size();
    for (const char digit : text.substr(3)) {
        if (digit_value(digit) >= 16) {
            return std::nullopt;
        }
        shift -= 4;
        payload |= NanPayload(digit_value(digit)) << shift;
    }
    const Scalar value = payload.any() ? nan_with(type, payload) : special_float(type, FloatClass::infinite);
    return is_negative ? negated(type, value) : value;
}

/// An infinity or a NaN, if the text is one.
std::optional<Scalar> parse_special(std::string_view text, const Type& type) {
    const bool is_negative = take_sign(text);
    std::optional<Scalar> value = parse_special_bits(text, type);
    if (is_word(text, "inf") || is_word(text, "infinity")) {
        value = special_float(type, FloatClass::infinite);
    } else if (is_word(text, "nan")) {
        value = special_float(type, FloatClass::nan);
    }
    return value && is_negative ? negated(type, *value) : value;
}

template <class Float>
Float parse_magnitude(std::string_view digits, std::string_view text, const NumberSlot& slot) {
#if defined(__cpp_lib_to_chars)
    if constexpr (!std::is_same_v<Float, long double>) {
        Float value = 0;
        std::string_view rest = digits;
        if (!rest.empty() && is_digit(rest.front()) && take_decimal(rest, value) && rest.empty()) {
            return value;
        }
    }
#endif
    if (parse_special(digits, descriptor<Float>())) {
        fail_out_of_range(text, slot);
    }
    if (const auto bits = parse_hexfloat(digits)) {
        return narrow<Float>(bits->as<double>(), text, slot);
    }
    if (text.size() > max_long_double_length && slot.type->kind == Kind::floating && is_long_double(*slot.type)) {
        throw Error("a long double is written in at most " + std::to_string(max_long_double_length) + " characters");
    }
    if (const auto plain = without_point(digits)) {
        const auto value = call_strtod<Float>(*plain);
        if (!value) {
            fail_out_of_range(text, slot);
        }
        return *value;
    }
    if (const auto integer = parse_integer(digits, *slot.type);
        integer && !integer->is_too_large && (digits == text || is_digit(digits.front()))) {
        return narrow<Float>(static_cast<long double>(integer->magnitude), text, slot);
    }
    throw Error(excerpt(text) + " is not a value of type " + slot.type->name());
}

template <class Float>
Float parse_float(std::string_view text, const NumberSlot& slot) {
    std::string_view digits = text;
    const bool is_negative = take_sign(digits);
    const auto magnitude = parse_magnitude<Float>(digits, text, slot);
    return is_negative ? -magnitude : magnitude;
}

Scalar fit_integer(const Integer& integer, std::string_view text, const NumberSlot& slot) {
    const Type& type = *slot.type;
    const std::size_t type_width = type.kind == Kind::boolean ? 1 : type.size * 8;
    const std::size_t width = slot.bit_width == 0 ? type_width : std::min<std::size_t>(slot.bit_width, type_width);
    const Wide half = Wide{1} << (width - 1);
    // A file may come from a machine where plain char has the other sign.
    const bool is_either = type.size == 1 && slot.bit_width == 0 && (is_char(type) || text.front() == '\'');
    const Wide most_negative = type.is_signed || is_either ? half : 0;
    const Wide most_positive = type.is_signed && !is_either ? half - 1 : half + (half - 1);
    if (integer.is_too_large || integer.magnitude > (integer.is_negative ? most_negative : most_positive)) {
        fail_out_of_range(text, slot);
    }
    return from_wide(type, integer.is_negative ? ~integer.magnitude + 1 : integer.magnitude);
}

ParsedNumber truncate(long double value, std::string_view text, const NumberSlot& slot) {
    if (slot.type->kind != Kind::integer && std::trunc(value) != value) {
        throw Error(excerpt(text) + " is not a value of type " + slot.type->name());
    }
    if (!(std::abs(value) < std::ldexp(1.0L, sizeof(Wide) * 8))) {
        fail_out_of_range(text, slot);
    }
    const Integer integer{static_cast<Wide>(std::abs(value)), value < 0};
    return {fit_integer(integer, text, slot), std::trunc(value) != value};
}

ParsedNumber parse_converted(std::string_view text, std::string_view units, const NumberSlot& slot) {
    const auto given = parse_float<double>(text, slot);
    const volatile double converted = convert_units(given, units, slot.units);
    const double value = converted;
    if (class_of(descriptor<double>(), Scalar::of<double>(converted)) != FloatClass::finite) {
        fail_out_of_range(text, slot);
    }
    if (slot.type->kind != Kind::floating) {
        const bool is_whole = std::abs(value - std::round(value)) <= std::abs(value) * 1e-12;
        return truncate(is_whole ? std::round(value) : value, text, slot);
    }
    if (slot.type->size == sizeof(float)) {
        return {Scalar::of(narrow<float>(value, text, slot))};
    }
    return {is_long_double(*slot.type) ? Scalar::of<long double>(value) : Scalar::of(value)};
}

template <class Float>
bool take_plain_float(std::string_view& text, Scalar& value) {
#if defined(__cpp_lib_to_chars)
    Float number = 0;
    const bool is_read = take_decimal(text, number);
#else
    const std::string_view digits = text.substr(0, text.find_first_not_of("0123456789.e+-"));
    const auto plain = without_point(digits.substr(digits.front() == '-' ? 1 : 0));
    const auto magnitude = plain ? call_strtod<Float>(*plain) : std::nullopt;
    const bool is_read = magnitude.has_value();
    const Float number = digits.front() == '-' ? -magnitude.value_or(0) : magnitude.value_or(0);
    text.remove_prefix(digits.size());
#endif
    value = Scalar::of(number);
    return is_read;
}

} // namespace

bool take_plain_number(std::string_view& text, const Type& type, Scalar& value) {
    const std::string_view digits = text.substr(starts_with(text, "-") ? 1 : 0);
    // A leading zero may mean octal.
    if (digits.size() < 2 || !is_digit(digits[0]) || (digits[0] == '0' && is_digit(digits[1]))) {
        return false;
    }
    if (type.kind == Kind::floating) {
        return type.size == sizeof(float) ? take_plain_float<float>(text, value)
                                          : !is_long_double(type) && take_plain_float<double>(text, value);
    }
    std::int64_t number = 0;
    if (!take_decimal(text, number) || (number < 0 && !type.is_signed)) {
        return false;
    }
    value = from_wide(type, static_cast<Wide>(number));
    return to_wide(type, value) == static_cast<Wide>(number);
}

ParsedNumber parse_number(std::string_view text, std::string_view units, const NumberSlot& slot) {
    const Type& type = *slot.type;
    units = trimmed(units);
    const bool is_converted = !units.empty() && units != "--" && slot.units != "--" && units != slot.units;
    if (const auto special = type.kind == Kind::floating ? parse_special(text, type) : std::nullopt) {
        if (is_converted) {
            // The units must suit it all the same.
            convert_units(0, units, slot.units);
        }
        return {*special};
    }
    if (is_converted) {
        return parse_converted(text, units, slot);
    }
    switch (type.kind) {
    case Kind::floating: break;
    case Kind::boolean:
    case Kind::integer:
    case Kind::enumeration: {
        const auto integer = parse_integer(text, type);
        return integer ? ParsedNumber{fit_integer(*integer, text, slot)}
                       : truncate(parse_float<long double>(text, slot), text, slot);
    }
    case Kind::opaque:
    case Kind::string:
    case Kind::pointer:
    case Kind::iterator:
    case Kind::array:
    case Kind::sequence:
    case Kind::set:
    case Kind::map:
    case Kind::optional:
    case Kind::variant:
    case Kind::adapted:
    case Kind::atomic:
    case Kind::record: throw Error("a number does not suit a value of type " + type.name());
    }
    if (type.size == sizeof(float)) {
        return {Scalar::of(parse_float<float>(text, slot))};
    }
    return {is_long_double(type) ? Scalar::of(parse_float<long double>(text, slot))
                                 : Scalar::of(parse_float<double>(text, slot))};
}

std::string parse_bytes(std::string_view digits) {
    std::string bytes;
    for (; !digits.empty(); digits.remove_prefix(2)) {
        const auto byte = digits.size() >= 2 ? parse_digits(digits.substr(0, 2), 16, false) : std::nullopt;
        if (!byte) {
            throw Error("bytes are written as pairs of hex digits");
        }
        bytes += static_cast<char>(byte->magnitude);
    }
    return bytes;
}

} // namespace cxxray::detail
