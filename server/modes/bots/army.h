// A skirmish bot's army manager. It keeps one scout out, defends the base, gathers new fighters at
// a rally point, and sends them to attack in waves of growing value.
#pragma once

#include "tickmarch/server/modes/bots/territory.h"

namespace tickmarch::server::bots {

class Army {
 public:
  void command(Blackboard& now, Territory& territory);

  static void fields(auto& self, auto& archive) {
    remember(archive, self.assignments_, self.scout_, self.next_scout_s_, self.target_,
             self.keep_target_until_s_, self.rally_point_, self.next_start_, self.wave_value_,
             self.grew_s_, self.last_reserve_value_);
  }

 private:
  struct Assignment {
    game::UnitId unit = game::kNoUnit;
    bool in_wave = false;
    Vec2 goal;
    int ordered_s = -1000;

    static void fields(auto& self, auto& archive) {
      remember(archive, self.unit, self.in_wave, self.goal, self.ordered_s);
    }
  };

  Assignment& assignment_of(game::UnitId unit);
  void scout(Blackboard& now, Territory& territory);

  // The enemy building that is nearest on foot; null if none can be reached.
  const Entity* choose_target(const Blackboard& now, Walks& walks, Vec2 from);
  // The enemy start that is nearest on foot, of those that it has not seen.
  std::optional<Vec2> unseen_start(const Blackboard& now, Territory& territory);
  void attack(Blackboard& now, Territory& territory, Entities wave);
  // Orders an attack-move, but skips units that are fighting or already heading for the goal.
  void send(Blackboard& now, std::span<const Entity> entities, Vec2 goal, Coord near_enough);

  std::vector<Assignment> assignments_;  // by slot
  game::UnitId scout_ = game::kNoUnit;
  int next_scout_s_ = 0;
  game::UnitId target_ = game::kNoUnit;
  int keep_target_until_s_ = 0;
  std::optional<Vec2> rally_point_, next_start_;
  int wave_value_ = 0;  // in gold: the reserve attacks on reaching it
  int grew_s_ = 0;      // when the reserve last grew
  int last_reserve_value_ = 0;
};

}  // namespace tickmarch::server::bots
