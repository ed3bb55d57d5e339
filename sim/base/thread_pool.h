#pragma once

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <cstdint>
#include <mutex>
#include <thread>
#include <vector>

namespace tickmarch::sim {

// A parallel for-loop, on the calling thread and `threads - 1` others. How the work is cut into
// jobs must depend on the data alone, and no job may read what another writes. The result is then
// the same whichever thread runs which job.
class ThreadPool {
 public:
  explicit ThreadPool(int threads);
  ThreadPool(const ThreadPool&) = delete;
  ThreadPool& operator=(const ThreadPool&) = delete;
  ~ThreadPool();

  // Calls job(0) to job(count - 1), and returns when all have returned.
  template <class Job>
  void run(std::uint32_t count, const Job& job) {
    if (count <= 1 || threads_.empty()) {
      for (std::uint32_t i = 0; i < count; ++i) job(i);
      return;
    }
    share(count, &job,
          [](const void* erased, std::uint32_t i) { (*static_cast<const Job*>(erased))(i); });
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

 private:
  using Call = void (*)(const void*, std::uint32_t);

  void share(std::uint32_t count, const void* job, Call call);
  void take_jobs();
  void serve();

  const void* job_ = nullptr;
  Call call_ = nullptr;
  std::uint32_t count_ = 0;
  std::atomic<std::uint32_t> unclaimed_ = 0, unfinished_ = 0;

  std::mutex mutex_;
  std::condition_variable wake_;
  bool closing_ = false;
  std::vector<std::thread> threads_;
};

}  // namespace tickmarch::sim
