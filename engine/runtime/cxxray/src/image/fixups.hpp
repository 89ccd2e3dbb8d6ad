// Checks and patches the stored bytes of raw values, and follows the pointers that have to wait.
#ifndef CXXRAY_SRC_IMAGE_FIXUPS_HPP
#define CXXRAY_SRC_IMAGE_FIXUPS_HPP

#include "block.hpp"

namespace cxxray::detail::image {

/// Values of one type that lie side by side, both in the file and in memory. Pointers lead into these.
struct Item {
    std::uint32_t offset = 0;
    std::size_t count = 0;
    const Form* form = nullptr;
    char* live = nullptr;
    /// The end of the array or vector that they are in, if they are.
    char* end = nullptr;
    /// The object that they are part of, unless they are objects.
    char* object = nullptr;
};

/// A pointer or iterator whose target may not exist yet.
struct Link {
    const Type* type = nullptr;
    char* address = nullptr;
    std::uintptr_t stored = 0;
    /// Of an iterator.
    std::uint32_t index = 0;
    bool is_counted = false;
};

class Fixups {
public:
    Fixups(Block& block, Checks checks) : block_(&block), is_trusting_(checks == Checks::trusting) {}

    /// Makes stored values that lie side by side fit for use at `live`.
    void fix(const Form& form, char* stored, std::size_t count, char* live);
    void add_item(const Item& item) { items_.push_back(item); }
    void add_link(const Link& link) { links_.push_back(link); }
    /// The elements of a set or map in the file's order, which iterators count in.
    std::vector<void*>& elements_of(const void* container) { return elements_[container]; }

    /// How much had been noted before a key was read.
    struct Mark {
        std::size_t items;
        std::size_t links;
        std::size_t counted;
    };
    Mark mark() const { return {items_.size(), links_.size(), counted_.size()}; }
    /// Follows the pointers in a key that is about to be inserted.
    void finish_key(const Mark& mark);
    /// Notes that a key has moved into its container. Pointers cannot lead to what it holds elsewhere.
    void move_key(const Mark& mark, const Ref& from, char* to);
    /// Nothing can point into a plain form, which does not last.
    void forget_items(const Mark& mark) { items_.resize(mark.items); }
    void move_item(std::size_t index, char* to) { items_[index].live = to; }

    /// Follows the pointers that lead into the items so far.
    void follow_some();
    /// Follows the rest, and checks lengths.
    void finish();

private:
    /// Equally spaced offsets that a pointer may hold. Testing one takes no division.
    struct Landing {
        Landing(std::size_t first_offset, std::size_t offset_count, std::size_t stride);
        /// The answer means nothing for an offset of more than 32 bits.
        bool has(std::uint64_t offset) const { return (offset * reciprocal) - scaled_first < limit; }

        std::uintptr_t first;
        std::uint64_t reciprocal;
        std::uint64_t scaled_first;
        std::uint64_t limit;
    };

    /// Values of one type at equal distances, with how far each is from where it will live.
    struct Column {
        char* first;
        std::size_t count;
        std::size_t stride;
        char* live;

        Column at(std::size_t offset) const { return {first + offset, count, stride, live + offset}; }
        Column row(std::size_t index) const { return {first + (index * stride), 1, stride, live + (index * stride)}; }
    };

    struct Counted {
        Ref record;
        std::size_t field;
    };

    void fix_column(const Form& form, Column column);
    void fix_arrays(const Form& form, Column column);
    static void check_bools(Column column);
    void fix_class(const Form& form, Column column);
    void fix_part(const Form& form, const Part& part, Column column);
    void fix_pointers(const Type& type, Column column);
    template <class Lands>
    void fix_pointers(const Type& type, Column column, Lands lands);
    void postpone(const Type& type, Column pointer, bool is_counted);
    const std::vector<Landing>& landings_for(const Type& pointee);

    const Item* item_at(std::uintptr_t offset) const;
    bool follow(const Link& link);
    bool follow_iterator(const Link& link);
    std::shared_ptr<void> owner_of(const Item& item, char* element);
    void require(const Link& link);
    void check_lengths();

    Block* block_;
    bool is_trusting_;
    std::unordered_map<const Type*, std::vector<Landing>> landings_;
    std::vector<Item> items_;
    /// How many of the items are in order of offset.
    std::size_t sorted_ = 0;
    std::vector<Link> links_;
    std::vector<Counted> counted_;
    /// For each pointer with a `[Length]`, the bytes from its target to the end of what that lies in.
    std::unordered_map<const void*, std::size_t> rooms_;
    std::unordered_map<const void*, std::shared_ptr<void>> owners_;
    std::unordered_map<const void*, std::vector<void*>> elements_;
    /// For each container that an iterator leads into, the bytes of its iterators in the file's order.
    std::unordered_map<const void*, std::vector<std::string>> iterators_;
};

/// Constructs the library members of a block's objects, and fills them from its contents.
void rebuild(Block& block, Fixups& fixups);

} // namespace cxxray::detail::image

#endif
