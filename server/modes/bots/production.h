// A skirmish bot's production manager. It trains fighters, picking each type at random with weights
// that favour those that counter the enemies it has seen.
#pragma once

#include <map>

#include "tickmarch/server/modes/bots/blackboard.h"

namespace tickmarch::server::bots {

class Production {
 public:
  static void research(Blackboard& now);
  void train(Blackboard& now);

  static void fields(auto& self, auto& archive) {
    remember(archive, self.enemy_mix_, self.next_type_);
  }
  // Whether what was loaded can be of this match.
  bool fits(const Blackboard& now) const;

 private:
  std::optional<std::uint8_t> pick_type(Blackboard& now, const Entity& building) const;

  std::vector<int> enemy_mix_;  // by type: the peak value seen, in gold; it decays
  std::map<game::UnitId, std::uint8_t> next_type_;  // by building
};

}  // namespace tickmarch::server::bots
