// A manager's allocations, indexed by name, address and age.
#ifndef CXXRAY_SRC_MEMORY_ALLOCATIONS_HPP
#define CXXRAY_SRC_MEMORY_ALLOCATIONS_HPP

#include "../../manager.hpp"
#include "address_index.hpp"
#include "pool.hpp"

namespace cxxray::detail {

/// The N of a name that is `prefix` and then N.
std::optional<std::size_t> generated_number(std::string_view name, std::string_view prefix);
/// Whether a name is empty or one that a writer made up.
bool is_unnamed(std::string_view name);
/// Throws Error unless a checkpoint could spell the name.
void check_name(std::string_view name);

/// Addresses are compared as numbers, since they belong to unrelated objects.
inline std::uintptr_t number_of(const volatile void* address) { return reinterpret_cast<std::uintptr_t>(address); }

/// An empty array still occupies its address.
inline bool lies_in(std::uintptr_t address, std::uintptr_t start, std::size_t size) {
    return address >= start && address - start < std::max<std::size_t>(size, 1);
}

/// How many pointers or objects ahead a walk has memory fetched.
inline constexpr std::size_t lookahead = 8;

/// Has the processor fetch memory while it does other work. The address need not be valid.
inline void prefetch([[maybe_unused]] const void* address) {
#if defined(__GNUC__)
    __builtin_prefetch(address);
#endif
}

struct Entry : Allocation {
    /// For a heap object, whether a smart pointer owns it.
    bool is_owned = false;
    /// Whether a restore made it, so that its extent is certain.
    bool is_from_file = false;
};

class Allocations {
public:
    /// Destroys the locals, newest first.
    void destroy_locals();

    const Entry& insert(Allocation allocation, bool is_owned = false, bool is_from_file = false);
    /// Forgets an allocation without destroying it.
    Allocation remove(const Allocation& allocation);
    /// Gives an allocation another type and address.
    void move(const Allocation& allocation, const Type& type, void* address);
    /// Forgets a local, which lives on: until the manager goes if the program made it, and otherwise as a stale one.
    void retire(const Entry& local) {
        std::deque<Allocation>& list = local.is_from_file ? stale_ : retired_;
        list.push_back(remove(local));
    }
    std::size_t stale_count() const { return stale_.size(); }
    /// Destroys the oldest stale locals.
    void destroy_stale(std::size_t count);
    /// Takes a made-up name away, so that a new allocation can have it.
    void drop_name(const Allocation& allocation);

    const Entry* find(std::string_view name) const;
    const Entry* containing(const volatile void* address) const;
    /// Whether it is one of these, and not a copy or another manager's.
    bool holds(const Allocation& allocation) const;
    /// The locals and externs.
    const std::map<std::uint64_t, Entry>& by_age() const { return by_age_; }
    /// The locals or the externs, as a checkpoint orders them.
    std::vector<const Entry*> in_checkpoint_order(Storage storage) const;
    std::vector<const Entry*> unnamed(Storage storage) const;
    std::size_t heap_count() const { return heap_.size() - free_.size(); }
    /// Removing one may remove another that it overlapped, which then has no type.
    std::vector<const Entry*> heap_objects() const;

    /// A copy of a C string that lives as long as the manager. Each `user` gets the same one again, while it is
    /// unchanged.
    const char* keep(const std::string& text, const std::string& user);
    bool is_kept(const void* text) const { return kept_.count(text) != 0; }
    /// Keeps alive an object that only weak pointers lead to.
    void keep(std::shared_ptr<void> owner) { owners_.push_back(std::move(owner)); }

    bool saves_variables = true;
    bool adopts_from_stack = false;

private:
    void release(const Entry& heap_object);
    void index_address(const Entry& entry);
    void unindex_address(const Entry& entry);

    std::map<std::uint64_t, Entry> by_age_;
    /// One with no type has been removed, and is in `free_`.
    Pool<Entry> heap_;
    std::vector<Entry*> free_;
    std::map<std::string_view, const Entry*> by_name_;
    /// The outermost allocations. One that lies inside another is found only by name.
    AddressIndex<const Entry*> by_address_;
    std::multimap<std::uintptr_t, const Entry*> nested_;
    std::uint64_t next_serial_ = 0;
    std::deque<Allocation> retired_;
    std::deque<Allocation> stale_;
    std::deque<std::string> strings_;
    std::map<std::pair<std::string, std::string>, const std::string*> strings_by_use_;
    std::unordered_set<const void*> kept_;
    std::vector<std::shared_ptr<void>> owners_;
};

} // namespace cxxray::detail

#endif
