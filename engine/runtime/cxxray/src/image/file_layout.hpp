// The header and tables of an image, as they lie in the file.
#ifndef CXXRAY_SRC_IMAGE_FILE_LAYOUT_HPP
#define CXXRAY_SRC_IMAGE_FILE_LAYOUT_HPP

#include "../../manager.hpp"
#include "target_name.hpp"

namespace cxxray::detail::image {

/// The name table gives a storage as its index here.
inline constexpr std::array<Storage, 3> storages = {Storage::local, Storage::external, Storage::static_member};

/// Names are offsets from the start of the texts, and all other offsets are from the start of the file.
struct Header {
    std::array<char, 8> magic;
    std::uint32_t version;
    std::uint32_t size;
    std::array<char, 32> target;
    std::uint64_t hash;
    std::uint32_t root_type;
    std::uint32_t root;
    std::uint32_t run_count;
    std::uint32_t name_count;
    std::uint32_t layout_count;
    std::uint32_t contents;
    std::uint32_t texts;
    std::uint32_t alignment;
};

/// An entry of the fixup table: all the objects of one type.
struct RunEntry {
    std::uint32_t type;
    std::uint32_t offset;
    std::uint32_t count;
};

struct NameEntry {
    std::uint32_t name;
    std::uint32_t offset;
    std::uint32_t storage;
};

struct LayoutEntry {
    std::uint32_t name;
    std::uint32_t size;
    std::uint64_t hash;
};

static_assert(sizeof(Header) == header_bytes && sizeof(RunEntry) == 12 && sizeof(NameEntry) == 12 &&
              sizeof(LayoutEntry) == 16);

inline std::uint64_t names_start(const Header& header) {
    return sizeof header + (std::uint64_t{header.run_count} * sizeof(RunEntry));
}

inline std::uint64_t layouts_start(const Header& header) {
    return names_start(header) + (std::uint64_t{header.name_count} * sizeof(NameEntry));
}

inline std::uint64_t tables_end(const Header& header) {
    return layouts_start(header) + (std::uint64_t{header.layout_count} * sizeof(LayoutEntry));
}

/// Values go in and out by copying, since the contents and packed structs misalign them.
template <class T>
T read_at(const char* bytes) {
    T value;
    std::memcpy(&value, bytes, sizeof value);
    return value;
}

template <class T>
void write_at(char* bytes, const T& value) {
    std::memcpy(bytes, &value, sizeof value);
}

} // namespace cxxray::detail::image

#endif
