#include "bytes.hpp"

#include "../text/floats.hpp"

#include <cmath>

namespace cxxray::detail::binary {
namespace {

constexpr std::array<std::uint64_t, 5> primes = {0x9e3779b185ebca87, 0xc2b2ae3d27d4eb4f, 0x165667b19e3779f9,
                                                 0x85ebca77c2b2ae63, 0x27d4eb2f165667c5};
constexpr std::size_t stripe_bytes = 32;

std::uint64_t rotated(std::uint64_t value, unsigned bits) { return (value << bits) | (value >> (64 - bits)); }

std::uint64_t mixed(std::uint64_t lane, std::uint64_t input) {
    return rotated(lane + (input * primes[1]), 31) * primes[0];
}

constexpr int fraction_bits = 112;
constexpr int bias = 16383;
constexpr unsigned special_exponent = 0x7fff;

} // namespace

std::string quadruple_of(const Scalar& value) {
    const Type& type = descriptor<long double>();
    const FloatClass which = class_of(type, value);
    NanPayload fraction = which == FloatClass::nan ? payload_of(type, value) : NanPayload();
    unsigned top = which == FloatClass::finite ? 0 : special_exponent;
    if (which == FloatClass::finite && value.as<long double>() != 0) {
        int exponent = 0;
        long double rest = std::frexp(std::abs(value.as<long double>()), &exponent);
        top = static_cast<unsigned>(std::max(exponent - 1 + bias, 0));
        rest = top == 0 ? std::ldexp(rest, exponent - 1 + bias) : (rest * 2) - 1;
        for (std::size_t bit = fraction.size(); bit > 0 && rest != 0; --bit) {
            fraction[bit - 1] = rest >= 0.5L;
            rest = (rest * 2) - (fraction[bit - 1] ? 1 : 0);
        }
    }
    std::string bytes;
    for (int byte = 0; byte < fraction_bits / 8; ++byte, fraction >>= 8) {
        bytes += static_cast<char>((fraction & NanPayload(0xff)).to_ulong());
    }
    append_fixed(bytes, static_cast<std::uint16_t>(top | (has_sign(type, value) ? 0x8000U : 0U)));
    return bytes;
}

std::optional<Scalar> from_quadruple(std::string_view bytes) {
    const Type& type = descriptor<long double>();
    const unsigned top = load<std::uint16_t>(bytes.substr(14));
    const unsigned exponent = top & special_exponent;
    const auto low = load<std::uint64_t>(bytes);
    const std::uint64_t high = load<std::uint64_t>(bytes.substr(8)) << 16U >> 16U;
    Scalar value;
    if (exponent == special_exponent) {
        value = (low | high) == 0 ? special_float(type, FloatClass::infinite)
                                  : nan_with(type, (NanPayload(high) << 64) | NanPayload(low));
    } else {
        const long double whole =
            std::ldexp(static_cast<long double>(high | (exponent == 0 ? 0 : std::uint64_t{1} << 48U)), 64) +
            static_cast<long double>(low);
        value = Scalar::of(std::ldexp(whole, static_cast<int>(std::max(exponent, 1U)) - bias - fraction_bits));
    }
    value = top > special_exponent ? negated(type, value) : value;
    return quadruple_of(value) == bytes ? std::optional(value) : std::nullopt;
}

Checksum::Checksum() : lanes_{primes[0] + primes[1], primes[1], 0, ~primes[0] + 1} {}

void Checksum::add_stripes(std::string_view& bytes) {
    auto [first, second, third, fourth] = lanes_;
    for (; bytes.size() >= stripe_bytes; bytes.remove_prefix(stripe_bytes)) {
        first = mixed(first, load<std::uint64_t>(bytes));
        second = mixed(second, load<std::uint64_t>(bytes.substr(8)));
        third = mixed(third, load<std::uint64_t>(bytes.substr(16)));
        fourth = mixed(fourth, load<std::uint64_t>(bytes.substr(24)));
    }
    lanes_ = {first, second, third, fourth};
}

void Checksum::add(std::string_view bytes) {
    size_ += bytes.size();
    const std::size_t missing = std::min(stripe_bytes - pending_.size(), bytes.size());
    std::string_view joined = pending_ += bytes.substr(0, missing);
    bytes.remove_prefix(missing);
    add_stripes(joined);
    if (joined.empty()) {
        add_stripes(bytes);
        pending_ = bytes;
    }
}

std::uint64_t Checksum::value() const {
    std::uint64_t hash = primes[4];
    if (size_ >= stripe_bytes) {
        hash = rotated(lanes_[0], 1) + rotated(lanes_[1], 7) + rotated(lanes_[2], 12) + rotated(lanes_[3], 18);
        for (const std::uint64_t lane : lanes_) {
            hash = ((hash ^ mixed(0, lane)) * primes[0]) + primes[3];
        }
    }
    hash += size_;
    std::string_view rest = pending_;
    for (; rest.size() >= 8; rest.remove_prefix(8)) {
        hash = (rotated(hash ^ mixed(0, load<std::uint64_t>(rest)), 27) * primes[0]) + primes[3];
    }
    for (; rest.size() >= 4; rest.remove_prefix(4)) {
        hash = (rotated(hash ^ (load<std::uint32_t>(rest) * primes[0]), 23) * primes[1]) + primes[2];
    }
    for (const char byte : rest) {
        hash = rotated(hash ^ (static_cast<unsigned char>(byte) * primes[4]), 11) * primes[0];
    }
    hash = (hash ^ (hash >> 33U)) * primes[1];
    hash = (hash ^ (hash >> 29U)) * primes[2];
    return hash ^ (hash >> 32U);
}

} // namespace cxxray::detail::binary
