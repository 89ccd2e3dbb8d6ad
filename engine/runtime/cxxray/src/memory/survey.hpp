// Decides which objects a checkpoint holds, in what order and under what names.
#ifndef CXXRAY_SRC_MEMORY_SURVEY_HPP
#define CXXRAY_SRC_MEMORY_SURVEY_HPP

#include "faults.hpp"

namespace cxxray::detail {

class Survey final : public PointerOrder {
public:
    explicit Survey(const Allocations& allocations) : allocations_(&allocations), map_(allocations, this) {}

    enum class Reach : std::uint8_t { everything, heap_only };

    /// Finds and names all that the roots reach.
    void search(const std::vector<const Allocation*>& roots, Reach reach = Reach::everything);
    /// The same from every local, extern and saved variable.
    void search_all();

    /// What the search reached, in checkpoint order.
    std::vector<const Allocation*> objects();
    /// The same, with no names yet for those on the heap.
    std::vector<const Object*> reached();
    /// Appends the name of the object with this rank.
    void append_name(std::string& text, std::size_t rank);
    /// Each value that could not be restored.
    std::vector<Error> problems();
    /// The same as one error, with a line for each member at fault.
    std::optional<Error> refusal();
    bool has_stray_pointer() const;
    /// Searches everything, and gives the paths of the raw pointers that it took to lead to single heap objects.
    std::vector<std::string> search_for_assumptions();

    /// Says whose pointers `target_of` will be asked about, which lets it take up what the search found.
    void start_writing(const Object& object) { next_link_ = object.first_link; }
    /// The rank of the object that a link leads into, whose steps it appends. Nothing stands for a C string.
    std::optional<std::size_t> target_of(const Ref& link, std::string& steps);
    std::string pointer_text(const Ref& link);
    std::optional<Location> locate_target(const Ref& link) { return map_.locate_target(link, nullptr); }
    /// The same, where a `char *` may also lead into a `std::string`.
    std::optional<Location> locate_link(const Ref& link, std::string* path);
    /// The path of any managed value, with the names that a search gave.
    std::optional<std::string> path_of(const Query& query);

    int compare(const Ref& left, const Ref& right) override;

private:
    void run();
    void reach(Object& object);
    void scan(const Ref& value, bool is_in_key);
    void scan_children(const Ref& value, bool is_in_key);
    void follow(const Ref& link, bool is_in_key);
    void name_unnamed();
    const std::string& cached_steps(const Ref& pointer);
    std::string path_of(const Ref& value);
    void follow_text(const Ref& pointer);
    std::string path_of(const Fault& fault);
    std::string cause_of(const Fault& fault);

    const Allocations* allocations_;
    AddressMap map_;
    Reach reach_ = Reach::everything;
    HeldStatics statics_;
    std::deque<Object*> queue_;
    std::deque<std::pair<Ref, bool>> postponed_;
    std::vector<Object*> heap_;
    std::vector<Fault> faults_;
    /// Where each text that is stepped through starts, by its holder and its end.
    std::map<std::pair<const void*, const char*>, const char*> texts_;
    /// Each pointer to a heap object as a whole, with that object's rank.
    std::vector<std::pair<const void*, std::size_t>> whole_links_;
    std::size_t next_link_ = 0;
    std::optional<std::vector<Ref>> assumed_;
    std::unordered_map<const void*, std::string> steps_;
};

} // namespace cxxray::detail

#endif
