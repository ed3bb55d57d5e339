// Runs bots as real UDP clients, all on the calling thread. They know only what any client is sent.
// Their decisions are made in server/modes/bots.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "tickmarch/maps/result.h"
#include "tickmarch/net/client.h"
#include "tickmarch/server/modes/bots/bot.h"

namespace tickmarch::tools {

struct BotSettings {
  int count = 2;
  net::ClientOptions client;  // each bot's number is appended to the name
  std::uint64_t seed = 1;
  server::BotStyle style;
};

// What one bot did, and why it left.
struct BotReport {
  net::Seat seat;
  bool joined = false;
  std::uint64_t accepted = 0, rejected = 0, units_ordered = 0, arrivals = 0;
  net::Tick tick = 0;  // the last that it saw
  net::LinkStats link;
  net::Cause cause = net::Cause::Quit;
  std::string leave_reason;  // the cause in words
};

// Plays until every bot has left or `keep_running`, which is given the newest tick, returns false.
Result<std::vector<BotReport>> play_bots(const std::string& address, const BotSettings& settings,
                                         const std::function<bool(net::Tick)>& keep_running);

// Fails if any bot never joined, or lost its connection.
Result<void> check_bots(const std::vector<BotReport>& reports);

}  // namespace tickmarch::tools
