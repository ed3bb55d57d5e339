#include "tickmarch/sim/traffic/bypass_dispatcher.h"

#include <algorithm>
#include <array>
#include <utility>

namespace tickmarch::sim {
namespace {

// Of finding how far along a way one unit is.
constexpr Work kWorkToLocate = 16;

}  // namespace

std::vector<std::vector<UnitId>> BypassDispatcher::divide(Army& army,
                                                          const BypassPlan& plan) const {
  std::vector<UnitId> free, staying;
  for (const UnitId unit : army.members)
    (army.way.walked_at(units.at(unit)) < plan.too_late ? free : staying).push_back(unit);
  std::ranges::sort(free, {},
                    [&](UnitId unit) { return std::pair(orders.current(unit).lane, unit); });
  work += 2 * kWorkToLocate * std::ssize(army.members);

  // Those for whom it is too late count toward the share of the present way.
  std::vector<std::int64_t> weights;
  std::int64_t total = 0;
  for (const Branch& branch : plan.branches) {
    const std::int64_t taken = branch.via.empty() ? std::ssize(staying) * kWholeShare : 0;
    total += weights.emplace_back(
        std::max<std::int64_t>(branch.share * std::ssize(army.members) - taken, 1));
  }
  std::vector<std::vector<UnitId>> parts(plan.branches.size());
  std::int64_t before = 0;
  for (std::size_t i = 0; i < parts.size(); before += weights[i++]) {
    std::vector<UnitId>& part = plan.branches[i].via.empty() ? staying : parts[i];
    part.insert(part.end(), free.begin() + std::ssize(free) * before / total,
                free.begin() + std::ssize(free) * (before + weights[i]) / total);
  }
  army.members = std::move(staying);
  return parts;
}

void BypassDispatcher::close_ranks(Army& part, std::size_t former_size) const {
  std::ranges::sort(part.members, {},
                    [&](UnitId unit) { return std::pair(orders.current(unit).lane, unit); });
  const std::int64_t count = std::ssize(part.members), former_width = part.way.width();
  std::int64_t area = 0;
  for (const UnitId unit : part.members) area += squared(units.body(unit).radius);
  const auto width = static_cast<Coord>(
      std::min(std::max<std::int64_t>(former_width * count / static_cast<std::int64_t>(former_size),
                                      crowd_radius(area) * 3 / 2),
               former_width));
  part.way.set_width(width);
  for (std::int64_t i = 0; i < count; ++i) {
    UnitOrder& order = orders.current(part.members[i]);
    order.width = width;
    order.lane = static_cast<std::int32_t>((2 * i + 1) * kLaneCount / (2 * count));
  }
}

void BypassDispatcher::send(const Army& army) const {
  if (army.via.empty()) return dispatches.push_back({army.members});
  const Way& way = army.way;
  const int nearest = way.nearest(army.via.front().at);
  const int index = army.via.size() == 1 ? way.narrowest_near(nearest, 2 * kCell) : nearest;
  const Section section = army.via.size() == 1 ? way.opening(index) : way[index];
  // All get the same portal, since one across each unit's own turn could slant along a wall. For a
  // gap it lies a gap's width before it. There the units line up, and then go through abreast.
  const Coord run_up = way.run_up(index);
  const Vec2 across = section.beside(section.room() * 5 / 4 + way.radius()) - section.centre.at;

  std::array<std::vector<UnitId>, kMaxProfiles> by_profile;
  std::vector<UnitId> direct;
  for (const UnitId unit : army.members) {
    const bool before_it = way.walked_at(units.at(unit)) < section.walked;
    (before_it ? by_profile[units.body(unit).profile] : direct).push_back(unit);
  }
  work += kWorkToLocate * std::ssize(army.members);
  for (const std::vector<UnitId>& alike : by_profile) {
    if (alike.empty()) continue;
    const Body& body = units.body(alike.front());
    WayFinder finder(navigator, search, body.profile, body.radius, work);
    Route onward =
        finder.onward_from(units.place(alike.front()), army.via, orders[army.group].goal);
    if (onward.points.empty()) {
      direct.insert(direct.end(), alike.begin(), alike.end());
      continue;
    }
    if (army.via.size() == 1) finder.begin_earlier(onward, with_length(section.forward, run_up));
    dispatches.push_back(
        {alike, {std::move(onward), static_cast<std::uint32_t>(army.via.size()), across}});
  }
  dispatches.push_back({std::move(direct)});
}

}  // namespace tickmarch::sim
