// The two ways to seat a bot: beside the simulation, or behind a client.
#pragma once

#include "tickmarch/net/client.h"
#include "tickmarch/server/game/view/team_view.h"
#include "tickmarch/server/modes/bots/bot.h"

namespace tickmarch::server {

class LocalBot {
 public:
  static Result<LocalBot> create(const net::MatchInfo& match, net::PlayerId player,
                                 std::uint64_t seed, BotLevel level = BotLevel::Hard);

  // Once a tick, with the updated view of its team. The orders are in the simulation's ids, and
  // are yet to be checked.
  std::vector<sim::Order> play(const Simulation& simulation, const TeamView& view);

 private:
  LocalBot(std::unique_ptr<Bot> bot, net::PlayerId player)
      : bot_(std::move(bot)), player_(player) {}

  std::unique_ptr<Bot> bot_;
  net::PlayerId player_;
  net::Tick next_thought_ = 0;
  Observation seen_;
};

class RemoteBot {
 public:
  explicit RemoteBot(std::uint64_t seed, BotStyle style = {}) : seed_(seed), style_(style) {}

  // Give it each of the client's events. It readies up in a lobby, and starts afresh in each match.
  void hear(const net::Event& event);
  // After each poll. Returns how many units it gave orders to.
  Result<std::size_t> play(net::Client& client);

 private:
  std::uint64_t seed_;
  BotStyle style_;
  bool in_play_ = false, lobby_changed_ = false;
  std::unique_ptr<Bot> bot_;
  net::Tick next_thought_ = 0;
  std::vector<net::Unit> units_;
  Observation seen_;
};

}  // namespace tickmarch::server
