// A bot's fighters: who scouts, who defends and who attacks.
#pragma once

#include <map>

#include "tickmarch/server/modes/bots/territory.h"

namespace tickmarch::server::bots {

class Army {
 public:
  void command(Blackboard& now, Territory& territory);

 private:
  struct Assignment {
    bool in_wave = false;
    Vec2 goal;
    int ordered_s = -1000;
  };

  void scout(Blackboard& now, Territory& territory);

  void attack(Blackboard& now, Territory& territory, const Entities& wave);
  // Leaves alone those who are fighting, or on their way there.
  void send(Blackboard& now, std::span<const Entity> entities, Vec2 goal, Coord near_enough);

  std::map<game::UnitId, Assignment> assignments_;
  game::UnitId scout_ = game::kNoUnit;
  int next_scout_s_ = 0;
  std::optional<Vec2> rally_point_;
  int wave_value_ = 0;  // what it gathers before it attacks
  int grew_s_ = 0, last_reserve_value_ = 0;
};

}  // namespace tickmarch::server::bots
