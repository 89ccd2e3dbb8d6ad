// Most of a large checkpoint is numbers, spaced as the writer spaces them. These take many such lines in one loop.
// They leave any other line, and every error, to the reader. `parent` is the text that each path starts with.
#ifndef CXXRAY_SRC_TEXT_PLAIN_LINES_HPP
#define CXXRAY_SRC_TEXT_PLAIN_LINES_HPP

#include "../restore/plan.hpp"
#include "scanner.hpp"

namespace cxxray::detail {

/// The elements that follow `last`.
void read_more_elements(Scanner& scanner, std::string_view parent, const Place& container, const Place& last);
/// The members that follow in the catalog's order, for as long as they are unchanged numbers.
void read_more_members(Scanner& scanner, std::string_view parent, const Place& record, Plan& plan);

} // namespace cxxray::detail

#endif
