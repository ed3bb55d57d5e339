// Changes a ban file all at once, and keeps what people wrote in it.
#pragma once

#include "tickmarch/server/hosting/bans/ban_list.h"

namespace tickmarch::server {

// Empty if there is no file yet.
Result<std::string> read_bans(const std::filesystem::path& file);

// `entry` is a line of the file without its comment. Each returns the new list.
Result<BanList> add_ban(const std::filesystem::path& file, std::string_view entry,
                        std::string_view comment);
Result<BanList> remove_ban(const std::filesystem::path& file, std::string_view entry);

}  // namespace tickmarch::server
