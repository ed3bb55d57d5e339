// A bot's fighters: who scouts, who defends and who attacks.
#pragma once

#include <map>

#include "tickmarch/server/modes/bots/atlas.h"

namespace tickmarch::server::bots {

class Army {
 public:
  void command(Situation& now, Atlas& atlas);

 private:
  struct Duty {
    bool in_wave = false;
    Vec2 goal;
    int ordered_s = -1000;
  };

  void scout(Situation& now, Atlas& atlas);

  void attack(Situation& now, Atlas& atlas, const Pieces& wave);
  // Leaves alone those who are fighting, or on their way there.
  void send(Situation& now, std::span<const Piece> pieces, Vec2 goal, Coord near_enough);

  std::map<game::UnitId, Duty> duties_;
  game::UnitId scout_ = game::kNoUnit;
  int next_scout_s_ = 0;
  std::optional<Vec2> muster_;
  int wave_worth_ = 0;  // what it gathers before it attacks
  int grew_s_ = 0, last_reserve_worth_ = 0;
};

}  // namespace tickmarch::server::bots
