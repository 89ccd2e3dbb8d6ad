// The values for which a write is refused, and what to tell the user.
#ifndef CXXRAY_SRC_MEMORY_FAULTS_HPP
#define CXXRAY_SRC_MEMORY_FAULTS_HPP

#include "address_map.hpp"

namespace cxxray::detail {

enum class Flaw : std::uint8_t {
    stray, ///< A pointer or iterator leads to nothing that is saved.
    key_into_keys,
    unknown_length,
    unknown_owner, ///< Of a C string.
    borrowed,      ///< A smart pointer leads to a part of something that it cannot own.
    unsaved,
    order_with_state,
    unknown_function,
    unplain, ///< An adapter's plain type is not.
};

struct Fault {
    Flaw flaw = Flaw::stray;
    /// For what is not reflected, the object around that, or nothing if it is a variable.
    Ref value;
    const Unsaved* unsaved = nullptr;
};

/// Adds what is wrong with a value that is no pointer, apart from its parts.
void examine(const Ref& value, std::vector<Fault>& faults);
void examine_variables(std::vector<Fault>& faults);
/// What is wrong with a pointer that leads into an object.
std::optional<Flaw> flaw_of_link(const Ref& link, const Location& target);
/// What is wrong with a `char *` that leads to none, and would be saved as its text.
std::optional<Flaw> flaw_of_text(const Ref& pointer, Area area, bool is_kept);
/// The cause, and the way to mend it.
std::string explain(const Fault& fault, AddressMap& map);

} // namespace cxxray::detail

#endif
