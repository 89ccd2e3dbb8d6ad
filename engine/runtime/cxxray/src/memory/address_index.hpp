// An ordered map from addresses, in short sorted blocks. A tree would cost an allocation and a cache miss for each.
#ifndef CXXRAY_SRC_MEMORY_ADDRESS_INDEX_HPP
#define CXXRAY_SRC_MEMORY_ADDRESS_INDEX_HPP

#include <algorithm>
#include <cstdint>
#include <vector>

namespace cxxray::detail {

/// What it returns is valid until it changes.
template <class T>
class AddressIndex {
public:
    struct Item {
        std::uintptr_t start;
        T value;
    };

    const Item* at_or_before(std::uintptr_t address) const {
        if (heads_.empty() || address < heads_.front().start) {
            return nullptr;
        }
        const Block& block = blocks_[heads_[head_of(address)].block];
        return &block[last_up_to(block, address)];
    }

    /// Replaces any item that starts there.
    void insert(std::uintptr_t start, const T& value) {
        if (heads_.empty()) {
            add_block(0, {{start, value}});
            return;
        }
        const std::size_t position = recent_ = head_of(start);
        Block& block = blocks_[heads_[position].block];
        const auto place = block.begin() + static_cast<std::ptrdiff_t>(last_up_to(block, start));
        if (place->start == start) {
            place->value = value;
            return;
        }
        const bool is_last = start > block.back().start;
        block.insert(place + (place->start < start ? 1 : 0), {start, value});
        heads_[position].start = block.front().start;
        if (block.size() == block_items) {
            // Allocators mostly count upwards, so little room is left behind them.
            const auto middle = block.end() - (is_last ? block_items / 8 : block_items / 2);
            Block upper;
            upper.reserve(block_items);
            upper.assign(middle, block.end());
            block.erase(middle, block.end());
            add_block(position + 1, std::move(upper));
        }
    }

    /// An item must start there.
    void erase(std::uintptr_t start) {
        const auto head = heads_.begin() + static_cast<std::ptrdiff_t>(last_up_to(heads_, start));
        Block& block = blocks_[head->block];
        block.erase(block.begin() + static_cast<std::ptrdiff_t>(last_up_to(block, start)));
        if (block.empty()) {
            spare_.push_back(head->block);
            heads_.erase(head);
        } else {
            head->start = block.front().start;
        }
    }

private:
    static constexpr std::size_t block_items = 128;
    using Block = std::vector<Item>;
    struct Head {
        std::uintptr_t start;
        std::size_t block;
    };

    /// The last that starts by `address`, or else the first. It has no branch for a processor to guess wrong.
    template <class Items>
    static std::size_t last_up_to(const Items& items, std::uintptr_t address) {
        std::size_t first = 0;
        for (std::size_t count = items.back().start <= address ? 0 : items.size(); count > 1; count -= count / 2) {
            first += items[first + (count / 2)].start <= address ? count / 2 : 0;
        }
        return items.back().start <= address ? items.size() - 1 : first;
    }

    std::size_t head_of(std::uintptr_t address) const {
        const bool is_recent =
            recent_ + 1 < heads_.size() && heads_[recent_].start <= address && address < heads_[recent_ + 1].start;
        return is_recent ? recent_ : last_up_to(heads_, address);
    }

    void add_block(std::size_t position, Block block) {
        if (spare_.empty()) {
            spare_.push_back(blocks_.size());
            blocks_.emplace_back();
        }
        heads_.insert(heads_.begin() + static_cast<std::ptrdiff_t>(position), {block.front().start, spare_.back()});
        blocks_[spare_.back()] = std::move(block);
        spare_.pop_back();
    }

    std::vector<Head> heads_;
    std::vector<Block> blocks_;
    std::vector<std::size_t> spare_;
    /// The head of the last insertion, near which the next lookup mostly falls.
    std::size_t recent_ = 0;
};

} // namespace cxxray::detail

#endif
