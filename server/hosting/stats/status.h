// A server's status as plain values, which other threads can keep: for HTTP, admin and Agones.
#pragma once

#include <array>
#include <string>
#include <vector>

#include "tickmarch/net/host.h"
#include "tickmarch/server/hosting/stats/durations.h"

namespace tickmarch::server {

// The upper bounds of the histogram of tick times.
inline constexpr std::array kTickBucketsMs = {0.25, 0.5, 1.0, 2.5, 5.0, 10.0, 25.0, 50.0, 100.0};

// Counted since the server started.
struct Totals {
  std::uint64_t matches_started = 0, matches_ended = 0;
  std::uint64_t matches_failed = 0;  // ended by a fault, or could not be prepared
  std::uint64_t matches_stuck = 0;   // of those, the ones that never returned to the server
  std::uint64_t ticks = 0, late_ticks = 0, ticks_given_up = 0;
  std::uint64_t ticks_lost_to_load = 0;  // given up, but not for the match's own work
  std::uint64_t orders_accepted = 0, orders_rejected = 0;
  std::uint64_t joins = 0, joins_refused = 0;
  std::uint64_t replay_faults = 0;
  std::array<std::uint64_t, kTickBucketsMs.size() + 1> ticks_by_bucket{};
};

// Of the web port. All but `connections` are counted since the server started.
struct WebStats {
  std::uint64_t connections = 0;
  std::uint64_t requests = 0, refusals = 0;
  std::uint64_t bytes_received = 0, bytes_sent = 0;  // in WebSocket messages
  std::uint64_t packets_dropped = 0;                 // because a queue was full
};

struct ClientStatus {
  net::PeerId id = 0;  // for Server::kick
  net::Seat seat;
  std::string name;
  bool connected = false;
  net::LinkStats link;
  // These two are shown only to a trusted admin.
  net::Address address;
  std::optional<std::uint64_t> client_id;  // from its connect token
};

struct MatchStatus {
  std::string name;  // its number, unless its first client named it
  std::string mode, map;
  net::Phase phase = net::Phase::Lobby;
  std::string replay;  // the file, once it has begun
  net::Tick tick = 0;
  std::size_t units = 0;
  std::vector<net::LobbySeat> seats;
  std::vector<ClientStatus> clients;
  std::uint32_t path_queue_depth = 0;
  std::size_t path_wait_p99_ticks = 0, path_wait_max_ticks = 0;
};

struct ServerStatus {
  // Playing while any match is, paused or not.
  enum class Phase { Waiting, Playing, Stopping };

  net::Time taken;  // zero until the server has started
  Phase phase = Phase::Waiting;
  bool draining = false;
  bool overloaded = false;  // see LoadMonitor
  int max_matches = 1;
  // The oldest first. If the limits allow, one is vacant and waits for a client.
  std::vector<MatchStatus> matches;
  std::string replay;          // the file of the match that began last
  std::string result;          // of the match that ended last, as JSON
  std::string replay_trouble;  // see ReplayMonitor

  TimeStats tick_ms;  // simulating, recording and sending one match's tick
  TimeStats late_ms;  // from when a tick was due to its start
  Totals totals;
  net::HostCounters network;
  WebStats web;
};

inline std::string_view state_of(const ServerStatus& status) {
  constexpr std::array kStates = {"waiting", "playing", "stopping"};
  return kStates[static_cast<std::size_t>(status.phase)];
}

}  // namespace tickmarch::server
