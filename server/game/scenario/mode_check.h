// The limits on what a mode declares.
#pragma once

#include "tickmarch/server/mode.h"

namespace tickmarch::server {

// Whether the mode's lists are within their limits, and have plain names that differ.
Result<void> check_lists(const game::ModeInfo& mode);
// The same for one list. `taken` are names that it may not have.
Result<void> check_names(const char* what, const std::vector<std::string>& names, std::size_t most,
                         std::span<const std::string_view> taken = {});

}  // namespace tickmarch::server
