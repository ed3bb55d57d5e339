#include "tickmarch/sim/base/thread_pool.h"

#include <condition_variable>
#include <mutex>
#include <stop_token>
#include <thread>
#include <vector>

namespace tickmarch::sim {
namespace {

// Threads that serve one caller, for a world that is given no executor.
class PrivateThreads final : public Executor {
 public:
  explicit PrivateThreads(int helpers) {
    for (int i = 0; i < helpers; ++i) {
      threads_.emplace_back([this](const std::stop_token& stop) { serve(stop); });
    }
  }

  void run(ParallelLoop& loop) override {
    {
      const std::lock_guard lock(mutex_);
      open_ = &loop;
    }
    wake_.notify_all();
    loop.work();
    open_ = nullptr;
    // Only threads that have joined in are waited for, so one that is slow to wake delays nothing.
    while (helping_ != 0) std::this_thread::yield();
  }

 private:
  void serve(const std::stop_token& stop) {
    // The passes of a tick follow each other sooner than a sleeping thread wakes.
    constexpr int kPollsBeforeSleep = 200;
    for (;;) {
      for (int polls = 0; polls < kPollsBeforeSleep && open_ == nullptr; ++polls) {
        std::this_thread::yield();
      }
      if (open_ == nullptr) {
        std::unique_lock lock(mutex_);
        if (!wake_.wait(lock, stop, [this] { return open_ != nullptr; })) return;
      }
      ++helping_;  // before the loop is read, so that run() cannot return and destroy it
      if (ParallelLoop* loop = open_) {
        loop->work();
        open_ = nullptr;
      }
      --helping_;
    }
  }

  std::atomic<ParallelLoop*> open_ = nullptr;  // while it may have jobs to claim
  std::atomic<int> helping_ = 0;
  std::mutex mutex_;
  std::condition_variable_any wake_;
  std::vector<std::jthread> threads_;  // last, so that they are joined first
};

}  // namespace

ThreadPool::ThreadPool(int threads, Executor* executor) : executor_(executor) {
  if (executor != nullptr || threads <= 1) return;
  own_ = std::make_unique<PrivateThreads>(threads - 1);
  executor_ = own_.get();
}

}  // namespace tickmarch::sim
