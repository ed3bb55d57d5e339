#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "tickmarch/server/game/replay/recorder.h"

namespace tickmarch::server {

// Logs and counts the faults of replays that cannot be written. It also keeps the recorders of
// finished matches until they have written everything, so that a slow disk holds up no room.
class ReplayMonitor {
 public:
  // Ignores null. If too many are waiting, the oldest is given up.
  void adopt(std::shared_ptr<Recorder> finished);
  // Updates faults() and trouble(), and destroys the recorders that are done.
  void check(std::span<const Recorder* const> running);
  // Fails unless the adopted replays reach the disk.
  Result<void> wait(std::chrono::milliseconds timeout);

  std::uint64_t faults() const { return faults_; }
  // Why a replay is not being written; empty if all are.
  const std::string& trouble() const { return trouble_; }

 private:
  std::vector<std::shared_ptr<Recorder>> finishing_;
  std::size_t most_running_ = 0;  // the most matches that ran at once, since all may end together
  std::uint64_t faults_ = 0, faults_of_closed_ = 0;
  std::string trouble_;
};

}  // namespace tickmarch::server
