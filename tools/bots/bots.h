// Bots behind clients, over real sockets. They know only what any client does.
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
  net::ClientOptions client;  // each name gets a number
  std::uint64_t seed = 1;
  int squad_size = 250;  // units in an order
  double seconds_between_orders = 10;
  server::BotLevel level = server::BotLevel::Hard;
};

struct BotReport {
  net::Seat seat;
  bool joined = false;
  std::uint64_t accepted = 0, rejected = 0, units_ordered = 0, arrivals = 0;
  net::Tick tick = 0;  // the last that it saw
  net::LinkStats link;
  net::Cause cause = net::Cause::Quit;
  std::string leave_reason;  // why it left, in words
};

// Until all have left, or `go_on`, which gets the newest tick, returns false.
Result<std::vector<BotReport>> play_bots(const std::string& address, const BotSettings& settings,
                                         const std::function<bool(net::Tick)>& keep_running);

// An error if one never joined, or was cut off.
Result<void> check_bots(const std::vector<BotReport>& reports);

}  // namespace tickmarch::tools
