// Checks the invariants of a skirmish on every tick: gold and supply add up, health is in range,
// the dead neither act nor are shot at, and no unit stays in a wall. Tests and `bench balance` use
// it.
#pragma once

#include "tickmarch/server/game/simulation.h"

namespace tickmarch::server {

class Audit {
 public:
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

struct Trial {
  game::Outcome outcome;
  sim::Tick ticks = 0;
  int accepted = 0, rejected = 0;  // orders
  std::string broken;              // the first invariant that failed, which ends the trial
};

// Bots play every seat of a skirmish, under audit.
Result<Trial> play_trial(std::shared_ptr<const Scenario> scenario);

}  // namespace tickmarch::server
