// A bot that runs beside the simulation, and sees through its team's view.
#pragma once

#include "tickmarch/server/game/view/team_view.h"
#include "tickmarch/server/modes/bots/bot.h"

namespace tickmarch::server {

class LocalBot {
 public:
  static Result<LocalBot> create(const net::MatchInfo& match, sim::PlayerId player,
                                 std::uint64_t seed, BotLevel level = BotLevel::Hard);

  // Call once a tick, with the updated view of its team. The orders are in the simulation's ids,
  // and are yet to be checked.
  std::vector<sim::Order> play(const Simulation& simulation, const TeamView& view);

 private:
  LocalBot(std::unique_ptr<Bot> bot, sim::PlayerId player)
      : bot_(std::move(bot)), player_(player) {}

  std::unique_ptr<Bot> bot_;
  sim::PlayerId player_;
  std::optional<sim::Tick> next_think_;
  Observation seen_;
};

}  // namespace tickmarch::server
