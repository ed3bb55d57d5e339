#include "tickmarch/sim/world.h"

#include <algorithm>
#include <string>

#include "tickmarch/sim/orders/orders.h"
#include "tickmarch/sim/path/grid/grid_navigator.h"
#include "tickmarch/sim/path/mesh/mesh_navigator.h"
#include "tickmarch/sim/route/routing.h"
#include "tickmarch/sim/state.h"

namespace tickmarch::sim {
namespace {

// Following routes has an allowance beside the search budget, so that neither starves the other.
Work following_budget(const Setup& setup) { return setup.path_budget / 4 + 2 * kMaxStepWork; }

Result<std::unique_ptr<Navigator>> make_navigator(const Setup& setup) {
  const std::vector<Profile> profiles = profiles_of(setup);
  if (setup.graph == Graph::Navmesh) return make_mesh_navigator(setup.map, profiles);
  return make_grid_navigator(setup.map, profiles);
}

}  // namespace

State::State(Setup match, std::unique_ptr<Navigator> navigator, Execution execution)
    : setup(std::move(match)),
      terrain(setup.map.terrain),
      units(setup),
      graph(std::move(navigator)),
      mover(setup, terrain, graph.navigator(), units, execution.vectorised),
      tasks(units.size()),
      journeys(units.size()),
      queue(units, graph),
      link_free_tick(setup.map.links.size()),
      workers(std::clamp(execution.threads, 1, kMaxThreads)) {}

Result<World> World::create(Setup setup, Execution execution) {
  if (Result<void> valid = validate(setup); !valid) return fail(valid.error());
  Result<std::unique_ptr<Navigator>> navigator = make_navigator(setup);
  if (!navigator) return fail(navigator.error());
  auto state = std::make_unique<State>(std::move(setup), std::move(*navigator), execution);
  for (UnitId unit = 0; unit < state->units.size(); ++unit) state->mover.dig_out(unit);
  return World(std::move(state));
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

void World::step(const TickInput& input) {
  State& state = *state_;
  state.events.clear();
  for (const maps::Edit& edit : input.edits) {
    if (!check(edit)) continue;
    state.terrain.apply(edit);
    state.mover.terrain_changed(edit.cells);
    state.graph.edit(edit);
  }
  release_finished(state);
  for (const Order& order : input.orders) {
    if (check(order)) apply_order(state, order);
  }
  escort(state);

  const Work allowance = following_budget(state.setup);
  const Work detouring = request_detours(state, allowance / 2);
  request_routes(state);
  state.work_last_tick = state.queue.serve(state.setup.path_budget, state.tick, state.workers,
                                           [&state](Job& job) { take_routes(state, job); });
  react_to_edits(state, state.graph.take_repaired());
  update_corners(state, std::max(allowance - detouring, allowance / 2));
  guess_corners(state);

  state.mover.step(state.tick, state.workers);
  watch_walkers(state);
  ++state.tick;
}

Tick World::tick() const { return state_->tick; }
const Setup& World::setup() const { return state_->setup; }
const maps::Terrain& World::terrain() const { return state_->terrain; }
std::span<const Event> World::events() const { return state_->events; }
const Navigator& World::navigator() const { return state_->navigator(); }

UnitsView World::units() const {
  const Units& units = state_->units;
  return {units.x,
          units.y,
          units.height,
          units.player,
          units.type,
          units.path_states(),
          units.move_states()};
}

PathStats World::path_stats(PlayerId player) const {
  return {state_->work_last_tick, state_->queue.depth(), state_->queue.waits(player, state_->tick)};
}

}  // namespace tickmarch::sim
