#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "tickmarch/server/game/replay/recorder.h"

namespace tickmarch::server {

// Raises the alarm for replays that the disk does not take, and keeps those of finished matches
// until they are written.
class ReplayMonitor {
 public:
  void adopt(std::unique_ptr<Recorder> finished);
  void check(std::span<const Recorder* const> running);
  // Whether those that were still being written have reached the disk.
  Result<void> wait(std::chrono::milliseconds timeout);

  std::uint64_t faults() const { return faults_; }
  const std::string& trouble() const { return trouble_; }

 private:
  std::vector<std::unique_ptr<Recorder>> finishing_;
  std::size_t most_running_ = 0;  // so many may end together
  std::uint64_t faults_ = 0, faults_of_closed_ = 0;
  std::string trouble_;
};

}  // namespace tickmarch::server
