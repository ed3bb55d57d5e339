// The status query: what a server tells anyone who asks, without joining. The answer is neither
// encrypted nor authenticated.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "tickmarch/net/datagram.h"
#include "tickmarch/net/lobby.h"

namespace tickmarch::net {

inline constexpr std::size_t kMaxSummarisedMatches = 1024;

struct MatchSummary {
  std::string name, mode, map_name;
  Phase phase = Phase::Lobby;
  std::uint8_t seats = 0, players = 0, bots = 0;  // `players` leaves the bots out
  std::uint16_t spectators = 0;
  Tick tick = 0;

  friend bool operator==(const MatchSummary&, const MatchSummary&) = default;
};

struct ServerSummary {
  std::string version;  // of the server's program
  bool needs_password = false, needs_token = false;
  bool draining = false;          // the server starts no more matches
  std::uint16_t max_matches = 0;  // at once
  std::vector<MatchSummary> matches;

  friend bool operator==(const ServerSummary&, const ServerSummary&) = default;
};

// Blocks until the server has answered, or fails after `patience`.
Result<ServerSummary> ask_summary(std::string_view host_and_port,
                                  Duration patience = std::chrono::seconds(3));

}  // namespace tickmarch::net
