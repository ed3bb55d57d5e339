// A bot that runs beside the simulation, and sees through its team's view.
#pragma once

#include "tickmarch/server/game/view/team_view.h"
#include "tickmarch/server/modes/bots/bot.h"

namespace tickmarch::server {

class LocalBot {
 public:
  LocalBot(const BotFactory& factory, sim::PlayerId player, std::uint64_t seed, BotLevel level)
      : bot_(factory.make(player, seed, {level})), player_(player), level_(level) {}
  LocalBot(const LocalBot& other);
  LocalBot& operator=(const LocalBot& other) { return *this = LocalBot(other); }
  LocalBot(LocalBot&&) = default;
  LocalBot& operator=(LocalBot&&) = default;

  sim::PlayerId player() const { return player_; }
  BotLevel level() const { return level_; }
  // As in Bot.
  bool is_thinking() const { return bot_->is_thinking(); }
  void save(sim::Writer& writer) const;
  bool load(sim::Reader& reader);

  // Call once a tick, with the updated view of its team. The orders are in the simulation's ids,
  // and are yet to be checked.
  std::vector<sim::Order> play(const Simulation& simulation, const TeamView& view);

 private:
  std::unique_ptr<Bot> bot_;
  sim::PlayerId player_;
  BotLevel level_;
  std::optional<sim::Tick> next_think_;
  Observation seen_;
};

}  // namespace tickmarch::server
