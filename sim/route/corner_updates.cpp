// Serves the units that need fresh corners, within the tick's allowance.
#include <algorithm>
#include <array>
#include <bitset>
#include <utility>

#include "tickmarch/sim/orders/orders.h"
#include "tickmarch/sim/route/routing.h"

namespace tickmarch::sim {
namespace {

// What a corner update costs besides its line checks.
constexpr Work kUpdateWork = 20;

void update(State& state, UnitId unit, Work& work) {
  const Journey& journey = state.journeys[unit];
  // A unit that is waiting for a new route may still be walking its old one.
  const bool current = state.units.path_state(unit) == PathState::NeedUpdate;
  if (journey.corridor == kNone) return current ? reroute(state, unit) : void();
  const bool partial = state.corridors[journey.corridor].is_detour() &&
                       state.corridors[journey.corridor].asked_goal() != state.goal_of(unit);
  switch (pick_corners(state, unit, work)) {
    case Pick::Walking:
      return state.units.fire(unit, PathEvent::CornersTaken);
    case Pick::Lost:
      state.note(unit, TraceKind::LostRoute);
      return retry(state, unit);
    case Pick::Arrived:
      if (current && !partial) return end_journey(state, unit, Ending::Arrived);
      if (partial) state.note(unit, TraceKind::DetourEnded);
      drop_trail(state, unit);
      return reroute(state, unit);
  }
}

}  // namespace

void want_corners(State& state, UnitId unit) {
  state.units.fire(unit, PathEvent::Disturbed);
  if (!std::exchange(state.journeys[unit].listed, true)) state.wanting_corners.push_back(unit);
}

void update_corners(State& state, Work budget) {
  std::vector<UnitId>& list = state.wanting_corners;
  std::array<Work, kMaxPlayers + 1> used{};
  std::bitset<kMaxPlayers + 1> asking;
  for (const UnitId unit : list) asking.set(state.units.player[unit]);
  Work total = 0;
  // First each player's equal share, and then what is left to whoever waited longest.
  for (const Work share : {budget / std::max<Work>(static_cast<Work>(asking.count()), 1), budget}) {
    std::size_t kept = 0;
    for (const UnitId unit : list) {
      Work& work = used[state.units.player[unit]];
      if (total >= budget || work >= share || state.mover.buried(unit)) {
        list[kept++] = unit;
        continue;
      }
      state.journeys[unit].listed = false;
      Work spent = kUpdateWork;
      update(state, unit, spent);
      work += spent;
      total += spent;
    }
    list.resize(kept);
  }
}

}  // namespace tickmarch::sim
