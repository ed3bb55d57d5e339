// How a caller lends its threads to the simulation, so that many worlds can share one pool and a
// game can use its own job system.
#pragma once

#include <atomic>
#include <cstdint>
#include <exception>
#include <string_view>
#include <thread>

namespace tickmarch::sim {

// The jobs of one parallel for-loop. Any number of threads may work on it at once.
//
// The thread that made the loop takes jobs from the front, and the others from the back. So in a
// row of passes over the same data, a thread mostly gets the part that is already in its cache.
class ParallelLoop {
 public:
  using Call = void (*)(const void* job, std::uint32_t index);

  ParallelLoop(std::uint32_t count, const void* job, Call call)
      : count_(count), job_(job), call_(call), back_(count) {}

  std::uint32_t count() const { return count_; }
  // Claims and runs jobs until none is left to claim. Others may still be running theirs.
  void work() noexcept;
  // Once every work() has returned: throws the first exception that a job threw, if any did.
  void rethrow() const;

 private:
  std::uint32_t count_;
  const void* job_;
  Call call_;
  std::thread::id owner_ = std::this_thread::get_id();
  std::uint32_t front_ = 0;
  std::atomic<std::uint32_t> claimed_ = 0, back_;
  std::atomic<bool> failed_ = false;
  std::exception_ptr failure_;
};

class Executor {
 public:
  virtual ~Executor() = default;

  // Calls loop.work() on one thread or more, and returns once all those calls have returned. Their
  // number does not change the result. Worlds that share an executor may call this at once.
  virtual void run(ParallelLoop& loop) = 0;
  // For a profiler: the calling thread begins the part of World::step with that name, which is a
  // literal. An empty name ends the last part.
  virtual void begin_phase(std::string_view /*name*/) {}
};

}  // namespace tickmarch::sim
