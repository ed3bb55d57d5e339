#include "tickmarch/sim/traffic/queue_meter.h"

#include <algorithm>
#include <array>

namespace tickmarch::sim {
namespace {

// So long a column of those at the front walks freely, in radii.
constexpr std::int64_t kFreeRadii = 40;
// What counts as being at a gap.
constexpr Coord kNearRadii = 12;
// The square of the radius of a loose fan of units, over the sum of their squared radii.
constexpr std::int64_t kLooseFan = 5;
// The ground that a unit takes in a loose block, over its squared radius.
constexpr std::int64_t kLooseBlock = 6;
constexpr Work kWorkForEachQueuer = 24;

}  // namespace

Work QueueMeter::meter(const Army& army, const Column& column, const Queues& gaps) {
  const Way& way = army.way;
  InplaceVector<Vec2, kMaxQueues> middles;
  for (const int gap : gaps) middles.try_push_back(way.opening(gap).centre.at);
  const Coord near = kNearRadii * column.radius;
  std::array<bool, kMaxQueues> any_through{};
  queuers_.clear();
  for (const UnitId unit : army.members) {
    mover_.limit_pace(unit, kNoPaceLimit);
    const Vec2 at = units_.at(unit);
    const Coord walked = way.walked_at(at);
    const int* gap =
        std::ranges::find_if(gaps, [&](int index) { return way[index].walked > walked; });
    if (gap != gaps.begin()) {
      const Coord beyond = walked - way[*(gap - 1)].walked;
      any_through[gap - 1 - gaps.begin()] |= beyond > near / 2 && beyond < 4 * near;
    }
    if (gap == gaps.end()) continue;
    queuers_.push_back(
        {*gap, std::max(way[*gap].walked - walked, distance(at, middles[gap - gaps.begin()])),
         unit});
  }
  std::ranges::sort(queuers_);
  for (std::size_t i = 0; i < gaps.size(); ++i) {
    const auto queue = std::ranges::equal_range(queuers_, gaps[i], {}, &Queuer::gap);
    // A queue at a gap that is blocked is let go, so that its units find out that they are stuck.
    const bool is_blocked = !queue.empty() && queue.front().distance < near && !any_through[i];
    if (!is_blocked) set_paces(queue, way.aperture(gaps[i]), column);
  }
  return kWorkForEachQueuer * std::ssize(army.members);
}

Work QueueMeter::hold(const Army& army, const Forecast::Wait& wait) {
  const Way& way = army.way;
  queuers_.clear();
  for (const UnitId unit : army.members) {
    mover_.limit_pace(unit, kNoPaceLimit);
    const Coord to_line = wait.stop_line - way.walked_at(units_.at(unit));
    if (to_line > -TrafficMap::kTile) queuers_.push_back({0, to_line, unit});
  }
  std::ranges::sort(queuers_);
  std::int64_t depth = 0;  // of those ahead, when they have closed up
  for (const Queuer& queuer : queuers_) {
    const std::int64_t pace =
        (queuer.distance - depth) / std::max<std::int64_t>(wait.ticks, period_);
    mover_.limit_pace(queuer.unit,
                      static_cast<Coord>(std::clamp<std::int64_t>(pace, 0, kNoPaceLimit)));
    const Section& there = way[way.index_at(wait.stop_line - static_cast<Coord>(depth))];
    const Coord radius = units_.body(queuer.unit).radius;
    depth = std::min<std::int64_t>(
        depth + kLooseBlock * squared(radius) / (there.left + there.right + 2 * radius),
        way.length());
  }
  return kWorkForEachQueuer * std::ssize(army.members);
}

void QueueMeter::set_paces(std::span<const Queuer> queue, Coord aperture, const Column& column) {
  const std::int64_t free_ticks = kFreeRadii * column.radius / column.slowest + period_;
  // A unit's turn comes once those ahead of it have passed, or when it gets there if that is later.
  std::int64_t opens = 0, area_ahead = 0;
  for (const Queuer& queuer : queue) {
    const Body& body = units_.body(queuer.unit);
    std::int64_t turn = opens + ticks_to_pass(area_ahead, aperture, column.slowest);
    if (turn < queuer.distance / body.step) {
      turn = opens = queuer.distance / body.step;
      area_ahead = 0;
    }
    area_ahead += squared(body.radius);
    if (turn - opens <= free_ticks) continue;
    // It walks up to where a loose fan of those ahead would end. In a fan that drains steadily, a
    // unit walks at half the speed that would bring it to the gap in its turn.
    const Coord fan = isqrt(area_ahead * kLooseFan);
    const std::int64_t pace =
        std::max((queuer.distance - fan) / period_, queuer.distance / (2 * turn));
    if (pace < body.step) mover_.limit_pace(queuer.unit, static_cast<Coord>(pace));
  }
}

}  // namespace tickmarch::sim
