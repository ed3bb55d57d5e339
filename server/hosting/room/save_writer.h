#pragma once

#include <filesystem>
#include <future>
#include <memory>

#include "tickmarch/server/game/replay/task_queue.h"
#include "tickmarch/server/hosting/source/live_match.h"

namespace tickmarch::server {

// The file, once all of it is on the disk.
using SaveOutcome = Result<std::filesystem::path>;

// Where the saves of the match with this replay go. Pruning spares subfolders, and no part of the
// name comes from a client or an operator.
std::filesystem::path save_file(const std::filesystem::path& replay, sim::Tick tick);

// Encodes and writes a server's saves, one after another, and logs how each went. Its thread starts
// with the first.
class SaveWriter {
 public:
  void write(MatchCopy saved, std::filesystem::path file, std::promise<SaveOutcome> outcome);
  // Fails unless all that it was given is done in time.
  Result<void> wait(std::chrono::milliseconds timeout);

 private:
  std::unique_ptr<TaskQueue> thread_;
};

}  // namespace tickmarch::server
