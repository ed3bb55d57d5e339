#pragma once

#include <atomic>
#include <functional>
#include <string>
#include <vector>

#include "tickmarch/server/match/match.h"
#include "tickmarch/tests/support/files.h"

namespace tickmarch::server {

// Every kind of order and edit, over more than one full frame.
std::shared_ptr<const Scenario> golden_scenario();

struct Disk {
  std::atomic<bool> full = false, stuck = false;
  std::atomic<std::size_t> size = 0;
  std::string bytes;  // only once the writer has ended

  // It takes a few bytes at a time.
  static std::unique_ptr<Sink> sink(std::shared_ptr<Disk> disk);
};

struct Recording {
  std::string bytes;
  std::vector<Sample> samples;  // by tick
  std::uint64_t hash = 0;
};

// Of the golden scenario.
const Recording& golden_recording();

// The file with each chunk passed through `change`, and good checksums.
std::string rewritten(const std::string& bytes,
                      const std::function<void(ChunkLabel&, Buffer&)>& change);

Result<Replay> open_bytes(const std::string& bytes);

}  // namespace tickmarch::server
