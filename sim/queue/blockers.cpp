#include "tickmarch/sim/queue/blockers.h"

#include <algorithm>

namespace tickmarch::sim {

Blockers::Blockers(Cell corner, int side_cells)
    : corner_(corner),
      side_cells_(side_cells),
      covered_(std::make_shared<BitSet>(static_cast<std::size_t>(squared(2 * side_cells + 1)))) {}

bool Blockers::in_window(Vec2 point) const {
  const Vec2 inside = point - origin();
  return std::min(inside.x, inside.y) >= 0 && std::max(inside.x, inside.y) < side_cells_ * kCell;
}

void Blockers::add(Vec2 centre, Coord radii) {
  // Without the margin, a line could slip between two samples where two blockers meet.
  const Coord reach = radii + kCell / 4;
  least_reach_ = std::min(least_reach_, reach);
  const Vec2 inside = centre - origin();
  const int last = 2 * side_cells_;
  for (int y = std::max((inside.y - reach) >> kSampleShift, 0);
       y <= std::min((inside.y + reach) >> kSampleShift, last); ++y) {
    for (int x = std::max((inside.x - reach) >> kSampleShift, 0);
         x <= std::min((inside.x + reach) >> kSampleShift, last); ++x) {
      if (within(inside, {x << kSampleShift, y << kSampleShift}, reach)) {
        covered_->set(y * (last + 1) + x);
      }
    }
  }
}

bool Blockers::covers(Vec2 point) const {
  if (!in_window(point)) return false;
  const Vec2 inside = point - origin() + Vec2{kCell / 4, kCell / 4};
  return covered_->test((inside.y >> kSampleShift) * (2 * side_cells_ + 1) +
                        (inside.x >> kSampleShift));
}

bool Blockers::allow_line(Vec2 from, Vec2 to, std::int64_t& work) const {
  if (empty()) return true;
  constexpr Coord kSpacing = kCell / 4;
  const int samples_to_leave = std::max(least_reach_ / kSpacing + 1, 3);
  const int samples = distance(from, to) / kSpacing + 1;
  constexpr int kFineShift = 16;
  const std::int64_t step_x = (std::int64_t{to.x - from.x} << kFineShift) / samples;
  const std::int64_t step_y = (std::int64_t{to.y - from.y} << kFineShift) / samples;
  bool left = false;
  int i = 0;
  for (; i <= samples; ++i) {
    const bool covered = covers(from + Vec2{static_cast<Coord>(step_x * i >> kFineShift),
                                            static_cast<Coord>(step_y * i >> kFineShift)});
    if (covered && (left || i >= std::min(samples_to_leave, samples))) break;
    left = left || !covered;
  }
  work += 2 + i / 2;
  return i > samples;
}

}  // namespace tickmarch::sim
