// Files of one line that only their owner can read.
#pragma once

#include <filesystem>
#include <string_view>

#include "tickmarch/maps/result.h"

namespace tickmarch::tools {

// Refuses to touch a file that exists.
Result<void> create_secret(const std::filesystem::path& file, std::string_view line);
// All at once, so that a crash leaves the old line or the new.
Result<void> replace_secret(const std::filesystem::path& file, std::string_view line);

}  // namespace tickmarch::tools
