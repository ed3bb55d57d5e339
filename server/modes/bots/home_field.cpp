#include "tickmarch/server/modes/bots/home_field.h"

namespace tickmarch::server::bots {

HomeField::HomeField(const Blackboard& now, Cell home, const maps::Costs& costs)
    : now_(now), costs_(costs), steps_(now.terrain.size(), -1) {
  // A server may send any numbers.
  for (const net::Link& link : now.match.links) {
    const Hop hop{cell_of({link.from.x, link.from.y}), cell_of({link.to.x, link.to.y}), link.cost};
    if (now.contains(hop.from) && now.contains(hop.to) && hop.cost >= 0) hops_.push_back(hop);
  }
  visit(home, 0);
}

void HomeField::visit(Cell cell, int steps) {
  if (!now_.contains(cell)) return;
  const std::uint32_t index = now_.index_of(cell);
  if (steps_[index] >= 0 || costs_[now_.terrain[index] & ~maps::kBuiltOn] == 0) return;
  steps_.write(index) = steps;
  queue_.push_back(cell);
}

std::span<const Cell> HomeField::spread() {
  std::size_t next = 0;
  while (next < queue_.size() && next < kCellsInSlice) {
    const auto [x, y] = queue_[next++];
    const int steps = steps_to({x, y}) + 1;
    for (const Cell cell : {Cell{x + 1, y}, Cell{x - 1, y}, Cell{x, y + 1}, Cell{x, y - 1}})
      visit(cell, steps);
    for (auto hop = hops_.begin(); next == queue_.size() && hop != hops_.end(); ++hop) {
      if (steps_to(hop->from) >= 0) visit(hop->to, steps_to(hop->from) + 1);
    }
  }
  const auto end = queue_.begin() + static_cast<std::ptrdiff_t>(next);
  done_.assign(queue_.begin(), end);
  queue_.erase(queue_.begin(), end);
  return done_;
}

}  // namespace tickmarch::server::bots
