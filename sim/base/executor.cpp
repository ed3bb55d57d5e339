#include "tickmarch/sim/base/executor.h"

namespace tickmarch::sim {

void ParallelLoop::work() noexcept {
  try {
    const bool is_owner = std::this_thread::get_id() == owner_;
    while (claimed_++ < count_) call_(job_, is_owner ? front_++ : --back_);
  } catch (...) {
    claimed_ = count_;
    if (!failed_.exchange(true)) failure_ = std::current_exception();
  }
}

void ParallelLoop::rethrow() const {
  if (failure_) std::rethrow_exception(failure_);
}

}  // namespace tickmarch::sim
