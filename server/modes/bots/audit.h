// What must always hold in a skirmish.
#pragma once

#include "tickmarch/server/game/simulation.h"

namespace tickmarch::server {

class Audit {
 public:
  static Result<void> check_accepted(const Simulation& simulation,
                                     std::span<const sim::Order> orders);
  // After every step.
  Result<void> check(const Simulation& simulation);

 private:
  struct Record {
    game::UnitId id = game::kNoUnit;  // on the tick before
    std::int32_t shots = 0;
    int buried_ticks = 0;
  };

  Result<void> check_unit(const game::Game& game, game::UnitId unit);

  std::vector<Record> records_;  // by slot
};

}  // namespace tickmarch::server
