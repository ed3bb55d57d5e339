// Bots for a headless match, with no network and no clock, and the team views that they see
// through.
#pragma once

#include <map>

#include "tickmarch/server/modes/bots/local_bot.h"

namespace tickmarch::server {

class BotSeats {
 public:
  // Bots for players 1 to `count`, seeded from the match.
  static Result<BotSeats> create(const Simulation& simulation, int count,
                                 BotLevel level = BotLevel::Hard);

  // Call once before each step. The orders have not been validated.
  std::vector<sim::Order> play(const Simulation& simulation);

 private:
  std::map<sim::TeamId, TeamView> views_;
  std::vector<LocalBot> bots_;
};

}  // namespace tickmarch::server
