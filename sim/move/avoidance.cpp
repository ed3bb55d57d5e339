#include "tickmarch/sim/move/avoidance.h"

#include <algorithm>
#include <array>
#include <cstdlib>

namespace tickmarch::sim {
namespace {

// How far the agent can squeeze in a direction, up to `most`, given its neighbours' steps. It takes
// half of each gap, since the neighbour may be doing the same.
Coord room_toward(const ContactSolver& solver, std::uint32_t agent, Vec2 direction, Coord most) {
  const Contacts& contacts = solver.contacts_of(agent);
  std::int64_t room = most;
  contacts.for_each(agent % kRunAgents, [&](std::uint32_t entry) {
    const Vec2 normal = unpack(contacts.normal[entry]);
    const std::int64_t cosine = dot(direction, normal) / kDirection;
    if (cosine <= 0) return;
    const auto [gap, radii] = unpack(contacts.bodies[entry]);
    const std::int64_t retreat =
        dot(unpack(solver.steps()[contacts.other[entry]]), normal) / kDirection;
    const std::int64_t free = gap + radii / 8 + std::min<std::int64_t>(retreat, 0);
    room = std::min(room, std::max<std::int64_t>(free, 0) * kDirection / 2 / cosine);
  });
  return static_cast<Coord>(room);
}

}  // namespace

bool sees_oncoming(const ContactSolver& solver, const Units& units,
                   std::span<const std::uint32_t> groups, std::uint32_t agent, Coord distance,
                   std::span<const std::uint16_t> seen_by) {
  const Agents& agents = solver.agents();
  const SpatialHash& hash = solver.hash();
  const UnitId unit = hash.unit_of(agent);
  if (length_squared(solver.input(unit).to) < squared(distance) / 2) return false;
  const Vec2 at{agents.x[agent], agents.y[agent]}, heading = unpack(agents.heading[agent]);
  const Vec2 spot = at + scaled(heading, distance, kDirection);
  const SizeClass& size_class = hash.size_class_of(units.type[unit]);
  const std::uint32_t* bin = hash.first_agents() + size_class.bin_at(spot);
  int samples = 3;
  for (std::uint32_t other = bin[0]; other < bin[1] && samples > 0; ++other) {
    // Far units share the bin. They must make no difference, and nor must any that are unseen.
    const Vec2 there{agents.x[other], agents.y[other]};
    if (!within(spot, there, 6 * size_class.extent)) continue;
    if (!is_seen(seen_by, hash.unit_of(other), units.team(unit))) continue;
    --samples;
    const Vec2 its_heading = unpack(agents.heading[other]);
    // Those behind a jam cannot see its cause, but they can see their own side making room.
    const bool making_room = (agents.traits[other] & trait::kVeering) != 0 &&
                             dot(heading, its_heading) > squared(kDirection) * 3 / 4 &&
                             dot(unpack(agents.velocity[other]), its_heading) <
                                 std::int64_t{agents.pace[other]} * kDirection / 2;
    // The two wings of one group face each other at the mouth of a gap, and are not oncoming.
    const bool oncoming = dot(heading, its_heading) < -squared(kDirection) * 3 / 4 &&
                          groups[hash.unit_of(other)] != groups[unit];
    if (!making_room && !oncoming) continue;
    const bool passes_on_the_left =
        cross(heading, there - at) < -std::int64_t{2} * agents.extent[agent] * kDirection;
    if (!passes_on_the_left && std::abs(agents.height[other] - agents.height[agent]) < kFloorGap) {
      return true;
    }
  }
  return false;
}

std::optional<WayOut> find_way_out(const ContactSolver& solver, const Walls& walls,
                                   std::uint32_t agent) {
  constexpr Vec2 kTwelfthOfATurn{kDirection * 866 / 1000, kDirection / 2};
  const UnitId unit = solver.hash().unit_of(agent);
  const Coord pace = solver.agents().pace[agent];
  std::optional<WayOut> found;
  Vec2 best = unpack(solver.steps()[agent]);
  // It tries directions further and further from its heading, to the right and to the left in turn.
  std::array<Vec2, 2> ways;
  ways.fill(unpack(solver.agents().heading[agent]));
  for (int turn = 0; turn < 12 && within({}, best, pace / 2); ++turn) {
    Vec2& way = ways[turn % 2];
    const Coord sine = turn % 2 == 0 ? kTwelfthOfATurn.y : -kTwelfthOfATurn.y;
    way = scaled(way, kTwelfthOfATurn.x, kDirection) + scaled({-way.y, way.x}, sine, kDirection);
    const Vec2 free = with_length(walls.slide(unit, scaled(way, pace, kDirection)), kDirection);
    const Vec2 step =
        walls.slide(unit, scaled(free, room_toward(solver, agent, free, pace), kDirection));
    if (length_squared(step) <= length_squared(best)) continue;
    best = step;
    found = {free, step};
  }
  return found;
}

}  // namespace tickmarch::sim
