#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>

#include "tickmarch/sim/base/executor.h"

namespace tickmarch::sim {

// A parallel for-loop. How the work is cut into jobs must depend on the data alone, and no job may
// read what another writes. The result is then the same whichever thread runs which job.
class ThreadPool {
 public:
  // Uses the executor, which must outlive it. Without one, it starts `threads - 1` threads.
  explicit ThreadPool(int threads, Executor* executor = nullptr);

  // Calls job(0) to job(count - 1), and returns when all have returned. If one throws, some
  // may be skipped, and the exception reaches the caller.
  template <class Job>
  void run(std::uint32_t count, const Job& job) {
    if (count <= 1 || executor_ == nullptr) {
      for (std::uint32_t i = 0; i < count; ++i) job(i);
      return;
    }
    ParallelLoop loop(count, &job, [](const void* erased, std::uint32_t i) {
      (*static_cast<const Job*>(erased))(i);
    });
    executor_->run(loop);
    loop.rethrow();
  }

  // Calls job(part, begin, end) for each run of `part_size` items.
  template <class Job>
  void run_parts(std::size_t items, std::uint32_t part_size, const Job& job) {
    const auto total = static_cast<std::uint32_t>(items);
    run((total + part_size - 1) / part_size, [&](std::uint32_t part) {
      job(part, part * part_size, std::min(total, (part + 1) * part_size));
    });
  }

  // Calls job(part, item) for each item, in runs of `part_size`.
  template <class Job>
  void run_each(std::size_t items, std::uint32_t part_size, const Job& job) {
    run_parts(items, part_size, [&](std::uint32_t part, std::uint32_t begin, std::uint32_t end) {
      for (std::uint32_t item = begin; item < end; ++item) job(part, item);
    });
  }

  void begin_phase(std::string_view name) {
    if (executor_ != nullptr) executor_->begin_phase(name);
  }

 private:
  std::unique_ptr<Executor> own_;
  Executor* executor_;  // null for one thread
};

}  // namespace tickmarch::sim
