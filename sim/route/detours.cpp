// A unit that is held up by others who will not move asks for a way round them, for itself and for
// the rest of its group nearby. Friends who walk or would step aside never count: a busy bridge is
// a queue, not a wall.
#include <algorithm>
#include <array>
#include <utility>

#include "tickmarch/sim/route/routing.h"

namespace tickmarch::sim {
namespace {

// Each failure widens the search.
constexpr std::array kWindowCells = {48, 144, 432};

Blockers find_blockers(const State& state, UnitId unit, int side_cells) {
  const Cell middle = cell_of(state.units.at(unit));
  const Cell corner{middle.x - side_cells / 2, middle.y - side_cells / 2};
  std::vector<Blockers::Disc> discs;
  const Body& body = state.units.body(unit);
  const std::uint16_t own_team = team_bit(state.setup.team_of(state.units.player[unit]));
  for (UnitId other = 0; other < state.units.size(); ++other) {
    const Cell cell = cell_of(state.units.at(other));
    if (std::min(cell.x - corner.x, cell.y - corner.y) < 0 ||
        std::max(cell.x - corner.x, cell.y - corner.y) >= side_cells ||
        !state.units.mobile(other) || state.mover.can_push(unit, other)) {
      continue;
    }
    const bool stands =
        !state.units.walking(other) || state.journeys[other].stalled_ticks >= state.ticks_in(2000);
    const bool seen = state.seen_by.empty() || (state.seen_by[other] & own_team) != 0;
    if (stands && seen && state.units.body(other).flies == body.flies &&
        (body.flies ||
         std::abs(state.units.height[other] - state.units.height[unit]) < kFloorGap)) {
      discs.push_back({state.units.at(other), body.radius + state.units.body(other).radius});
    }
  }
  return {corner, side_cells, std::move(discs)};
}

// The last free place on the unit's corridor before that leaves the window, takes a link or ends.
std::optional<Place> find_rejoining_place(State& state, UnitId unit, const Blockers& blockers,
                                          Work& work) {
  const Journey& journey = state.journeys[unit];
  Corridor& corridor = state.corridors[journey.corridor];
  if (journey.cursor == 0) return std::nullopt;  // it waits at a link where its corridor begins
  std::optional<Place> found;
  Place from = corridor.point(journey.cursor - 1).place;
  const Coord near = blockers.side_cells() * kCell * 3 / 8;
  bool entered = false;
  for (std::uint32_t index = journey.cursor;
       index <= corridor.last() && corridor.open_up_to(state.navigator(), index, work) &&
       index <= corridor.last() && corridor.point(index).by_link == 0;
       ++index) {
    const Place to = corridor.point(index).place;
    if (index == journey.cursor) from.at = nearest_on_segment(state.units.at(unit), from.at, to.at);
    const int samples = distance(from.at, to.at) / kCell + 1;
    for (int i = 1; i <= samples; ++i, ++work) {
      const Place place{from.at + scaled(to.at - from.at, i, samples),
                        i == samples ? to.height : from.height};
      const bool inside = within(state.units.at(unit), place.at, near);
      if (entered && !inside) return found;
      entered = entered || inside;
      if (inside && !blockers.covers(place.at)) found = place;
    }
    from = to;
  }
  return found;
}

void request_detour(State& state, UnitId unit, Work& work) {
  Journey& journey = state.journeys[unit];
  const int side_cells =
      kWindowCells[std::min<std::size_t>(journey.detours, kWindowCells.size() - 1)];
  const Blockers blockers = find_blockers(state, unit, side_cells);
  work += state.units.size() + squared(side_cells) / 64;
  const std::optional<Place> rejoin = find_rejoining_place(state, unit, blockers, work);
  const ProfileId profile = state.units.profile(unit);
  journey.detours = static_cast<std::uint8_t>(std::min(journey.detours + 1, UINT8_MAX));
  if (!rejoin) return;

  std::vector<UnitId>& group = state.scratch.units;
  group.clear();
  for (UnitId other = 0; other < state.units.size(); ++other) {
    if (state.tasks.current(other).task != state.tasks.current(unit).task ||
        !is_routed(state, other) || state.units.profile(other) != profile ||
        state.journeys[other].returning != journey.returning ||
        !within(state.units.at(unit), state.units.at(other), side_cells * kCell * 3 / 8)) {
      continue;
    }
    if (other != unit) {
      Journey& its = state.journeys[other];
      if (state.corridors[its.corridor].is_detour() && its.stalled_ticks == 0) continue;
      // It learns how wide to search, but keeps its own tries.
      its.detours =
          std::max(its.detours, std::min<std::uint8_t>(journey.detours, kWindowCells.size() - 1));
      if (TraceEvent* entry = state.note(other, TraceKind::JoinedDetour)) entry->other = unit;
    }
    for (const PathEvent event :
         {PathEvent::Disturbed, PathEvent::RouteLost, PathEvent::Requested}) {
      state.units.fire(other, event);
    }
    group.push_back(other);
  }
  state.queue.submit({profile, Sharing::Nearby, state.units.place(unit), *rejoin}, group,
                     state.tick, blockers);
}

}  // namespace

Work request_detours(State& state, Work budget) {
  std::vector<UnitId>& list = state.wanting_detours;
  Work work = 0;
  // Those left over ask again if they are still held up.
  for (std::size_t i = 0; i < list.size() && work < budget; ++i) {
    const UnitId unit = list[(i + state.tick) % list.size()];
    if (is_routed(state, unit)) request_detour(state, unit, work);
  }
  list.clear();
  return work;
}

}  // namespace tickmarch::sim
