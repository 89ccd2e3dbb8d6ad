// Replaces a file so that, whenever the machine stops, the old one or the new one is there whole.
#ifndef CXXRAY_SRC_MEMORY_REPLACEMENT_HPP
#define CXXRAY_SRC_MEMORY_REPLACEMENT_HPP

#include "../../error.hpp"

#include <cerrno>
#include <system_error>

namespace cxxray::detail {

inline Error file_error(const char* action, const std::string& path) {
    return Error(std::string("cannot ") + action + " " + path + ": " + std::generic_category().message(errno));
}

/// What fails throws Error.
class Replacement {
public:
    explicit Replacement(const std::string& path);
    /// Removes the draft, unless it has been committed.
    ~Replacement();
    Replacement(const Replacement&) = delete;
    Replacement& operator=(const Replacement&) = delete;

    /// The file to write. A device or pipe cannot be replaced, so it is its own draft.
    const std::string& draft() const { return draft_; }
    /// Call it once the draft is closed.
    void commit();

private:
    std::string given_;
    /// The file that links lead to.
    std::string target_;
    std::string draft_;
    int descriptor_ = -1;
};

} // namespace cxxray::detail

#endif
