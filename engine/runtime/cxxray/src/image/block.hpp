// The memory of a loaded image, and the objects in it.
#ifndef CXXRAY_SRC_IMAGE_BLOCK_HPP
#define CXXRAY_SRC_IMAGE_BLOCK_HPP

#include "../../image.hpp"
#include "../memory/allocations.hpp"
#include "form.hpp"

namespace cxxray::detail::image {

/// All the objects of one type.
struct Run {
    const Type* type = nullptr;
    const Form* form = nullptr;
    std::uint32_t offset = 0;
    std::size_t count = 0;
    char* first = nullptr;
    /// The memory of objects that are not raw, and so cannot lie in the file.
    Memory outside;
    /// For those, the offset of each.
    std::vector<std::uint32_t> offsets;
    /// How many have had their library members constructed.
    std::size_t made = 0;

    char* object(std::size_t index) const { return first + (index * std::max<std::size_t>(type->size, 1)); }
};

class Block {
public:
    /// Checks the start of a file of some size, and makes room for all of it. It throws Error.
    Block(std::string_view start, std::uint64_t size);
    ~Block();
    Block(const Block&) = delete;
    Block& operator=(const Block&) = delete;

    /// Turns the bytes into objects. It throws Error.
    void load(Checks checks);
    void run_hooks() const;

    char* bytes() const { return memory_.get(); }
    /// The object at an offset, or nothing.
    Ref object_at(std::uint32_t offset) const;
    NameEntry name_entry(std::size_t index) const;
    /// A name that is out of range is empty.
    std::string_view text(std::uint32_t name) const;
    /// Whether an address lies in one of the objects, and not in the elements of their containers.
    bool holds(const void* address) const;
    /// Frees what a value owns, with none of the user's destructors where that can be done. If a destructor
    /// is going to run on the value all the same, it is left empty.
    void release(const Ref& value, bool is_doomed) const;

    Header header{};
    Forms forms;
    std::vector<Run> runs;
    /// Keeps alive the objects that only weak pointers lead to.
    std::vector<std::shared_ptr<void>> owners;
    /// The pointers that lead past the end of an array, which is often the start of the next object too.
    std::vector<Ref> past_ends;

private:
    void read_runs();
    bool matches_without_adapted();
    void check_layouts();
    void place_runs();
    void release_children(const Ref& value, bool are_doomed) const;

    Memory memory_;
};

inline Error damaged(const std::string& how) { return Error("the image is damaged: " + how); }

} // namespace cxxray::detail::image

#endif
