// A list whose items never move. A deque of the larger ones would make an allocation for each.
#ifndef CXXRAY_SRC_MEMORY_POOL_HPP
#define CXXRAY_SRC_MEMORY_POOL_HPP

#include <cstddef>
#include <vector>

namespace cxxray::detail {

template <class T>
class Pool {
public:
    /// It stays valid as the pool grows.
    template <class Owner>
    class Iterator {
    public:
        Iterator(Owner& pool, std::size_t index) : pool_(&pool), index_(index) {}
        auto& operator*() const { return (*pool_)[index_]; }
        void operator++() { ++index_; }
        bool operator!=(const Iterator& other) const { return index_ != other.index_; }

    private:
        Owner* pool_;
        std::size_t index_;
    };

    template <class... Arguments>
    T& emplace_back(Arguments&&... arguments) {
        if (size_ == blocks_.size() * block_items) {
            blocks_.emplace_back().reserve(block_items);
        }
        T& item = blocks_.back().emplace_back(std::forward<Arguments>(arguments)...);
        ++size_;
        return item;
    }

    std::size_t size() const { return size_; }
    T& operator[](std::size_t index) { return blocks_[index / block_items][index % block_items]; }
    const T& operator[](std::size_t index) const { return blocks_[index / block_items][index % block_items]; }
    Iterator<Pool> begin() { return {*this, 0}; }
    Iterator<Pool> end() { return {*this, size_}; }
    Iterator<const Pool> begin() const { return {*this, 0}; }
    Iterator<const Pool> end() const { return {*this, size_}; }

private:
    static constexpr std::size_t block_items = 256;

    std::vector<std::vector<T>> blocks_;
    std::size_t size_ = 0;
};

} // namespace cxxray::detail

#endif
