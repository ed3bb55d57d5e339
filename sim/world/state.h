// The whole state of a match. The functions in orders/ and route/ work on it; World is its face.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "tickmarch/sim/base/pool.h"
#include "tickmarch/sim/base/thread_pool.h"
#include "tickmarch/sim/move/mover.h"
#include "tickmarch/sim/orders/layout.h"
#include "tickmarch/sim/orders/order_queues.h"
#include "tickmarch/sim/queue/request_queue.h"
#include "tickmarch/sim/queue/unseen_edits.h"
#include "tickmarch/sim/route/corridor.h"
#include "tickmarch/sim/units.h"
#include "tickmarch/sim/world/world.h"

namespace tickmarch::sim {

inline constexpr Coord kFarAway = INT32_MAX;

// What the unit's first corner is.
enum class Aim : std::uint8_t {
  Nothing,  // it has none, or one from an earlier order
  Guess,    // a coarse answer, until its search is done
  Rejoin,   // a way back to its corridor
  Lane,     // its lane in the portal at the cursor
  Point,    // the very point at the cursor
  End,      // where it stops
};

// How far a unit has got with its current order.
struct Journey {
  std::uint32_t corridor = kNone;
  std::uint32_t cursor = 0;  // the point that it is walking to

  // Distances to go: at the last look, and the least on this leg and on any corridor.
  Coord last = kFarAway, best = kFarAway, best_ever = kFarAway;
  std::uint32_t despair = 0;               // grows while it gets no nearer
  std::uint16_t stalled_ticks = 0;         // since it last did
  std::uint8_t searches = 0, detours = 0;  // since it last beat best_ever
  Aim aim = Aim::Nothing;
  bool reached = false;    // its first corner, since the last update
  bool returning = false;  // on the way back of a patrol
  bool listed = false;     // in State::wanting_corners

  Tick started_tick = 0;
};

struct State {
  State(Setup match, std::vector<std::unique_ptr<Navigator>> charts, Execution execution);

  const Navigator& navigator() const { return graph.navigator(); }
  OrderGroup& task_of(UnitId unit) { return tasks[tasks.current(unit).task]; }
  const OrderGroup& task_of(UnitId unit) const { return tasks[tasks.current(unit).task]; }
  Place goal_of(UnitId unit) const {
    return journeys[unit].returning ? task_of(unit).origin : task_of(unit).goal;
  }

  Tick ticks_in(int milliseconds) const { return setup.ticks_per_second * milliseconds / 1000; }
  // The new entry, to be filled in; null for any unit but the traced_unit.
  TraceEvent* note(UnitId unit, TraceKind kind) {
    return unit == traced_unit ? &unit_trace.emplace_back(TraceEvent{kind, units.at(unit)})
                               : nullptr;
  }

  const Setup setup;
  Tick tick = 0;
  maps::Terrain terrain;
  Units units;
  NavGraphs graph;
  std::vector<UnseenEdits> unseen_edits;  // by chart, with Setup::team_graphs
  Mover mover;
  OrderQueues tasks;
  std::vector<Journey> journeys;
  Pool<Corridor> corridors;
  RequestQueue queue;
  std::vector<Tick> link_free_tick;  // units hop one at a time, so as not to land on each other

  // Units that a path state has given something to do, oldest first.
  std::vector<UnitId> wanting_routes, wanting_corners, wanting_guesses, wanting_detours, finished;

  // Not part of the state.
  ThreadPool threads;
  UnitId traced_unit;
  std::vector<TraceEvent> unit_trace;
  std::span<const std::uint16_t> seen_by;  // during a step
  std::vector<Event> events;
  Work work_last_tick = 0;
  struct Scratch {
    std::vector<UnitId> units;
    std::vector<Marcher> group;
    struct KeyedUnit {
      std::uint64_t key;
      std::uint32_t second_key;
      UnitId unit;
      auto operator<=>(const KeyedUnit&) const = default;
    };
    std::vector<KeyedUnit> keyed_units;
    std::vector<std::uint32_t> indices;
    std::vector<Vec2> points;
    std::vector<maps::Edit> edits;

  } scratch;
};

}  // namespace tickmarch::sim
