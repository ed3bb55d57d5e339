#include <algorithm>

#include "tickmarch/sim/orders/orders.h"
#include "tickmarch/sim/route/routing.h"

namespace tickmarch::sim {
namespace {

// More edits at once than this are merged by kind, so that the cost does not grow with them.
constexpr int kMostEditsToTellApart = 16;

Coord distance_to(CellRect cells, Vec2 point) {
  return distance(point, {std::clamp(point.x, cells.low.x * kCell, (cells.high.x + 1) * kCell),
                          std::clamp(point.y, cells.low.y * kCell, (cells.high.y + 1) * kCell)});
}

void react_to_block(State& state, NavGraphId chart, CellRect cells) {
  std::vector<std::uint32_t>& last_blocked_leg = state.scratch.indices;
  last_blocked_leg.assign(state.corridors.size(), kNone);
  for (UnitId unit = 0; unit < state.units.size(); ++unit) {
    if (!state.units.mobile(unit) || state.units.chart(unit) != chart) continue;
    const Coord radius = state.units.body(unit).radius;
    const Cell cell = cell_of(state.units.at(unit));
    const int reach = radius / kCell + 1;
    if (cell.x >= cells.low.x - reach && cell.x <= cells.high.x + reach &&
        cell.y >= cells.low.y - reach && cell.y <= cells.high.y + reach) {
      state.mover.dig_out(unit);
    }
    const Journey& journey = state.journeys[unit];
    if (journey.corridor == kNone || state.units.body(unit).flies) continue;
    const Corridor& corridor = state.corridors[journey.corridor];
    std::uint32_t& leg = last_blocked_leg[journey.corridor];
    if (leg == kNone) leg = corridor.last_leg_near(cells, radius + corridor.width());
    if (leg == 0 || leg < journey.cursor) continue;
    if (TraceEvent* entry = state.note(unit, TraceKind::RouteBlocked)) entry->cells = cells;
    drop_trail(state, unit);
    state.journeys[unit].best_ever = kFarAway;  // the new way may be longer
    reroute(state, unit);
  }
}

void react_to_clearing(State& state, NavGraphId chart, CellRect cells) {
  for (UnitId unit = 0; unit < state.units.size(); ++unit) {
    const Journey& journey = state.journeys[unit];
    if (journey.corridor == kNone || state.units.body(unit).flies ||
        state.units.chart(unit) != chart)
      continue;
    const Corridor& corridor = state.corridors[journey.corridor];
    const Vec2 goal = corridor.asked_goal().at;
    const Coord through = distance_to(cells, state.units.at(unit)) + distance_to(cells, goal);
    // The route's cost bounds what is left of it, on dear ground too. Links can beat any bound.
    if (through < corridor.cost() || corridor.end().at != goal || !state.setup.map.links.empty()) {
      if (TraceEvent* entry = state.note(unit, TraceKind::ShortcutOpened)) entry->cells = cells;
      reroute(state, unit);
    }
  }
}

void react(State& state, NavGraphId chart, const maps::Edit& edit) {
  (edit.kind == maps::EditKind::Block ? react_to_block : react_to_clearing)(state, chart,
                                                                            edit.cells);
}

void react_on_chart(State& state, NavGraphId chart, std::span<const GraphEdit> edits) {
  if (std::ranges::count(edits, chart, &GraphEdit::chart) <= kMostEditsToTellApart) {
    for (const auto& [on, edit] : edits) {
      if (on == chart) react(state, chart, edit);
    }
    return;
  }
  for (const maps::EditKind kind : {maps::EditKind::Block, maps::EditKind::Clear}) {
    CellRect all{{INT32_MAX, INT32_MAX}, {-1, -1}};
    for (const auto& [on, edit] : edits) {
      if (on != chart || (edit.kind == maps::EditKind::Block) != (kind == maps::EditKind::Block))
        continue;
      const CellRect cells = edit.cells;
      all = {{std::min(all.low.x, cells.low.x), std::min(all.low.y, cells.low.y)},
             {std::max(all.high.x, cells.high.x), std::max(all.high.y, cells.high.y)}};
    }
    if (all.high.x >= 0) react(state, chart, {kind, all});
  }
}

}  // namespace

void react_to_edits(State& state, std::span<const GraphEdit> edits) {
  for (NavGraphId chart = 0; chart < state.units.charts.count; ++chart)
    react_on_chart(state, chart, edits);
}

}  // namespace tickmarch::sim
