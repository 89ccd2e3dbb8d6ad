// Reaches the bit-fields that no code outside their class may name.
#include "../../registration.hpp"

namespace cxxray::registration {
namespace {

std::uint64_t get_placed_bits(const void* record, std::size_t bit_offset, unsigned width) {
    const auto* bytes = static_cast<const unsigned char*>(record);
    std::uint64_t value = 0;
    for (unsigned bit = 0; bit < width; ++bit) {
        const std::size_t position = bit_offset + bit;
        value |= std::uint64_t{(bytes[position / 8] >> (position % 8)) & 1U} << bit;
    }
    return value;
}

void set_placed_bits(void* record, std::size_t bit_offset, unsigned width, std::uint64_t value) {
    auto* bytes = static_cast<unsigned char*>(record);
    for (unsigned bit = 0; bit < width; ++bit) {
        const std::size_t position = bit_offset + bit;
        const unsigned others = bytes[position / 8] & ~(1U << (position % 8));
        bytes[position / 8] = static_cast<unsigned char>(others | (((value >> bit) & 1U) << (position % 8)));
    }
}

#if !defined(_WIN32) && defined(__BYTE_ORDER__) && __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__
/// Flags such as -mms-bitfields and -fpack-struct change its size or alignment.
struct UsualBitFields {
    unsigned char narrow : 3;
    unsigned wide : 9;
};
constexpr bool can_place_bit_fields =
    sizeof(UsualBitFields) == sizeof(unsigned) && alignof(UsualBitFields) == alignof(unsigned);
#else
constexpr bool can_place_bit_fields = false;
#endif

} // namespace

std::size_t BitCursor::place(std::size_t unit_bits, std::size_t alignment_bits, unsigned width, bool is_packed) {
    const bool would_straddle = (next_bit_ % alignment_bits) + width > unit_bits;
    if (width == 0 || (would_straddle && !is_packed)) {
        next_bit_ = (next_bit_ + alignment_bits - 1) / alignment_bits * alignment_bits;
    }
    return std::exchange(next_bit_, next_bit_ + width);
}

void Amendment::bit_field(std::size_t index, Recipe& type, unsigned width, detail::BitAccess access) {
    Member& member = typed(index, type);
    member.bit_width = width;
    member.placement.bits = access;
}

void Amendment::bit_field(std::size_t index, Recipe& type, unsigned width, std::size_t bit_offset) {
    if (can_place_bit_fields) {
        bit_field(index, type, width, {get_placed_bits, set_placed_bits});
        type_->members[index].placement.bit_offset = bit_offset;
    } else {
        // An opaque member fails the checkpoint with its path, where a guess could corrupt its neighbours.
        typed(index, recipe<void>);
    }
}

} // namespace cxxray::registration
