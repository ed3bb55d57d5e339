#include "tickmarch/sim/path/grid/short_range_search.h"

#include <algorithm>
#include <bit>

#include "tickmarch/maps/bounds.h"

namespace tickmarch::sim::grid {
namespace {

constexpr int kIndexBits = 16;
constexpr std::uint32_t kIndexMask = (1U << kIndexBits) - 1;

constexpr std::uint8_t opposite(int step) { return static_cast<std::uint8_t>(step ^ 2); }

}  // namespace

void ShortRangeSearch::begin(const NodeGrid& node_grid, int least_factor, Cell goal) {
  node_grid_ = &node_grid;
  least_factor_ = least_factor;
  goal_ = goal;
  if (generation_ > UINT16_MAX - 4) {
    generation_ = 0;
    states_.clear();
  }
  generation_ += 2;
  unreached_ = 0;
  limit_ = 0;
  open_.clear();
}

void ShortRangeSearch::add_source(Cell node, Cost limit) {
  // Set up on the first source, since a search for distant starts has none.
  if (unreached_ == 0) {
    states_.resize(static_cast<std::size_t>(kSide) * kSide);
    states_[state_index(goal_)] = {.generation = generation_};
    open_.push(heap_key(0, state_index(goal_)));
  }
  bounds_ = unreached_++ == 0 ? CellRect{node, node} : maps::including(bounds_, node);
  limit_ = std::max(limit_, limit);
  states_[state_index(node)] = {
      .generation = generation_, .is_source = true, .cost = node == goal_ ? 0 : kNoCost};
}

Work ShortRangeSearch::step() {
  const auto at = static_cast<int>(index_of(open_.pop()) & kIndexMask);
  State& here = states_[at];
  if (here.generation != generation_) return 3;
  here.generation = static_cast<std::uint16_t>(generation_ + kClosed);
  if (here.is_source) --unreached_;

  const Cell node{goal_.x + at % kSide - kReach, goal_.y + at / kSide - kReach};
  const Neighbourhood around = node_grid_->around(node);
  const int factor = around.factor();
  Work work = 8;
  for (unsigned moves = around.moves(); moves != 0; moves &= moves - 1) {
    const int step = std::countr_zero(moves);
    const Cell next = stepped(node, step);
    if (!covers(next)) continue;
    State& there = states_[state_index(next)];
    const Cost cost = here.cost + mean_step_cost(step, factor, around.factor(step));
    if (there.generation >= generation_ && there.cost <= cost) continue;
    const Cost walk = octile(next, bounds_), estimate = cost + walk * least_factor_;
    if (estimate > limit_) continue;
    there = {generation_, opposite(step), there.generation == generation_ && there.is_source, cost};
    open_.push(
        heap_key(estimate, walk << kIndexBits | state_index(next)));  // ties go to the nearer
    work += 2;
  }
  return work;
}

}  // namespace tickmarch::sim::grid
