// Reads, edits and watches a ban file. An edit replaces the file atomically, and keeps the other
// lines and the comments in it.
#pragma once

#include <filesystem>
#include <memory>
#include <mutex>

#include "tickmarch/server/hosting/bans/ban_list.h"
#include "tickmarch/server/hosting/base/repeater.h"

namespace tickmarch::server {

inline constexpr std::size_t kMaxBanFileBytes = std::size_t{4} << 20;

// Empty if there is no file yet.
Result<std::string> read_bans(const std::filesystem::path& file);

// `entry` is a line of the file without its comment. Each returns the new list.
Result<BanList> add_ban(const std::filesystem::path& file, std::string_view entry,
                        std::string_view comment);
Result<BanList> remove_ban(const std::filesystem::path& file, std::string_view entry);

// Reads a ban file again each second, on a thread of its own. A broken edit is logged and ignored.
class BanWatcher {
 public:
  // The file need not exist yet. Fails if it exists and is broken.
  static Result<std::unique_ptr<BanWatcher>> open(std::filesystem::path file);

  // The list, if it has changed since the last call.
  std::optional<BanList> take_change();

 private:
  Result<void> reload();

  std::filesystem::path file_;
  std::optional<std::string> text_;  // as last read without an error
  std::mutex mutex_;                 // for change_
  std::optional<BanList> change_;
  std::optional<Repeater> repeater_;  // last, so that its thread ends first
};

}  // namespace tickmarch::server
