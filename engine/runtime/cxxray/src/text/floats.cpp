#include "floats.hpp"

namespace cxxray::detail {
namespace {

struct FloatFormat {
    /// The bytes that tell its class. Of a pair of doubles, the first does.
    std::size_t size;
    /// Its exponent, within the two most significant bytes.
    unsigned exponent_mask;
    /// The x87 stores the 1 before the point.
    bool stores_leading_bit;

    /// Where the byte lies that is so far from the most significant.
    std::size_t at(std::size_t rank) const {
        return Scalar::of(std::uint16_t{1}).bytes[0] == 1 ? size - 1 - rank : rank;
    }

    /// How far the first bit after the point is from the most significant.
    std::size_t point() const { return 1 + std::bitset<16>(exponent_mask).count() + (stores_leading_bit ? 1 : 0); }

    unsigned top(const Scalar& scalar) const { return (unsigned{scalar.bytes[at(0)]} << 8U) | scalar.bytes[at(1)]; }
};

FloatFormat format_of(const Type& type) {
    constexpr int long_digits = std::numeric_limits<long double>::digits;
    if (type.size == sizeof(float)) {
        return {4, 0x7f80, false};
    }
    if (type.size == sizeof(double) || (long_digits != 64 && long_digits != 113)) {
        return {8, 0x7ff0, false};
    }
    return {long_digits == 64 ? 10U : 16U, 0x7fff, long_digits == 64};
}

} // namespace

FloatClass class_of(const Type& type, const Scalar& scalar) {
    const FloatFormat format = format_of(type);
    if ((format.top(scalar) & format.exponent_mask) != format.exponent_mask) {
        return FloatClass::finite;
    }
    const Scalar magnitude = has_sign(type, scalar) ? negated(type, scalar) : scalar;
    const Scalar infinity = special_float(type, FloatClass::infinite);
    return std::memcmp(&magnitude, &infinity, format.size) == 0 ? FloatClass::infinite : FloatClass::nan;
}

bool has_sign(const Type& type, const Scalar& scalar) { return scalar.bytes[format_of(type).at(0)] >= 0x80; }

Scalar negated(const Type& type, Scalar scalar) {
    scalar.bytes[format_of(type).at(0)] ^= 0x80U;
    return scalar;
}

Scalar special_float(const Type& type, FloatClass which) {
    const FloatFormat format = format_of(type);
    const std::uint32_t ones =
        (std::uint32_t{format.exponent_mask} << 16U) | (format.stores_leading_bit ? 0x8000U : 0U);
    const std::uint32_t top = which == FloatClass::nan ? ones | (ones >> 1U) : ones;
    Scalar scalar;
    for (std::size_t rank = 0; rank < 3; ++rank) {
        scalar.bytes[format.at(rank)] = static_cast<unsigned char>(top >> (24 - (8 * rank)));
    }
    return scalar;
}

NanPayload payload_of(const Type& type, const Scalar& nan) {
    const FloatFormat format = format_of(type);
    NanPayload payload;
    for (std::size_t rank = format.point(), bit = payload.size(); rank < format.size * 8; ++rank) {
        payload[--bit] = (nan.bytes[format.at(rank / 8)] & (0x80U >> (rank % 8))) != 0;
    }
    return payload;
}

Scalar nan_with(const Type& type, const NanPayload& payload) {
    const FloatFormat format = format_of(type);
    Scalar scalar = special_float(type, FloatClass::infinite);
    for (std::size_t rank = format.point(), bit = payload.size(); rank < format.size * 8; ++rank) {
        scalar.bytes[format.at(rank / 8)] |= static_cast<unsigned char>(payload[--bit] ? 0x80U >> (rank % 8) : 0U);
    }
    return class_of(type, scalar) == FloatClass::nan ? scalar : special_float(type, FloatClass::nan);
}

} // namespace cxxray::detail
