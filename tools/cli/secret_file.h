// Files that hold one secret line: a key, password, token or ticket. Those that are written here
// can be read only by their owner.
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

// Fails if the file exists.
Result<void> create_secret(const std::filesystem::path& file, std::string_view line);
// Replaces the file atomically, so that a crash leaves either the old line or the new one.
Result<void> replace_secret(const std::filesystem::path& file, std::string_view line);

}  // namespace tickmarch::tools
