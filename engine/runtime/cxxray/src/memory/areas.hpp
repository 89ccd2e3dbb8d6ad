// Tells what sort of memory an address lies in, as far as the platform says.
#ifndef CXXRAY_SRC_MEMORY_AREAS_HPP
#define CXXRAY_SRC_MEMORY_AREAS_HPP

#include <cstdint>
#include <optional>
#include <vector>

namespace cxxray::detail {

enum class Area : std::uint8_t { unknown, unreadable, read_only, static_data, stack, heap };

inline bool may_be_heap(Area area) { return area == Area::heap || area == Area::unknown; }

/// It asks the system once, so it knows only the memory that was there by then.
class Areas {
public:
    Area of(const void* address);

    struct Range {
        std::uintptr_t start = 0;
        std::uintptr_t end = 0;
        Area area = Area::unknown;
    };

private:
    /// In order of address.
    std::optional<std::vector<Range>> mappings_;
    std::vector<Range> segments_;
};

} // namespace cxxray::detail

#endif
