#include "tickmarch/server/modes/bots/home_field.h"

namespace tickmarch::server::bots {
namespace {

constexpr std::int8_t kLargeChange = 2;  // in a save: the steps are the next in a list of their own

}  // namespace

// Neighbours mostly differ by one step, so the differences compress well.
void HomeField::Memory::fields(const Memory& self, sim::Writer& writer) {
  std::vector<std::int8_t> small(self.steps.size());
  std::vector<std::int32_t> large;
  for (std::size_t index = 0; index < small.size(); ++index) {
    const std::int32_t steps = self.steps[index], last = index == 0 ? -1 : self.steps[index - 1];
    const bool is_small = std::abs(steps - last) <= 1;
    small[index] = is_small ? static_cast<std::int8_t>(steps - last) : kLargeChange;
    if (!is_small) large.push_back(steps);
  }
  writer(self.costs, self.queue, small, large);
}

void HomeField::Memory::fields(Memory& self, sim::Reader& reader) {
  std::vector<std::int8_t> small;
  std::vector<std::int32_t> large;
  reader(self.costs, self.queue, small, large);
  small.resize(self.steps.size());
  std::int64_t steps = -1;
  auto next = large.begin();
  for (std::size_t index = 0; index < small.size(); ++index) {
    steps = small[index] == kLargeChange && next != large.end() ? *next++ : steps + small[index];
    steps = std::clamp<std::int64_t>(steps, -1, std::ssize(small));
    self.steps.set(index, static_cast<std::int32_t>(steps));
  }
  self.steps.share();
}

HomeField::HomeField(const Blackboard& now, Cell home, const maps::Costs& costs)
    : HomeField(now, blank_memory(now)) {
  known_.costs = costs;
  visit(home, 0);
}

HomeField::HomeField(const Blackboard& now, Memory memory) : now_(now), known_(std::move(memory)) {
  // A server may send any numbers.
  for (const net::Link& link : now.match.links) {
    const Hop hop{cell_of({link.from.x, link.from.y}), cell_of({link.to.x, link.to.y}), link.cost};
    if (now.contains(hop.from) && now.contains(hop.to) && hop.cost >= 0) hops_.push_back(hop);
  }
}

void HomeField::visit(Cell cell, int steps) {
  if (!now_.contains(cell)) return;
  const std::uint32_t index = now_.index_of(cell);
  if (known_.steps[index] >= 0 || known_.costs[now_.terrain[index] & ~maps::kBuiltOn] == 0) return;
  known_.steps.write(index) = steps;
  known_.queue.push_back(cell);
}

std::span<const Cell> HomeField::spread() {
  std::vector<Cell>& queue = known_.queue;
  std::size_t next = 0;
  while (next < queue.size() && next < kCellsInSlice) {
    const auto [x, y] = queue[next++];
    const int steps = steps_to({x, y}) + 1;
    for (const Cell cell : {Cell{x + 1, y}, Cell{x - 1, y}, Cell{x, y + 1}, Cell{x, y - 1}})
      visit(cell, steps);
    for (auto hop = hops_.begin(); next == queue.size() && hop != hops_.end(); ++hop) {
      if (steps_to(hop->from) >= 0) visit(hop->to, steps_to(hop->from) + 1);
    }
  }
  const auto end = queue.begin() + static_cast<std::ptrdiff_t>(next);
  done_.assign(queue.begin(), end);
  queue.erase(queue.begin(), end);
  if (is_complete()) known_.steps.share();
  return done_;
}

}  // namespace tickmarch::server::bots
