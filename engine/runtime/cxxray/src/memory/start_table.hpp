// Finds a heap object by the address that it starts at. That is where most pointers lead.
#ifndef CXXRAY_SRC_MEMORY_START_TABLE_HPP
#define CXXRAY_SRC_MEMORY_START_TABLE_HPP

#include "allocations.hpp"

namespace cxxray::detail {

struct Object;

/// A slot has all that is asked of most pointers' targets, so that each costs one cache miss.
class StartTable {
public:
    struct alignas(32) Slot {
        const void* address = nullptr;
        /// Null once the object has turned out to be part of a larger one.
        const Type* type = nullptr;
        Object* object = nullptr;
        /// The object's, if it is known to have been reached.
        std::optional<std::uint32_t> rank;
    };

    /// The slot of an address that is not null, or else an empty one.
    Slot& find(const void* address) {
        std::size_t index = first_index(address);
        while (slots_[index].address != address && slots_[index].address != nullptr) {
            index = (index + 1) & (slots_.size() - 1);
        }
        return slots_[index];
    }

    void expect(const void* address) const { prefetch(&slots_[first_index(address)]); }

    void reserve(std::size_t count) {
        std::size_t size = slots_.size();
        for (; size * 4 < count * 5; size *= 2) {
            --shift_;
        }
        for (const Slot& old :
             size == slots_.size() ? std::vector<Slot>() : std::exchange(slots_, std::vector<Slot>(size))) {
            if (old.address != nullptr) {
                find(old.address) = old;
            }
        }
    }

    void insert(const Slot& slot) {
        if (++count_ * 5 > slots_.size() * 4) {
            reserve(count_);
        }
        find(slot.address) = slot;
    }

private:
    std::size_t first_index(const void* address) const {
        return static_cast<std::size_t>((std::uint64_t{number_of(address)} * 0x9e3779b97f4a7c15) >> shift_);
    }

    std::vector<Slot> slots_ = std::vector<Slot>(16);
    unsigned shift_ = 64 - 4;
    std::size_t count_ = 0;
};

} // namespace cxxray::detail

#endif
