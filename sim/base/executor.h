// How a caller lends its threads to the simulation, so that many worlds can share one pool and a
// game can use its own job system.
#pragma once

#include <atomic>
#include <cstdint>
#include <exception>

namespace tickmarch::sim {

// The jobs of one parallel for-loop. Any number of threads may work on it at once.
class ParallelLoop {
 public:
  using Call = void (*)(const void* job, std::uint32_t index);

  ParallelLoop(std::uint32_t count, const void* job, Call call)
      : count_(count), job_(job), call_(call) {}

  std::uint32_t count() const { return count_; }
  // Claims and runs jobs until none is left to claim. Others may still be running theirs.
  void work() noexcept;
  // Once every work() has returned: throws the first exception that a job threw, if any did.
  void rethrow() const;

 private:
  std::uint32_t count_;
  const void* job_;
  Call call_;
  std::atomic<std::uint32_t> next_ = 0;
  std::atomic<bool> failed_ = false;
  std::exception_ptr failure_;
};

class Executor {
 public:
  virtual ~Executor() = default;

  // Calls loop.work() on one thread or more, and returns once all those calls have returned. Their
  // number does not change the result. Worlds that share an executor may call this at once.
  virtual void run(ParallelLoop& loop) = 0;
};

}  // namespace tickmarch::sim
