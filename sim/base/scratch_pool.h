#pragma once

#include <memory>
#include <mutex>
#include <utility>
#include <vector>

namespace tickmarch::sim {

// Working memory for parallel jobs, for when one for each job would be too much. It grows to as
// many as were ever in use at once. A job's result must not depend on which one it gets.
template <class T>
class ScratchPool {
 public:
  // Calls use(T&). Any number of threads may do so at once.
  void with(const auto& use) {
    std::unique_lock lock(mutex_);
    std::unique_ptr<T> item;
    if (!free_.empty()) {
      item = std::move(free_.back());
      free_.pop_back();
    }
    lock.unlock();
    if (!item) item = std::make_unique<T>();
    use(*item);
    lock.lock();
    free_.push_back(std::move(item));
  }

 private:
  std::mutex mutex_;
  std::vector<std::unique_ptr<T>> free_;
};

}  // namespace tickmarch::sim
