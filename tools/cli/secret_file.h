// Files of one line that only their owner can read.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "tickmarch/maps/result.h"
#include "tickmarch/net/keys.h"

namespace tickmarch::tools {

// Returns the line without the white space around it. Errors never quote the secret.
Result<std::string> read_secret(const std::filesystem::path& file);
Result<net::Key> read_key(const std::string& file);

// Refuses to touch a file that exists.
Result<void> create_secret(const std::filesystem::path& file, std::string_view line);
// All at once, so that a crash leaves the old line or the new.
Result<void> replace_secret(const std::filesystem::path& file, std::string_view line);

}  // namespace tickmarch::tools
