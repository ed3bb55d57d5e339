// A bot that plays through a client, over the network.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "tickmarch/net/client.h"
#include "tickmarch/server/modes/bots/bot.h"

namespace tickmarch::tools {

class RemoteBot {
 public:
  explicit RemoteBot(std::uint64_t seed, server::BotStyle style = {})
      : seed_(seed), style_(style) {}

  // Give it each of the client's events. It readies up in a lobby, and starts afresh in each match.
  void hear(const net::Event& event);
  // After each poll. Returns how many units it gave orders to.
  Result<std::size_t> play(net::Client& client);

 private:
  std::uint64_t seed_;
  server::BotStyle style_;
  bool in_play_ = false, lobby_changed_ = false;
  std::unique_ptr<server::Bot> bot_;
  net::Tick next_think_ = 0;
  std::vector<net::Unit> units_;
  server::Observation seen_;
};

}  // namespace tickmarch::tools
