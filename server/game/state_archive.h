// Hashes, saves and loads the state of a match. One function lists the members for all three, so
// they cannot drift apart. The world has an archive of its own, which this one wraps.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "tickmarch/server/game/scenario/scenario.h"

namespace tickmarch::server {

// These two change nothing. The state is not const only because Mode::keep() also loads.
sim::StateHash hash_state(game::Game::State& state);
std::vector<std::uint8_t> save_state(game::Game::State& state);
// Refuses bytes that are damaged, or that were saved from another scenario or version of the mode.
Result<std::unique_ptr<game::Game::State>> load_state(std::shared_ptr<const Scenario> scenario,
                                                      std::span<const std::uint8_t> saved,
                                                      sim::Execution execution);

// Gives one mode what another of its kind keeps.
void copy_kept(game::Mode& from, game::Mode& to);

}  // namespace tickmarch::server
