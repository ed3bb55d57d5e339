#pragma once

#include <chrono>
#include <functional>
#include <future>
#include <thread>

namespace tickmarch::server {

// Runs a job at once and then after each interval, on a thread of its own, until it is destroyed.
class Repeater {
 public:
  Repeater(std::chrono::milliseconds interval, std::function<void()> job)
      : thread_([interval, job = std::move(job), ended = ending_.get_future()] {
          do {
            job();
          } while (ended.wait_for(interval) == std::future_status::timeout);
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
