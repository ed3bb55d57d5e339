#include "tickmarch/sim/base/thread_pool.h"

namespace tickmarch::sim {

ThreadPool::ThreadPool(int threads) {
  for (int i = 1; i < threads; ++i) threads_.emplace_back([this] { serve(); });
}

ThreadPool::~ThreadPool() {
  {
    const std::lock_guard lock(mutex_);
    closing_ = true;
  }
  wake_.notify_all();
  for (std::thread& thread : threads_) thread.join();
}

void ThreadPool::share(std::uint32_t count, const void* job, Call call) {
  job_ = job;
  call_ = call;
  count_ = count;
  unfinished_ = count;
  {
    const std::lock_guard lock(mutex_);
    unclaimed_ = count;
  }
  wake_.notify_all();
  take_jobs();
  // Only claimed jobs are waited for, so a thread that is slow to wake delays nothing.
  while (unfinished_ != 0) std::this_thread::yield();
}

void ThreadPool::take_jobs() {
  std::uint32_t left = unclaimed_;
  while (left != 0) {
    if (!unclaimed_.compare_exchange_weak(left, left - 1)) continue;
    call_(job_, count_ - left);
    --unfinished_;
    left = unclaimed_;
  }
}

void ThreadPool::serve() {
  // The passes of a tick follow each other sooner than a sleeping thread wakes.
  constexpr int kPollsBeforeSleep = 200;
  for (;;) {
    for (int polls = 0; polls < kPollsBeforeSleep && unclaimed_ == 0; ++polls) {
      std::this_thread::yield();
    }
    if (unclaimed_ == 0) {
      std::unique_lock lock(mutex_);
      wake_.wait(lock, [this] { return closing_ || unclaimed_ != 0; });
      if (closing_) return;
    }
    take_jobs();
  }
}

}  // namespace tickmarch::sim
