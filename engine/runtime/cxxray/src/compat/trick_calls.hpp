// The list of managers that Trick's `TMM_` calls may use.
#ifndef CXXRAY_SRC_COMPAT_TRICK_CALLS_HPP
#define CXXRAY_SRC_COMPAT_TRICK_CALLS_HPP

#include "../../manager.hpp"

namespace cxxray::detail {

void withdraw_from_trick_calls(const Manager& manager);

} // namespace cxxray::detail

#endif
