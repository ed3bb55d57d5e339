// What a walker does about others besides steering: forming lanes, and getting out of wedges.
#include <algorithm>
#include <array>
#include <cstdlib>

#include "tickmarch/sim/move/mover.h"

namespace tickmarch::sim {

// Crowds that meet head-on lock solid unless they sort themselves into lanes before they touch.
void Mover::form_lanes(Tick tick, std::span<const std::uint32_t> looking) {
  constexpr Tick kDistances = 4;
  for (const std::uint32_t agent : looking) {
    const UnitId unit = hash_.unit_of(agent);
    const auto steps = static_cast<Coord>((tick + unit) / kLookAheadEvery % kDistances + 1);
    if (sees_oncoming(agent, steps * 5 * agents_.extent[agent])) veer(unit);
  }
}

bool Mover::sees_oncoming(std::uint32_t agent, Coord distance) const {
  if (length_squared(inputs_[hash_.unit_of(agent)].to) < squared(distance) / 2) return false;
  const Vec2 at{agents_.x[agent], agents_.y[agent]}, heading = unpack(agents_.heading[agent]);
  const Vec2 spot = at + scaled(heading, distance, kDirection);
  const SizeClass& size_class = hash_.size_class_of(units_.type[hash_.unit_of(agent)]);
  const std::uint32_t* bin = hash_.first_agents() + size_class.first_bin +
                             size_class.bin(size_class.column(spot.x), size_class.row(spot.y));
  const int own_team = 1 << ((agents_.traits[agent] & trait::kTeamMask) >> trait::kTeamShift);
  int samples = 3;
  for (std::uint32_t other = bin[0]; other < bin[1] && samples > 0; ++other) {
    // Far units share the bin. They must make no difference, and nor must any that are unseen.
    const Vec2 there{agents_.x[other], agents_.y[other]};
    if (!within(spot, there, 6 * size_class.extent)) continue;
    if (!seen_by_.empty() && (seen_by_[hash_.unit_of(other)] & own_team) == 0) continue;
    --samples;
    const Vec2 its_heading = unpack(agents_.heading[other]);
    // Those behind a jam cannot see its cause, but they can see their own side making room.
    const bool making_room = (agents_.traits[other] & trait::kVeering) != 0 &&
                             dot(heading, its_heading) > squared(kDirection) * 3 / 4 &&
                             dot(unpack(agents_.velocity[other]), its_heading) <
                                 std::int64_t{agents_.pace[other]} * kDirection / 2;
    // The two sides of one group face each other at the mouth of a gap, and need no lanes.
    const bool oncoming =
        dot(heading, its_heading) < -squared(kDirection) * 3 / 4 &&
        (priority_[hash_.unit_of(other)] != priority_[hash_.unit_of(agent)] ||
         ((agents_.traits[other] ^ agents_.traits[agent]) & trait::kTeamMask) != 0);
    if (!making_room && !oncoming) continue;
    const bool passes_on_the_left =
        cross(heading, there - at) < -std::int64_t{2} * agents_.extent[agent] * kDirection;
    if (!passes_on_the_left &&
        std::abs(agents_.height[other] - agents_.height[agent]) < kFloorGap) {
      return true;
    }
  }
  return false;
}

bool Mover::hemmed_in(UnitId unit) const {
  const Body& body = units_.body(unit);
  const Place place = units_.place(unit);
  const Vec2 to = corner_[unit] - place.at, aside = with_length({-to.y, to.x}, 4 * body.radius);
  Work work = 0;
  return !navigator_.line_cost(units_.profile(unit), place, {place.at + aside, place.height},
                               work) &&
         !navigator_.line_cost(units_.profile(unit), place, {place.at - aside, place.height}, work);
}

// Steering slides a unit into the corner between two bodies, or a body and a wall, and leaves it
// there. It takes the open direction that is nearest to its heading, for about its own radius.
Vec2 Mover::start_escape(UnitId unit, std::uint32_t agent, const Agents::Field& steps) {
  Escape& escape = escape_[unit];
  escape.allowed = 0;
  const Contacts& contacts = contacts_[agent / kRunAgents];
  bool wedged = false;
  contacts.for_each(agent % kRunAgents, [&](std::uint32_t entry) {
    wedged = wedged || !can_push(unit, hash_.unit_of(contacts.other[entry]));
  });
  Vec2 best = unpack(steps[agent]);
  if (!wedged || units_.body(unit).has_inertia()) return best;

  constexpr Vec2 kTwelfthOfATurn{kDirection * 866 / 1000, kDirection / 2};
  const Coord pace = agents_.pace[agent];
  std::array<Vec2, 2> ways;
  ways.fill(unpack(agents_.heading[agent]));
  for (int turn = 0; turn < 12 && within({}, best, pace / 2); ++turn) {
    Vec2& way = ways[turn % 2];
    const Coord sine = turn % 2 == 0 ? kTwelfthOfATurn.y : -kTwelfthOfATurn.y;
    way = scaled(way, kTwelfthOfATurn.x, kDirection) + scaled({-way.y, way.x}, sine, kDirection);
    const Vec2 free = with_length(slide(unit, scaled(way, pace, kDirection)), kDirection);
    const Vec2 step =
        slide(unit, scaled(free, room_toward(contacts, steps, agent, free, pace), kDirection));
    if (length_squared(step) <= length_squared(best)) continue;
    best = step;
    const Coord ticks = std::clamp(units_.body(unit).radius / pace, 1, setup_.ticks_per_second / 2);
    escape = {static_cast<std::int16_t>(free.x), static_cast<std::int16_t>(free.y),
              static_cast<std::uint8_t>(ticks)};
  }
  return best;
}

}  // namespace tickmarch::sim
