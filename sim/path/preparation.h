#pragma once

#include <cstdint>
#include <exception>
#include <stop_token>

#include "tickmarch/sim/base/thread_pool.h"

namespace tickmarch::sim {

// How the long work of building a nav graph is run. None of it changes the graph.
struct Preparation {
  struct Cancelled : std::exception {};

  ThreadPool* threads = nullptr;  // null for the calling thread alone
  std::stop_token stop;

  // Builders call this every few milliseconds.
  void throw_if_cancelled() const {
    if (stop.stop_requested()) throw Cancelled();
  }
  // As ThreadPool::run(). A job must not call it again.
  template <class Job>
  void run(std::size_t count, const Job& job) const {
    ThreadPool alone(1);
    (threads != nullptr ? *threads : alone)
        .run(static_cast<std::uint32_t>(count), [&](std::uint32_t index) {
          throw_if_cancelled();
          job(index);
        });
  }
};

}  // namespace tickmarch::sim
