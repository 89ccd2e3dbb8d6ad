// Gives a type one descriptor in the whole program, though a library with hidden visibility has its own recipe for it.
#include "descriptors.hpp"

#include <cstdlib>
#include <mutex>

#if __has_include(<cxxabi.h>)
#include <cxxabi.h>
#endif

namespace cxxray::detail {
namespace {

/// Types with no linkage may share a name.
bool has_own_name(const Recipe& recipe) {
    if (recipe.identity == nullptr) {
        return false;
    }
    const std::string name = readable_name(recipe.identity->name());
    const auto marks = {"anonymous", ")::", "$_", "._", "lambda", "_GLOBAL__N"};
    return std::none_of(marks.begin(), marks.end(),
                        [&](const char* mark) { return name.find(mark) != std::string::npos; });
}

} // namespace

std::string readable_name(const char* name) {
#if __has_include(<cxxabi.h>)
    const std::unique_ptr<char, void (*)(void*)> demangled(abi::__cxa_demangle(name, nullptr, nullptr, nullptr),
                                                           std::free);
    return squeeze(demangled != nullptr ? demangled.get() : name);
#else
    return squeeze(name);
#endif
}

const Type& describe(Recipe& recipe) {
    struct Shared {
        std::mutex mutex;
        std::unordered_map<std::string, const Type*> types;
    };
    static auto* const shared = new Shared;
    std::unique_lock lock(shared->mutex);
    if (recipe.made != nullptr) {
        return *recipe.made;
    }
    const Type*& known = has_own_name(recipe) ? shared->types[recipe.identity->name()] : recipe.made;
    if (known == nullptr) {
        lock.unlock();
        const Type& type = recipe.make != nullptr ? recipe.make() : recipe.derive(recipe);
        lock.lock();
        known = known == nullptr ? &type : known;
    }
    recipe.made = known;
    return *known;
}

} // namespace cxxray::detail
