// The binary format's numbers, and its checksum.
#ifndef CXXRAY_SRC_BINARY_BYTES_HPP
#define CXXRAY_SRC_BINARY_BYTES_HPP

#include "../text/scalar.hpp"

namespace cxxray::detail::binary {

inline bool is_big_endian() { return Scalar::of(std::uint16_t{1}).bytes[0] == 0; }

/// Turns a number of the file into one of this machine, or back.
inline void reorder(void* number, std::size_t size) {
    if (is_big_endian()) {
        std::reverse(static_cast<char*>(number), static_cast<char*>(number) + size);
    }
}

/// From the start of at least so many bytes.
template <class T>
T load(std::string_view bytes) {
    T value;
    // NOLINTNEXTLINE(bugprone-suspicious-stringview-data-usage): memcpy looks for no terminator.
    std::memcpy(&value, bytes.data(), sizeof value);
    reorder(&value, sizeof value);
    return value;
}

template <class T>
void append_fixed(std::string& bytes, T value) {
    reorder(&value, sizeof value);
    bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
}

/// Seven bits to a byte, the lowest first.
inline void append_varying(std::string& bytes, std::uint64_t value) {
    for (; value >= 0x80; value >>= 7U) {
        bytes += static_cast<char>(value | 0x80U);
    }
    bytes += static_cast<char>(value);
}

inline void append_text(std::string& bytes, std::string_view text) {
    append_varying(bytes, text.size());
    bytes += text;
}

/// A file whose checksum holds, but whose contents make no sense. No restore gets past it.
struct Malformed {
    const char* cause;
};

/// Takes values from the start of some bytes. It throws Malformed at their end.
class Cursor {
public:
    explicit Cursor(std::string_view bytes) : rest_(bytes) {}

    std::string_view rest() const { return rest_; }

    std::string_view take(std::uint64_t size) {
        if (size > rest_.size()) {
            throw Malformed{"a value runs past its end"};
        }
        const std::string_view taken = rest_.substr(0, static_cast<std::size_t>(size));
        rest_.remove_prefix(taken.size());
        return taken;
    }

    std::uint64_t varying() {
        std::uint64_t value = 0;
        for (unsigned shift = 0; shift < 63; shift += 7) {
            const auto byte = static_cast<unsigned char>(take(1).front());
            value |= std::uint64_t{byte & 0x7fU} << shift;
            if (byte < 0x80) {
                return value;
            }
        }
        throw Malformed{"a count is too large"};
    }

    /// One that is less than `limit`.
    std::size_t below(std::uint64_t limit) {
        const std::uint64_t value = varying();
        if (value >= limit) {
            throw Malformed{"a count or an index is out of range"};
        }
        return static_cast<std::size_t>(value);
    }

    std::string_view text() { return take(varying()); }

private:
    std::string_view rest_;
};

/// A `long double` as the 16 bytes of an IEEE quadruple, and back. That gives nothing if it cannot be exact.
std::string quadruple_of(const Scalar& value);
std::optional<Scalar> from_quadruple(std::string_view bytes);

/// XXH64 with a seed of 0.
class Checksum {
public:
    Checksum();
    void add(std::string_view bytes);
    std::uint64_t value() const;

private:
    void add_stripes(std::string_view& bytes);

    std::array<std::uint64_t, 4> lanes_;
    std::string pending_;
    std::uint64_t size_ = 0;
};

} // namespace cxxray::detail::binary

#endif
