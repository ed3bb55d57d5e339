#include "tickmarch/server/hosting/room/replay_monitor.h"

#include <algorithm>

#include "tickmarch/server/hosting/log/log.h"

namespace tickmarch::server {
namespace {

constexpr std::size_t kMaxFinishing = 8;  // bounds memory while a disk is stuck

}  // namespace

void ReplayMonitor::adopt(std::shared_ptr<Recorder> finished) {
  if (finished) finishing_.push_back(std::move(finished));
  if (finishing_.size() <= kMaxFinishing + most_running_) return;
  log(LogLevel::Error, "gave up on the replay of an earlier match: the disk is too far behind");
  faults_of_closed_ += finishing_.front()->health().faults + 1;
  finishing_.erase(finishing_.begin());
}

void ReplayMonitor::check(std::span<const Recorder* const> running) {
  most_running_ = std::max(most_running_, running.size());
  SpoolHealth open;
  for (const Recorder* recorder : running) {
    const SpoolHealth health = recorder->health();
    open.faults += health.faults;
    if (open.trouble.empty()) open.trouble = health.trouble;
  }
  std::erase_if(finishing_, [&](const std::shared_ptr<Recorder>& recorder) {
    const SpoolHealth health = recorder->health();
    (health.closed ? faults_of_closed_ : open.faults) += health.faults;
    if (!health.closed && open.trouble.empty()) open.trouble = health.trouble;
    if (health.closed && health.lost) {
      log(LogLevel::Error, "a replay is incomplete: " + health.trouble);
    }
    return health.closed;
  });
  faults_ = faults_of_closed_ + open.faults;
  if (open.trouble == trouble_) return;
  trouble_ = open.trouble;
  if (trouble_.empty()) return log(LogLevel::Info, "no replay is waiting for the disk any more");
  log(LogLevel::Error, "cannot keep up the replay, and the match goes on: " + trouble_);
}

Result<void> ReplayMonitor::wait(std::chrono::milliseconds timeout) {
  Result<void> all;
  for (const std::shared_ptr<Recorder>& recorder : finishing_) {
    const Result<void> written = recorder->wait(all ? timeout : std::chrono::milliseconds(0));
    if (!written) all = fail("a replay is incomplete: " + written.error());
  }
  return all;
}

}  // namespace tickmarch::server
