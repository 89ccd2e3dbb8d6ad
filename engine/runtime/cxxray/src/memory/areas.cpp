#include "areas.hpp"

#include "allocations.hpp"

#include <fstream>

#if defined(_WIN32)
// <windows.h> would bring thousands of macros.
struct _MEMORY_BASIC_INFORMATION;
extern "C"
    __declspec(dllimport) std::size_t __stdcall VirtualQuery(const void* address, _MEMORY_BASIC_INFORMATION* answer,
                                                             std::size_t size);
#elif defined(__linux__)
#include <link.h>
#endif

namespace cxxray::detail {

#if defined(_WIN32)

namespace {

struct MemoryInformation {
    void* start;
    void* allocation;
    std::uint32_t first_protection;
    std::size_t size;
    std::uint32_t state;
    std::uint32_t protection;
    std::uint32_t type;
};

MemoryInformation information_on(const void* address) {
    MemoryInformation answer{};
    ::VirtualQuery(address, reinterpret_cast<_MEMORY_BASIC_INFORMATION*>(&answer), sizeof answer);
    return answer;
}

} // namespace

Area Areas::of(const void* address) {
    constexpr std::uint32_t committed = 0x1000, image = 0x1000000, closed = 0x101, writable = 0xcc;
    const MemoryInformation memory = information_on(address);
    if (memory.state != committed || (memory.protection & closed) != 0) {
        return Area::unreadable;
    }
    if ((memory.protection & writable) == 0) {
        return Area::read_only;
    }
    if (memory.type == image) {
        return Area::static_data;
    }
    return memory.allocation == information_on(&memory).allocation ? Area::stack : Area::heap;
}

#elif defined(__linux__)

namespace {

std::vector<Areas::Range> read_mappings() {
    std::vector<Areas::Range> mappings;
    std::ifstream maps("/proc/self/maps");
    for (std::string line; std::getline(maps, line);) {
        Areas::Range& range = mappings.emplace_back();
        char* rest = nullptr;
        range.start = static_cast<std::uintptr_t>(std::strtoull(line.c_str(), &rest, 16));
        range.end = static_cast<std::uintptr_t>(std::strtoull(rest + 1, &rest, 16));
        if (rest[1] != 'r') {
            range.area = Area::unreadable;
        } else if (rest[2] != 'w') {
            range.area = Area::read_only;
        } else {
            range.area = line.find("[stack]") == std::string::npos ? Area::heap : Area::stack;
        }
    }
    return mappings;
}

int list_segments(dl_phdr_info* library, std::size_t /*size*/, void* segments) {
    for (std::size_t index = 0; index < library->dlpi_phnum; ++index) {
        if (const auto& segment = library->dlpi_phdr[index];
            segment.p_type == PT_LOAD && (segment.p_flags & PF_W) != 0) {
            const std::uintptr_t start = library->dlpi_addr + segment.p_vaddr;
            static_cast<std::vector<Areas::Range>*>(segments)->push_back(
                {start, start + segment.p_memsz, Area::static_data});
        }
    }
    return 0;
}

} // namespace

Area Areas::of(const void* address) {
    if (!mappings_) {
        mappings_ = read_mappings();
        ::dl_iterate_phdr(list_segments, &segments_);
    }
    std::uintptr_t number = number_of(address);
#if defined(__aarch64__)
    // The top byte may be a tag.
    number &= UINTPTR_MAX >> 8U;
#endif
    const auto holds = [&](const Range& range) { return range.start <= number && number < range.end; };
    const auto mapping =
        std::partition_point(mappings_->begin(), mappings_->end(), [&](const Range& it) { return it.end <= number; });
    if (mapping == mappings_->end() || !holds(*mapping)) {
        return mappings_->empty() ? Area::unknown : Area::unreadable;
    }
    const bool is_static = mapping->area == Area::heap && std::any_of(segments_.begin(), segments_.end(), holds);
    return is_static ? Area::static_data : mapping->area;
}

#else

Area Areas::of(const void* address) {
    constexpr std::uintptr_t first_page = 4096;
    return number_of(address) < first_page ? Area::unreadable : Area::unknown;
}

#endif

} // namespace cxxray::detail
