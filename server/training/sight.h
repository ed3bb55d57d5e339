// What an agent may know of a match at one tick.
#pragma once

#include <array>

#include "tickmarch/server/game/view/team_view.h"
#include "tickmarch/server/training/actions.h"

namespace tickmarch::training {

// Valid until the match steps. Units must be read from the view; the simulation is here for the
// rules, the player's own fields and the verdicts on orders.
struct Sight {
  Sight(const server::Simulation& whole, const server::TeamView& team_view, sim::PlayerId seat)
      : simulation(whole), view(team_view), frame(team_view.frame()), player(seat) {
    const game::Game& game = simulation.game();
    const game::Teams enemies = game.enemies_of(player);
    const std::size_t owners = game.player_count() + game.info().sides.size();
    for (std::size_t owner = 1; owner <= owners; ++owner) {
      const bool is_enemy = (enemies >> game.team_of(static_cast<sim::PlayerId>(owner)) & 1) != 0;
      relations[owner] = is_enemy ? Relation::Enemy : Relation::Friend;
    }
  }

  game::UnitId id(std::uint32_t slot) const { return server::id_of(slot, frame.generation[slot]); }
  Vec2 at(std::uint32_t slot) const { return {frame.x[slot], frame.y[slot]}; }
  Relation relation(std::uint32_t slot) const { return relations[frame.player[slot]]; }
  bool is_stowed(std::uint32_t slot) const {
    return (frame.status[server::kFlagsStatus][slot] & server::kStowedFlag) != 0;
  }

  const server::Simulation& simulation;
  const server::TeamView& view;
  const server::UnitFrame& frame;
  sim::PlayerId player;
  std::array<Relation, 256> relations{};  // by owner
};

}  // namespace tickmarch::training
