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
    /// Each value that could not be restored.
    std::vector<Error> problems();
    /// The same as one error, with a line for each member at fault.
    std::optional<Error> refusal();
    bool has_stray_pointer() const;
    /// The paths of the raw pointers that it took to lead to single heap objects.
    std::vector<std::string> assumed_single();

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
    std::vector<Ref> assumed_;
    std::unordered_map<const void*, std::string> steps_;
};

} // namespace cxxray::detail

#endif
