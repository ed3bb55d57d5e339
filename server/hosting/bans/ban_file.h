// Reads and edits a ban file. An edit replaces the file atomically, and keeps the other lines and
// the comments in it.
#pragma once

#include <filesystem>

#include "tickmarch/server/hosting/bans/ban_list.h"

namespace tickmarch::server {

inline constexpr std::size_t kMaxBanFileBytes = std::size_t{4} << 20;

// Empty if there is no file yet.
Result<std::string> read_bans(const std::filesystem::path& file);

// `entry` is a line of the file without its comment. Each returns the new list.
Result<BanList> add_ban(const std::filesystem::path& file, std::string_view entry,
                        std::string_view comment);
Result<BanList> remove_ban(const std::filesystem::path& file, std::string_view entry);

}  // namespace tickmarch::server
