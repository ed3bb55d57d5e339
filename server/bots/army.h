// A bot's fighters: what to train, and where to send them.
#pragma once

#include <map>

#include "tickmarch/server/bots/atlas.h"

namespace tickmarch::server::bots {

class Army {
 public:
  void train(Situation& now);
  void command(Situation& now, Atlas& atlas);

 private:
  struct Duty {
    bool in_wave = false;
    Vec2 goal;
    int ordered_s = -1000;
  };

  std::optional<std::uint8_t> pick_recruit(Situation& now, const Piece& building) const;
  void scout(Situation& now, Atlas& atlas);

  void attack(Situation& now, Atlas& atlas, const Pieces& wave);
  // Leaves alone those who are fighting, or on their way there.
  void send(Situation& now, std::span<const Piece> pieces, Vec2 goal, Coord near_enough);

  std::vector<int> enemy_mix_;  // by type: the most gold's worth seen at once, slowly forgotten
  std::map<net::UnitId, std::uint8_t> next_recruit_;  // by building
  std::map<net::UnitId, Duty> duties_;
  net::UnitId scout_ = net::kNoUnit;
  int next_scout_s_ = 0;
  std::optional<Vec2> muster_;
  int wave_worth_ = 0;  // what it gathers before it attacks
  int grew_s_ = 0, last_reserve_worth_ = 0;
};

}  // namespace tickmarch::server::bots
