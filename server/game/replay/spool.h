// A bounded write-behind queue that writes on other threads, so that a slow or full disk never
// blocks a live match. It keeps the order of what it is given, and reports trouble through
// health().
#pragma once

#include <chrono>
#include <memory>
#include <string>

#include "tickmarch/server/game/replay/sink.h"
#include "tickmarch/server/game/replay/task_queue.h"

namespace tickmarch::server {

struct SpoolSettings {
  // If live, a failed write is retried, and what does not fit the queue is dropped. Otherwise the
  // first failure is final, and append() waits for room.
  bool live = false;
  std::size_t max_queued_bytes = std::size_t{64} << 20;
  std::chrono::milliseconds retry_interval{1000};
  std::chrono::milliseconds slow_after{5000};  // a write that takes longer is a fault
  ReplayThreads threads;
  // The caller's thread encodes and writes, no clock is read, and the first failure is final.
  bool threadless = false;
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
  // Does not wait for what is queued, since a write may block for ever.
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
};

}  // namespace tickmarch::server
