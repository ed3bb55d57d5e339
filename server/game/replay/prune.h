// Keeps a folder of replays within limits that its operator has asked for.
#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>

#include "tickmarch/maps/result.h"

namespace tickmarch::server {

// 0 is no limit.
struct ReplayLimits {
  std::uint64_t count = 0, bytes = 0;
  std::chrono::seconds age{0};

  bool any() const { return count > 0 || bytes > 0 || age.count() > 0; }
};

// Deletes the oldest replays until the rest are within the limits, and returns how many. It looks
// only at plain .tmr files in the folder itself that begin as a replay does. It spares the newest,
// and any that a process is writing. It waits for the disk, so keep it off the tick's thread.
Result<int> prune_replays(const std::filesystem::path& folder, const ReplayLimits& limits);

}  // namespace tickmarch::server
