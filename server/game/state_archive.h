// Hashes, saves and loads the state of a match. One function lists the members for all three, so
// they cannot drift apart. The world lists its own.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "tickmarch/server/game/scenario/scenario.h"

namespace tickmarch::server {

// The state is not const in these only because Mode::keep() also loads.
sim::StateHash hash_state(game::Game::State& state);
void save_state(game::Game::State& state, sim::Writer& writer);
std::unique_ptr<game::Game::State> clone_state(game::Game::State& state, sim::Execution execution);
// Refuses what was saved from another scenario or version of the mode.
Result<std::unique_ptr<game::Game::State>> load_state(std::shared_ptr<const Scenario> scenario,
                                                      sim::Reader& reader,
                                                      sim::Execution execution);

// Gives one mode what another of its kind keeps.
void copy_kept(game::Mode& from, game::Mode& to);
// What the mode keeps, for a later version to read with the second, through Mode::migrate().
std::vector<std::uint8_t> save_for_migration(game::Game::State& state);
Result<void> migrate_mode(game::Game::State& state, const Situation::Kept& kept);

}  // namespace tickmarch::server
