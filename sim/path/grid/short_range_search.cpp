#include "tickmarch/sim/path/grid/short_range_search.h"

#include <algorithm>
#include <bit>

namespace tickmarch::sim::grid {
namespace {

constexpr int kSlotBits = 16;
constexpr std::uint32_t kSlotMask = (1U << kSlotBits) - 1;

constexpr std::uint8_t opposite(int step) { return static_cast<std::uint8_t>(step ^ 2); }

}  // namespace

void NearSearch::begin(const Lattice& lattice, int least_factor, Cell goal) {
  lattice_ = &lattice;
  least_factor_ = least_factor;
  goal_ = goal;
  if (visit_ > UINT16_MAX - 4) {
    visit_ = 0;
    states_.clear();
  }
  visit_ += 2;
  unreached_ = 0;
  limit_ = 0;
  open_.clear();
}

void NearSearch::add_source(Cell node, Cost limit) {
  // Not before: a search for far starts alone needs none of this.
  if (unreached_ == 0) {
    states_.resize(static_cast<std::size_t>(kSide) * kSide);
    states_[slot(goal_)] = {.visit = visit_};
    open_.push(heap_key(0, slot(goal_)));
  }
  bounds_ = unreached_++ == 0 ? CellRect{node, node} : including(bounds_, node);
  limit_ = std::max(limit_, limit);
  states_[slot(node)] = {.visit = visit_, .is_source = true, .cost = node == goal_ ? 0 : kNoCost};
}

Work NearSearch::step() {
  const auto at = static_cast<int>(index_of(open_.pop()) & kSlotMask);
  State& here = states_[at];
  if (here.visit != visit_) return 3;
  here.visit = static_cast<std::uint16_t>(visit_ + kClosed);
  if (here.is_source) --unreached_;

  const Cell node{goal_.x + at % kSide - kReach, goal_.y + at / kSide - kReach};
  const int index = lattice_->index(node), factor = lattice_->factor(index);
  Work work = 8;
  for (unsigned moves = lattice_->moves(index); moves != 0; moves &= moves - 1) {
    const int step = std::countr_zero(moves);
    const Cell next = stepped(node, step);
    if (!covers(next)) continue;
    State& there = states_[slot(next)];
    const int next_factor = lattice_->factor(index + lattice_->index_step(step));
    const Cost cost = here.cost + mean_step_cost(step, factor, next_factor);
    if (there.visit >= visit_ && there.cost <= cost) continue;
    const Cost walk = octile(next, bounds_), estimate = cost + walk * least_factor_;
    if (estimate > limit_) continue;
    there = {visit_, opposite(step), there.visit == visit_ && there.is_source, cost};
    open_.push(heap_key(estimate, walk << kSlotBits | slot(next)));  // ties go to the nearer
    work += 2;
  }
  return work;
}

}  // namespace tickmarch::sim::grid
