// Which fighters a bot trains: mostly those that counter what it has seen.
#pragma once

#include <map>

#include "tickmarch/server/modes/bots/situation.h"

namespace tickmarch::server::bots {

class Recruiter {
 public:
  void train(Situation& now);

 private:
  std::optional<std::uint8_t> pick_recruit(Situation& now, const Piece& building) const;

  std::vector<int> enemy_mix_;  // by type: the most gold's worth seen at once, slowly forgotten
  std::map<game::UnitId, std::uint8_t> next_recruit_;  // by building
};

}  // namespace tickmarch::server::bots
