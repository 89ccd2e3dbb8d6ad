// The comments that start and end a checkpoint of ours.
#ifndef CXXRAY_SRC_TEXT_MARKS_HPP
#define CXXRAY_SRC_TEXT_MARKS_HPP

#include "../../agent.hpp"

namespace cxxray::detail {

/// Whether the text has marks. It takes the catalog between each two.
/// Throws Error if they show that it was cut short, or is of a later version.
bool check_marks(std::string_view text, Changes& changes);

} // namespace cxxray::detail

#endif
