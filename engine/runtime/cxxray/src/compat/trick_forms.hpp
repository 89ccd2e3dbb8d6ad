// What Trick saves, and the ways in which it spells an address.
#ifndef CXXRAY_SRC_COMPAT_TRICK_FORMS_HPP
#define CXXRAY_SRC_COMPAT_TRICK_FORMS_HPP

#include "../../agent.hpp"

namespace cxxray::detail {

class Scanner;

/// Whether Trick's checkpoints hold a member of this type. A class counts as held, whatever is in it.
bool is_saved_by_trick(const Type& type);

/// Reads the steps after `&root`, if they are one of Trick's forms that C++ would read differently.
std::optional<Place> read_trick_address(Scanner& scanner, Changes& changes, const Type& pointer, const Place& root);

/// Whether a value of this type fits at an address in an object, where only a member that is not reflected can lie.
bool is_omitted_member(const Ref& object, const char* address, const Type& type);

} // namespace cxxray::detail

#endif
