#include "tickmarch/server/game/replay/snapshot.h"

#include "tickmarch/sim/base/archive.h"

namespace tickmarch::server {

MatchState MatchState::clone(const sim::Execution& execution) const {
  return {simulation.clone(execution), views};
}

Buffer take_snapshot(const MatchState& state) {
  // The mode and the views take about as much again as the world.
  sim::Writer writer(2 * state.simulation.world().expected_save_bytes());
  state.simulation.save(writer);
  state.views.save(writer, state.simulation);
  return std::move(writer).sealed(0);
}

Result<MatchState> load_snapshot(std::shared_ptr<const Scenario> scenario, Bytes snapshot,
                                 const sim::Execution& execution) {
  sim::Reader reader(snapshot);
  if (!reader.unseal(0)) return fail("the saved state is damaged");
  Result<Simulation> simulation = Simulation::load(std::move(scenario), reader, execution);
  if (!simulation) return fail(simulation.error());
  MatchState state(std::move(*simulation));
  state.views.load(reader, state.simulation);
  if (!reader.read_exactly()) return fail("the saved state has the wrong length");
  return state;
}

Situation situation_of(const MatchState& state) {
  Situation situation = state.simulation.situation();
  state.views.remember(state.simulation, situation);
  return situation;
}

}  // namespace tickmarch::server
