// What teams and players are to each other: who is allied, and who may order whose units. Shared
// sight is the Fog's.
#pragma once

#include <array>
#include <cstdint>

#include "tickmarch/server/mode.h"

namespace tickmarch::server {

class Diplomacy {
 public:
  // Without the team itself.
  game::Teams allies_of(sim::TeamId team) const { return allies_[team]; }
  void set_allied(sim::TeamId team, sim::TeamId other, bool allied) {
    if (team == other) return;
    assign(allies_[team], other, allied);
    assign(allies_[other], team, allied);
  }

  // Bit n for each other player n whose units this one may order.
  std::uint32_t controlled_by(sim::PlayerId player) const { return controls_[player]; }
  void share_control(sim::PlayerId owner, sim::PlayerId with, bool shared) {
    if (owner != with) assign(controls_[with], owner, shared);
  }
  // Takes any numbers.
  bool may_order(sim::PlayerId player, sim::PlayerId owner) const {
    return player == owner || (player <= sim::kMaxPlayers && owner <= sim::kMaxPlayers &&
                               (controls_[player] >> owner & 1) != 0);
  }

 private:
  static void assign(std::uint32_t& set, int bit, bool member) {
    set = member ? set | 1U << bit : set & ~(1U << bit);
  }

  std::array<game::Teams, sim::kMaxPlayers + 1> allies_{};      // by team
  std::array<std::uint32_t, sim::kMaxPlayers + 1> controls_{};  // by player
};

}  // namespace tickmarch::server
