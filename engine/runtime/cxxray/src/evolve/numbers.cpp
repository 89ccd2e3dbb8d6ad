// Carries a number over to another type, other units or other enumerators, unless some of it would be lost.
#include "../text/floats.hpp"
#include "../text/scanner.hpp"
#include "pairing.hpp"

#include <cmath>
#include <numeric>

namespace cxxray::detail {
namespace {

std::string text_of(const Type& type, const Scalar& value) {
    std::string text;
    append_number(text, type, value);
    return text;
}

/// A spelling that every wider type reads as the very same number, which `0.1` is not.
std::string exact_text(const Type& type, const Scalar& value) {
    const bool is_finite = type.kind == Kind::floating && class_of(type, value) == FloatClass::finite;
    return is_finite ? text_of(descriptor<long double>(), Scalar::of(to_long_double(type, value)))
                     : text_of(type, value);
}

[[noreturn]] void fail_inexact(std::string_view text, const NumberSlot& slot) {
    throw Error(excerpt(text) + " cannot be kept exactly in a " + slot.type->name() +
                "; use a wider type, or a migration");
}

/// Any of the enumerators with this old value that is still there gives the new one.
std::optional<std::int64_t> renumbered(const Pairing& pairing, std::int64_t value) {
    const Part* gone = nullptr;
    for (std::size_t index = 0; index < pairing.fates.size(); ++index) {
        if (const Part& part = pairing.shape->parts[index]; part.value == value) {
            if (pairing.fates[index].index != unmatched) {
                return pairing.type->enumerators[pairing.fates[index].index].value;
            }
            gone = gone == nullptr ? &part : gone;
        }
    }
    if (gone != nullptr) {
        throw Error(pairing.type->name() + " has no enumerator " + excerpt(gone->name) +
                    "; if it was renamed, give it [FormerName(" + std::string(gone->name) + ")]");
    }
    return std::nullopt;
}

bool is_renumbered(const Pairing& pairing) {
    for (std::size_t index = 0; index < pairing.fates.size(); ++index) {
        const std::uint32_t now = pairing.fates[index].index;
        if (now == unmatched || pairing.type->enumerators[now].value != pairing.shape->parts[index].value) {
            return true;
        }
    }
    return false;
}

/// A value with no name of its own can only be a set of flags.
std::int64_t convert_enumerator(const Pairing& pairing, std::int64_t value) {
    if (const auto named = renumbered(pairing, value); named || !is_renumbered(pairing)) {
        return named.value_or(value);
    }
    std::uint64_t flags = 0;
    for (std::uint64_t bit = 1; bit != 0; bit <<= 1U) {
        if ((static_cast<std::uint64_t>(value) & bit) == 0) {
            continue;
        }
        const auto flag = static_cast<std::uint64_t>(renumbered(pairing, static_cast<std::int64_t>(bit)).value_or(0));
        if (flag == 0 || (flag & (flag - 1)) != 0) {
            throw Error(std::to_string(value) + " had no enumerator, and those of " + pairing.type->name() +
                        " have other values now; use a migration");
        }
        flags |= flag;
    }
    return static_cast<std::int64_t>(flags);
}

/// The count of new ticks, in the old type if that is floating point.
std::string convert_ticks(const Pairing& pairing, const Scalar& count, const NumberSlot& slot) {
    const Type& old = *pairing.shape->number;
    const Adaptation& now = pairing.stored->internals.adaptation;
    const auto [numerator, denominator] = pairing.ticks->counts;
    const std::uint64_t above = std::gcd(numerator, now.tick_numerator);
    const std::uint64_t below = std::gcd(denominator, now.tick_denominator);
    const std::array<std::uint64_t, 2> factors = {numerator / above, now.tick_denominator / below};
    const std::array<std::uint64_t, 2> divisors = {denominator / below, now.tick_numerator / above};
    if (old.kind == Kind::floating || slot.type->kind == Kind::floating) {
        if (old.kind == Kind::floating && class_of(old, count) != FloatClass::finite) {
            return text_of(old, count);
        }
        volatile auto value = static_cast<double>(to_long_double(old, count));
        for (const std::uint64_t factor : factors) {
            value = value * static_cast<double>(factor);
        }
        for (const std::uint64_t divisor : divisors) {
            value = value / static_cast<double>(divisor);
        }
        return exact_text(descriptor<double>(), Scalar::of<double>(value));
    }
    const bool is_below_zero = is_negative(old, to_wide(old, count));
    Wide magnitude = is_below_zero ? ~to_wide(old, count) + 1 : to_wide(old, count);
    bool is_exact = true;
    for (const std::uint64_t divisor : divisors) {
        is_exact = is_exact && magnitude % divisor == 0;
        magnitude /= divisor;
    }
    for (const std::uint64_t factor : factors) {
        is_exact = is_exact && magnitude <= UINT64_MAX / factor;
        magnitude *= factor;
    }
    if (!is_exact) {
        throw Error(excerpt(text_of(old, count)) +
                    " of the old ticks is no count of the new ones that fits; use a migration");
    }
    return (is_below_zero ? "-" : "") + std::to_string(static_cast<std::uint64_t>(magnitude));
}

Scalar convert_quantity(const Pairing& pairing, const Scalar& value, std::string_view text, NumberSlot slot) {
    const Type& old = *pairing.shape->number;
    const UnitChange& units = pairing.units;
    const bool is_whole = slot.type->kind != Kind::floating;
    if (is_whole && units.is_inherited) {
        throw Error(
            "the member around it has gone from " + std::string(units.then) + " to " + std::string(units.now) +
            ", and nothing says whether this integer is in those units; give it units of its own, or -- for none");
    }
    slot.units = units.now;
    const ParsedNumber converted = parse_number(exact_text(old, value), units.then, slot);
    // Units are converted in a double.
    constexpr auto largest = static_cast<long double>(max_safe_integer);
    if (converted.was_truncated ||
        (is_whole && std::max(std::abs(to_long_double(old, value)),
                              std::abs(to_long_double(*slot.type, converted.value))) > largest)) {
        fail_inexact(std::string(text) + ' ' + std::string(units.then), slot);
    }
    return converted.value;
}

/// The value that a text had in the file's own type, or nothing if it was edited to something else.
std::optional<Scalar> old_value(const Shape& shape, std::string_view text) {
    for (const Part& enumerator : shape.parts) {
        if (enumerator.name == text) {
            return from_wide(*shape.number, static_cast<Wide>(enumerator.value));
        }
    }
    try {
        const ParsedNumber parsed = parse_number(text, {}, {shape.number, 0, {}});
        return parsed.was_truncated ? std::nullopt : std::optional(parsed.value);
    } catch (const Error&) {
        return std::nullopt;
    }
}

Scalar parse_whole(std::string_view exact, std::string_view text, const NumberSlot& slot) {
    const ParsedNumber parsed = parse_number(exact, {}, slot);
    if (parsed.was_truncated) {
        fail_inexact(text, slot);
    }
    return parsed.value;
}

} // namespace

Scalar convert_number(const Pairing& pairing, std::string_view text, const NumberSlot& slot) {
    const Shape& shape = *pairing.shape;
    const Type& type = *slot.type;
    const auto value = shape.number == nullptr ? std::nullopt : old_value(shape, text);
    if (!value) {
        const ParsedNumber parsed = parse_number(text, pairing.units.converts() ? pairing.units.then : "",
                                                 {&type, slot.bit_width, pairing.units.now});
        if (parsed.was_truncated || pairing.ticks != nullptr) {
            fail_inexact(text, slot);
        }
        return parsed.value;
    }
    const Type& old = *shape.number;
    if (shape.form == Shape::Form::enumeration && !type.enumerators.empty()) {
        const auto before = static_cast<std::int64_t>(to_wide(old, *value));
        const std::int64_t number = convert_enumerator(pairing, before);
        const bool is_signed = renumbered(pairing, before) ? type.is_signed : old.is_signed;
        return parse_whole(is_signed ? std::to_string(number) : std::to_string(static_cast<std::uint64_t>(number)),
                           text, slot);
    }
    if (pairing.ticks != nullptr) {
        return parse_whole(convert_ticks(pairing, *value, slot), text, slot);
    }
    if (pairing.units.converts()) {
        return convert_quantity(pairing, *value, text, slot);
    }
    const std::string exact = exact_text(old, *value);
    Scalar converted;
    try {
        converted = parse_whole(exact, text, slot);
    } catch (const Error&) {
        // The file's own spelling makes the better message.
        parse_number(text, {}, slot);
        throw;
    }
    if (type.kind == Kind::floating && class_of(type, converted) == FloatClass::finite) {
        const auto back = old_value(shape, exact_text(type, converted));
        if (!back || exact_text(old, *back) != exact) {
            fail_inexact(text, slot);
        }
    }
    return converted;
}

} // namespace cxxray::detail
