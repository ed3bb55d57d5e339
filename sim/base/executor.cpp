#include "tickmarch/sim/base/executor.h"

namespace tickmarch::sim {

void ParallelLoop::work() noexcept {
  try {
    for (std::uint32_t index = next_++; index < count_; index = next_++) call_(job_, index);
  } catch (...) {
    next_ = count_;
    if (!failed_.exchange(true)) failure_ = std::current_exception();
  }
}

void ParallelLoop::rethrow() const {
  if (failure_) std::rethrow_exception(failure_);
}

}  // namespace tickmarch::sim
