// Appends to a file from a thread of its own, so that the disk holds up nobody else.
#pragma once

#include <chrono>
#include <memory>
#include <string>
#include <thread>

#include "tickmarch/server/game/replay/sink.h"

namespace tickmarch::server {

struct SpoolSettings {
  // Live, a failed write is tried again and what does not fit the queue is dropped. Otherwise the
  // first failure is final, and append() waits for room.
  bool live = false;
  std::size_t max_queued_bytes = std::size_t{64} << 20;
  std::chrono::milliseconds retry_interval{1000};
  std::chrono::milliseconds slow_after{5000};  // a write that takes longer is a fault
};

struct SpoolHealth {
  std::uint64_t faults = 0;  // so far
  std::string trouble;       // empty once the disk has caught up
  bool lost = false;         // something will never be written
  bool closed = false;
};

class Spool {
 public:
  Spool(std::unique_ptr<Sink> sink, SpoolSettings settings);
  // Leaves a thread that is stuck in the disk to end on its own.
  ~Spool();

  // False if the bytes were dropped.
  bool append(Buffer bytes);
  void report_loss(std::string why);
  // Nothing more will come.
  void close();
  bool wait_until_closed(std::chrono::milliseconds timeout) const;
  SpoolHealth health() const;

 private:
  struct Shared;

  std::shared_ptr<Shared> shared_;
  std::thread thread_;
};

}  // namespace tickmarch::server
