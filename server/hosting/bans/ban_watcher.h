#pragma once

#include <filesystem>
#include <memory>
#include <mutex>

#include "tickmarch/server/hosting/bans/ban_list.h"
#include "tickmarch/server/hosting/base/repeater.h"

namespace tickmarch::server {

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
