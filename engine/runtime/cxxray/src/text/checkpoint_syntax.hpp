// What can be read of a checkpoint's statements without knowing any type. What is malformed throws Error.
#ifndef CXXRAY_SRC_TEXT_CHECKPOINT_SYNTAX_HPP
#define CXXRAY_SRC_TEXT_CHECKPOINT_SYNTAX_HPP

#include "../../migration.hpp"
#include "scanner.hpp"

namespace cxxray::detail {

/// Takes a name and its opening parenthesis, if they come next.
bool take_call(Scanner& scanner, std::string_view name);
/// Old writers left quotes or backslashes bare. Such a string runs to the last quote of its line.
std::optional<std::string> take_loose_string(Scanner& scanner);
/// The `+ 8` that Trick may put after an address.
std::size_t read_offset(Scanner& scanner);
/// ICG2 needs no semicolon at the end of a line.
void end_statement(Scanner& scanner);

/// `depth` counts the brackets around it.
void skip_value(Scanner& scanner, std::size_t depth);
/// They are values, or else anything up to a `)` on the same line.
void skip_arguments(Scanner& scanner);
void skip_statement(Scanner& scanner, std::size_t path_start);

/// Gives `member` what the rest of a statement says of it, and goes back. `command` is the statement's keyword.
void read_old_statement(Scanner& scanner, std::string_view command, OldValue& member);

} // namespace cxxray::detail

#endif
