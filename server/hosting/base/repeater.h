#pragma once

#include <chrono>
#include <functional>
#include <future>
#include <thread>

namespace tickmarch::server {

// Does a job again and again on a thread of its own, for as long as this object lives.
class Repeater {
 public:
  Repeater(std::chrono::milliseconds pause, std::function<void()> job)
      : thread_([pause, job = std::move(job), ended = ending_.get_future()] {
          do {
            job();
          } while (ended.wait_for(pause) == std::future_status::timeout);
        }) {}
  ~Repeater() {
    ending_.set_value();
    thread_.join();
  }

 private:
  std::promise<void> ending_;
  std::thread thread_;
};

}  // namespace tickmarch::server
