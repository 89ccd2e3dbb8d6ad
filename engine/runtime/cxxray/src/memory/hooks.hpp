// Calls the program's hooks on each value of their types.
#ifndef CXXRAY_SRC_MEMORY_HOOKS_HPP
#define CXXRAY_SRC_MEMORY_HOOKS_HPP

#include "values.hpp"

namespace cxxray::detail {

using Hooks = std::unordered_map<const Type*, std::function<void(void*)>>;

class HookRunner {
public:
    explicit HookRunner(Moment moment);

    bool has_any() const { return !hooks_.empty(); }
    /// Whether a value of this type may hold, or be, one that has a hook.
    bool matters(const Type& type);
    /// Its parts come first, then its bases, and then the value itself.
    void run(const Ref& value);

private:
    void run_on_bases(const Ref& value);
    void call(const Type& type, void* object);

    Hooks hooks_;
    std::unordered_map<const Type*, bool> matters_;
};

} // namespace cxxray::detail

#endif
