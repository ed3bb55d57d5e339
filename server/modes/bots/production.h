// Which fighters a bot trains: mostly those that counter what it has seen.
#pragma once

#include <map>

#include "tickmarch/server/modes/bots/blackboard.h"

namespace tickmarch::server::bots {

class Production {
 public:
  void train(Blackboard& now);

 private:
  std::optional<std::uint8_t> pick_type(Blackboard& now, const Entity& building) const;

  std::vector<int> enemy_mix_;  // by type: the most gold's value seen at once, slowly forgotten
  std::map<game::UnitId, std::uint8_t> next_type_;  // by building
};

}  // namespace tickmarch::server::bots
