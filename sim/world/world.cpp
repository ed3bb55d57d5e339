#include "tickmarch/sim/world/world.h"

#include <algorithm>
#include <string>

#include "tickmarch/sim/orders/orders.h"
#include "tickmarch/sim/path/grid/grid_navigator.h"
#include "tickmarch/sim/path/mesh/mesh_navigator.h"
#include "tickmarch/sim/route/routing.h"
#include "tickmarch/sim/world/state.h"

namespace tickmarch::sim {
namespace {

// Following routes has an allowance beside the search budget, so that neither starves the other.
Work following_budget(const Setup& setup) { return setup.path_budget / 4 + 2 * kMaxStepWork; }

Result<std::unique_ptr<Navigator>> make_navigator(const Setup& setup) {
  const std::vector<Profile> profiles = profiles_of(setup);
  if (setup.graph == Graph::Navmesh) return make_mesh_navigator(setup.map, profiles);
  return make_grid_navigator(setup.map, profiles);
}

void grow(State& state, UnitId count) {
  state.units.grow(count);
  resize_all(count, state.tasks, state.journeys);
  state.mover.grow();
  state.queue.grow();
}

}  // namespace

State::State(Setup match, std::vector<std::unique_ptr<Navigator>> charts, Execution execution)
    : setup(std::move(match)),
      terrain(setup.map.terrain),
      units(setup),
      graph(std::move(charts)),
      unseen_edits(setup.team_graphs ? units.charts.count : 0),
      mover(setup, terrain, graph.navigator(), units, execution.vectorised),
      queue(units, graph),
      link_free_tick(setup.map.links.size()),
      threads(std::clamp(execution.threads, 1, kMaxThreads)),
      traced_unit(execution.traced_unit) {}

Result<World> World::create(Setup setup, Execution execution) {
  if (Result<void> valid = validate(setup); !valid) return fail(valid.error());
  std::vector<std::unique_ptr<Navigator>> charts;
  for (NavGraphId left = Charts(setup).count; left > 0; --left) {
    Result<std::unique_ptr<Navigator>> navigator = make_navigator(setup);
    if (!navigator) return fail(navigator.error());
    charts.push_back(std::move(*navigator));
  }
  World world(std::make_unique<State>(std::move(setup), std::move(charts), execution));
  const std::vector<Spawn>& units = world.setup().units;
  grow(*world.state_, static_cast<UnitId>(units.size()));
  for (UnitId unit = 0; unit < units.size(); ++unit) world.spawn(unit, units[unit]);
  return world;
}

World::World(std::unique_ptr<State> state) : state_(std::move(state)) {}
World::World(World&&) noexcept = default;
World& World::operator=(World&&) noexcept = default;
World::~World() = default;

Result<void> World::check(const Order& order) const { return check_order(*state_, order); }

Result<void> World::check(const maps::Edit& edit) const {
  if (edit.kind != maps::EditKind::Block && edit.kind != maps::EditKind::Clear) {
    return fail("unknown kind of edit " + std::to_string(static_cast<unsigned>(edit.kind)));
  }
  if (edit.cells.low.x > edit.cells.high.x || edit.cells.low.y > edit.cells.high.y) {
    return fail("the edit's first corner must be its top left one");
  }
  if (!state_->terrain.contains(edit.cells)) return fail("the edit reaches outside the map");
  return {};
}

void World::apply(const Order& order) { apply_order(*state_, order); }

void World::apply(const maps::Edit& edit) {
  state_->terrain.apply(edit);
  state_->mover.terrain_changed(edit.cells);
  if (!state_->setup.team_graphs) state_->graph.edit({0, edit});
  for (UnseenEdits& unseen : state_->unseen_edits) unseen.add(edit);
}

void World::reveal_edits(TeamId team, const std::function<bool(CellRect)>& sees_any) {
  State& state = *state_;
  if (!state.setup.team_graphs) return;
  const NavGraphId chart = state.units.charts.of_team[team];
  state.unseen_edits[chart].take_seen(sees_any, state.scratch.edits);
  for (const maps::Edit& edit : state.scratch.edits) state.graph.edit({chart, edit});
}

void World::spawn(UnitId unit, const Spawn& spawn) {
  State& state = *state_;
  if (unit >= state.units.size()) grow(state, unit + 1);
  const UnitType& type = state.setup.unit_types[spawn.type];
  if (type.size == 0) {
    state.units.put(unit, spawn);
    state.journeys[unit] = {.listed = state.journeys[unit].listed};
    state.mover.add(unit);
    return;
  }
  const CellRect cells = footprint_of(type, spawn.place.at);
  const Vec2 middle = scaled(centre_of(cells.low) + centre_of(cells.high), 1, 2);
  state.units.put(unit, {spawn.player, spawn.type, {middle, spawn.place.height}});
  apply({maps::EditKind::Block, cells});
}

void World::remove(UnitId unit) {
  State& state = *state_;
  if (state.units.mobile(unit)) {
    drop_orders(state, unit);
    state.mover.remove(unit);
  } else {
    const UnitType& type = state.setup.unit_types[state.units.type[unit]];
    apply({maps::EditKind::Vacate, footprint_of(type, state.units.at(unit))});
  }
  state.units.take_away(unit);
}

bool World::busy(UnitId unit) const {
  const PathState path_state = state_->units.path_state(unit);
  if (path_state == PathState::WaitingForDestination) return false;
  if (path_state != PathState::Finish || state_->tasks.queued_count(unit) != 0) return true;
  return state_->tasks.arrived(unit) && state_->task_of(unit).kind == OrderKind::Patrol;
}

void World::step(const TickInput& input, std::span<const std::uint16_t> seen_by) {
  State& state = *state_;
  state.seen_by = seen_by;
  state.events.clear();
  for (const maps::Edit& edit : input.edits) {
    if (check(edit)) apply(edit);
  }
  for (const Order& order : input.orders) {
    if (check(order)) apply(order);
  }
  release_finished(state);
  escort(state);

  const Work allowance = following_budget(state.setup);
  const Work detouring = request_detours(state, allowance / 2);
  request_routes(state);
  state.work_last_tick = state.queue.serve(state.setup.path_budget, state.tick, state.threads,
                                           [&state](SearchJob& job) { take_routes(state, job); });
  react_to_edits(state, state.graph.take_repaired());
  update_corners(state, std::max(allowance - detouring, allowance / 2));
  guess_corners(state);

  state.mover.step(state.tick, state.threads, seen_by);
  watch_walkers(state);
  ++state.tick;
}

Tick World::tick() const { return state_->tick; }
const Setup& World::setup() const { return state_->setup; }
const maps::Terrain& World::terrain() const { return state_->terrain; }
std::span<const Event> World::events() const { return state_->events; }
std::span<const TraceEvent> World::unit_trace() const { return state_->unit_trace; }
const Navigator& World::navigator(PlayerId player) const {
  return state_->graph.navigator().chart(state_->units.charts.of_team.at(setup().team_of(player)));
}

UnitsView World::units() const {
  const Units& units = state_->units;
  return {units.x,
          units.y,
          units.height,
          units.player,
          units.type,
          units.path_states(),
          units.move_states(),
          units.generation};
}

Inspection World::inspect(UnitId unit) const {
  const State& state = *state_;
  Inspection seen{state.units.path_state(unit), state.units.move_state(unit)};
  if (state.units.walking(unit)) seen.corners.push_back(state.mover.corner(unit));
  if (seen.move_state == MoveState::MoveToFirstCorner) {
    seen.corners.push_back(state.mover.second_corner(unit));
  }
  if (const std::uint32_t id = state.journeys[unit].corridor; id != kNone) {
    const Corridor& corridor = state.corridors[id];
    for (std::uint32_t i = 0; i <= corridor.last(); ++i)
      seen.route.push_back(corridor.point(i).place);
  }
  return seen;
}

PathStats World::path_stats(PlayerId player) const {
  return {state_->work_last_tick, state_->queue.depth(), state_->queue.oldest_wait(state_->tick),
          state_->queue.waits(player, state_->tick)};
}

}  // namespace tickmarch::sim
