#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <thread>
#include <vector>

namespace tickmarch::server {

// A fixed number of threads that run tasks in the order in which they come due. Any number of
// replays can share one, for encoding or for writing.
class TaskQueue {
 public:
  // Throws if the threads cannot be started.
  explicit TaskQueue(int threads);
  TaskQueue(const TaskQueue&) = delete;
  TaskQueue& operator=(const TaskQueue&) = delete;
  // The remaining tasks still run. It does not wait for them, since a write may block for ever.
  ~TaskQueue();

  // For any thread. The task must not throw.
  void post(std::function<void()> task, std::chrono::milliseconds delay = {});

 private:
  struct Shared;

  void close();

  std::shared_ptr<Shared> shared_;
  std::vector<std::thread> threads_;
};

// The threads that a replay is encoded and written on. They are apart so that a stuck disk holds up
// no encoding, which a tick may have to wait for. For each that is null, the replay starts its own.
struct ReplayThreads {
  std::shared_ptr<TaskQueue> encoders, writers;
};

}  // namespace tickmarch::server
