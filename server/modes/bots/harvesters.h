// Keeps some of a skirmish bot's workers on each crop, such as trees, while it is short of what
// that gives.
#pragma once

#include <map>

#include "tickmarch/server/modes/bots/territory.h"

namespace tickmarch::server::bots {

class Harvesters {
 public:
  // Adds the resources that it has found to now.gathered.
  void assign(Blackboard& now, const Territory& territory);

  bool employs(game::UnitId worker) const { return crop_of_.contains(worker); }
  // Whether it has just been let go, and so needs other work.
  bool has_released(game::UnitId worker) const { return released_ == worker; }
  int workers_wanted() const { return wanted_; }

  // The other members last for one thought.
  static void fields(auto& self, auto& archive) { remember(archive, self.crop_of_); }

 private:
  std::map<game::UnitId, std::uint32_t> crop_of_;  // by worker
  game::UnitId released_ = game::kNoUnit;
  int wanted_ = 0;
};

}  // namespace tickmarch::server::bots
