#include "tickmarch/sim/traffic/queue_meter.h"

#include <algorithm>
#include <utility>

namespace tickmarch::sim {
namespace {

// So long a column of those at the front walks freely, in radii.
constexpr std::int64_t kFreeRadii = 40;
// The square of the radius of a loose fan of units, over the sum of their squared radii.
constexpr std::int64_t kLooseFan = 5;
// The ground that a unit takes in a loose block, over its squared radius.
constexpr std::int64_t kLooseBlock = 6;
constexpr Work kWorkForEachQueuer = 24;

}  // namespace

void QueueMeter::meter(const Army& army, const Column& column, const Forecast& forecast) const {
  std::vector<std::vector<Queuer>> queues(forecast.queues.size());
  for (const UnitId unit : army.members) {
    mover.limit_pace(unit, kNoPaceLimit);
    const Vec2 at = units.at(unit);
    const Coord walked = army.way.walked_at(at);
    const auto next = std::ranges::find_if(
        forecast.queues, [&](int section) { return army.way[section].walked > walked; });
    if (next == forecast.queues.end()) continue;
    const Section& gap = army.way[*next];
    queues[next - forecast.queues.begin()].push_back(
        {std::max(gap.walked - walked, distance(at, gap.middle())), unit});
  }
  work += kWorkForEachQueuer * std::ssize(army.members);
  for (std::size_t i = 0; i < queues.size(); ++i) {
    std::ranges::sort(queues[i]);
    std::vector<UnitId> batch = set_paces(queues[i], army.way.aperture(forecast.queues[i]), column);
    spread_lanes(batch, army.way[forecast.queues[i]], army);
  }
}

void QueueMeter::hold(const Army& army, const Forecast::Wait& wait) const {
  const Way& way = army.way;
  std::vector<Queuer> queue;
  for (const UnitId unit : army.members) {
    mover.limit_pace(unit, kNoPaceLimit);
    const Coord to_line = wait.stop_line - way.walked_at(units.at(unit));
    if (to_line > -TrafficMap::kTile) queue.push_back({to_line, unit});
  }
  work += kWorkForEachQueuer * std::ssize(army.members);
  std::ranges::sort(queue);
  std::int64_t depth = 0;  // of those ahead, when they have closed up
  for (const auto [to_line, unit] : queue) {
    const Section& there = way[way.index_at(wait.stop_line - static_cast<Coord>(depth))];
    const Coord radius = units.body(unit).radius;
    mover.limit_pace(unit, static_cast<Coord>(std::clamp<std::int64_t>(
                               (to_line - depth) / std::max<std::int64_t>(wait.ticks, period), 0,
                               kNoPaceLimit)));
    depth += kLooseBlock * squared(radius) / (there.left + there.right + 2 * radius);
  }
}

std::vector<UnitId> QueueMeter::set_paces(std::span<const Queuer> queue, Coord aperture,
                                          const Column& column) const {
  const std::int64_t free_ticks = kFreeRadii * column.radius / column.slowest + period;
  std::vector<UnitId> batch;
  // A unit's turn comes once those ahead of it have passed, or when it gets there if that is later.
  std::int64_t opens = 0, area_ahead = 0;
  for (const auto [distance, unit] : queue) {
    const Body& body = units.body(unit);
    std::int64_t turn = opens + ticks_to_pass(area_ahead, aperture, column.slowest);
    if (turn < distance / body.step) {
      turn = opens = distance / body.step;
      area_ahead = 0;
    }
    area_ahead += squared(body.radius);
    if (turn - opens <= free_ticks) {
      if (turn <= free_ticks && turn + 3 * period / 2 > free_ticks) batch.push_back(unit);
      continue;
    }
    // It walks up to where a loose fan of those ahead would end. In a fan that drains steadily, a
    // unit walks at half the speed that would bring it to the gap in its turn.
    const Coord fan = isqrt(area_ahead * kLooseFan);
    const auto pace = static_cast<Coord>(std::max<std::int64_t>(
        (distance - fan) / static_cast<Coord>(period), distance / (2 * turn)));
    if (pace < body.step) mover.limit_pace(unit, pace);
  }
  return batch;
}

void QueueMeter::spread_lanes(std::span<UnitId> batch, const Section& gap, const Army& army) const {
  if (batch.size() < 2) return;
  std::ranges::sort(batch, {}, [&](UnitId unit) {
    return std::pair(cross(gap.forward, with_length(units.at(unit) - gap.middle(), kDirection)),
                     unit);
  });
  const auto slot_lane = [&](UnitId unit) { return orders.current(unit).slot_lane; };
  const auto [leftmost, rightmost] = std::ranges::minmax(army.members, {}, slot_lane);
  const int first = slot_lane(leftmost), span = slot_lane(rightmost) - first;
  for (std::int64_t i = 0; i < std::ssize(batch); ++i) {
    UnitOrder& order = orders.current(batch[i]);
    order.lane = static_cast<std::int32_t>(i * kLaneCount / (std::ssize(batch) - 1));
    order.slot_lane = static_cast<std::uint8_t>(first + span * order.lane / kLaneCount);
  }
}

}  // namespace tickmarch::sim
