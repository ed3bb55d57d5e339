#pragma once

#include "tickmarch/server/game/game_state.h"
#include "tickmarch/server/game/simulation.h"

namespace tickmarch::server {

inline sim::Setup world_setup(const Scenario& scenario) {
  sim::Setup setup = scenario.setup;
  setup.team_graphs = scenario.fog;
  return setup;
}

struct Simulation::Parts : game::Game::State {
  using game::Game::State::State;

  // The order as the mode may see it, if it passes. Valid until the next call.
  Result<const sim::Order*> vet(const sim::Order& order);

  game::Game game{*this};
  std::unique_ptr<game::Mode> mode = info.make();
  sim::Order vetted;
};

}  // namespace tickmarch::server
