// The work of the path machine: asking for routes, and handing their corners to the mover.
#pragma once

#include "tickmarch/sim/world/state.h"

namespace tickmarch::sim {

// requests.cpp: NeedInitPath and Computing.
void request_routes(State& state);
void take_routes(State& state, SearchJob& job);
// Gives each unit that has nothing better a coarse answer to walk on.
void guess_corners(State& state);
void drop_trail(State& state, UnitId unit);
// Whether a route to that place will do for now.
bool is_near_goal(const State& state, UnitId unit, Place place);
// Searches again. The unit walks on along its corridor meanwhile, unless the caller dropped it.
void reroute(State& state, UnitId unit);
// The same for a corridor that has failed it. It gives up after too many of these for no gain.
void retry(State& state, UnitId unit);

// corner_updates.cpp: NeedUpdate.
void want_corners(State& state, UnitId unit);
void update_corners(State& state, Work budget);

// corner_picker.cpp
enum class Pick : std::uint8_t { Walking, Arrived, Lost };
Pick pick_corners(State& state, UnitId unit, Work& work);
// Measured along the middle of the corridor, whatever the unit's lane.
Coord distance_along_trail(const State& state, UnitId unit);
Coord following_distance(const State& state, UnitId unit);

// watch.cpp: ReadyToMove. Notices arrivals, and units that get nowhere.
void watch_walkers(State& state);
// Whether it is walking a route that was found for its current order.
bool is_routed(const State& state, UnitId unit);

// detours.cpp
Work request_detours(State& state, Work budget);

// map_changes.cpp: once the navigator has seen the edits.
void react_to_edits(State& state, std::span<const GraphEdit> edits);

}  // namespace tickmarch::sim
