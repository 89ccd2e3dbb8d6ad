// Decides which objects a checkpoint holds, in what order and under what names.
#ifndef CXXRAY_SRC_MEMORY_SURVEY_HPP
#define CXXRAY_SRC_MEMORY_SURVEY_HPP

#include "address_map.hpp"

namespace cxxray::detail {

class Survey final : public PointerOrder {
public:
    explicit Survey(const Allocations& allocations) : map_(allocations, this) {}

    enum class Reach : std::uint8_t { everything, heap_only };

    /// Finds and names all that the roots reach.
    void search(const std::vector<const Allocation*>& roots, Reach reach = Reach::everything);
    /// The same from every local and extern.
    void search_all();

    /// What the search reached, in checkpoint order.
    std::vector<const Allocation*> objects();
    /// The pointers that it could not name.
    std::vector<Error> problems(std::size_t most);
    /// The paths of the raw pointers that it took to lead to single heap objects.
    std::vector<std::string> assumed_single();

    std::string pointer_text(const Ref& link);
    std::optional<Location> locate_target(const Ref& link) { return map_.locate_target(link, nullptr); }
    /// The path of any managed value, with the names that a search gave.
    std::optional<std::string> path_of(const Query& query);

    int compare(const Ref& left, const Ref& right) override;

private:
    struct Problem {
        Ref pointer;
        bool is_key_into_keys = false;
    };

    void run();
    void reach(Object& object);
    void scan(const Ref& value, bool is_in_key);
    void scan_children(const Ref& value, bool is_in_key);
    void follow(const Ref& link, bool is_in_key);
    void name_unnamed();
    const std::string& cached_steps(const Ref& pointer);
    std::string path_of(const Ref& value);
    std::string cause_of(const Problem& problem);

    AddressMap map_;
    Reach reach_ = Reach::everything;
    HeldStatics statics_;
    std::deque<Object*> queue_;
    std::deque<std::pair<Ref, bool>> postponed_;
    std::vector<Object*> heap_;
    std::vector<Problem> problems_;
    std::vector<Ref> assumed_;
    std::unordered_map<const void*, std::string> steps_;
};

} // namespace cxxray::detail

#endif
