#pragma once

#include <string>

#include "tickmarch/server/hosting/log/log.h"
#include "tickmarch/server/hosting/room/outbox.h"
#include "tickmarch/server/hosting/room/replay_monitor.h"
#include "tickmarch/server/hosting/stats/status.h"

namespace tickmarch::server {

// What the rooms of one server share. Only the server's own thread may use it, so Room::step()
// does not.
struct ServerContext {
  ClientOutbox& clients;
  ViewOutbox& views;
  bool prepares_in_background = true;
  net::Duration grace{};  // how long a seat is kept for an absent player
  net::Time now;          // by the AwakeClock: for countdowns, pauses and other waits for clients
  net::Time steady;       // by the steady clock: for ticks
  Totals totals;
  ReplayMonitor replays;
  std::string last_replay, last_result;
  // One limiter for each kind of line, so that a flood of one kind does not hide another.
  LogLimiter client_log, refusal_log, order_log, match_log;
};

}  // namespace tickmarch::server
