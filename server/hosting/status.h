// A copy of what a server knows of itself, for other threads.
#pragma once

#include <array>
#include <string>
#include <vector>

#include "tickmarch/net/host.h"

namespace tickmarch::server {

// The upper bounds of the histogram of tick times.
inline constexpr std::array kTickBucketsMs = {0.25, 0.5, 1.0, 2.5, 5.0, 10.0, 25.0, 50.0, 100.0};

// Since the server started.
struct Totals {
  std::uint64_t matches_started = 0, matches_ended = 0;
  std::uint64_t ticks = 0, late_ticks = 0, ticks_given_up = 0;
  std::uint64_t orders_accepted = 0, orders_rejected = 0;
  std::uint64_t joins = 0, joins_refused = 0;
  std::uint64_t replay_faults = 0;
  std::array<std::uint64_t, kTickBucketsMs.size() + 1> ticks_by_bucket{};
};

struct ClientStatus {
  net::Seat seat;
  std::string name;
  bool connected = false;
  net::LinkStats link;
};

struct ServerStatus {
  enum class Phase { Waiting, Playing, Stopping };

  net::Time taken;
  Phase phase = Phase::Waiting;
  std::string map;
  std::string replay;  // the file of this match, or of the last one
  std::string replay_trouble;
  net::Tick tick = 0;
  int seats = 0;
  std::size_t units = 0;
  std::vector<ClientStatus> clients;

  struct Spread {
    double mean = 0, p50 = 0, p99 = 0, max = 0;
  };
  Spread tick_ms;  // simulating, recording and sending
  Spread late_ms;  // from when a tick was due to its start
  std::uint32_t path_queue_depth = 0;
  std::size_t path_wait_p99_ticks = 0, path_wait_max_ticks = 0;
  Totals totals;
  net::HostCounters network;
};

}  // namespace tickmarch::server
