#include "tickmarch/server/game/replay/task_queue.h"

#include <condition_variable>
#include <map>
#include <mutex>

namespace tickmarch::server {

struct TaskQueue::Shared {
  std::mutex mutex;
  std::condition_variable changed;
  std::multimap<std::chrono::steady_clock::time_point, std::function<void()>> tasks;
  int running = 0;
  bool closing = false;

  void serve() {
    std::unique_lock lock(mutex);
    while (!closing || !tasks.empty()) {
      if (tasks.empty()) {
        changed.wait(lock);
      } else if (const auto due = tasks.begin()->first; due > std::chrono::steady_clock::now()) {
        changed.wait_until(lock, due);
      } else {
        auto task = tasks.extract(tasks.begin());
        ++running;
        if (!tasks.empty()) changed.notify_one();  // another must watch for the next to come due
        lock.unlock();
        task.mapped()();
        task = {};  // outside the lock, since it may be the queue's last owner
        lock.lock();
        --running;
      }
    }
  }
};

TaskQueue::TaskQueue(int threads) : shared_(std::make_shared<Shared>()) {
  try {
    for (int i = 0; i < threads; ++i) threads_.emplace_back(&Shared::serve, shared_);
  } catch (...) {
    close();
    throw;
  }
}

TaskQueue::~TaskQueue() { close(); }

void TaskQueue::close() {
  std::unique_lock lock(shared_->mutex);
  shared_->closing = true;
  shared_->changed.notify_all();
  const bool is_idle = shared_->running == 0 && shared_->tasks.empty();
  lock.unlock();
  for (std::thread& thread : threads_) is_idle ? thread.join() : thread.detach();
}

void TaskQueue::post(std::function<void()> task, std::chrono::milliseconds delay) {
  const std::lock_guard lock(shared_->mutex);
  shared_->tasks.emplace(std::chrono::steady_clock::now() + delay, std::move(task));
  shared_->changed.notify_one();
}

}  // namespace tickmarch::server
