// What a server is to host, and under which rules of policy.
#pragma once

#include <chrono>
#include <string>
#include <vector>

#include "tickmarch/server/hosting/source/match_source.h"

namespace tickmarch::server {

// What becomes of a lobby's empty seats once its players are ready.
enum class EmptySeats : std::uint8_t { Bots, Closed, Wait };
// What becomes of a match while one of its players has dropped.
enum class DropPolicy : std::uint8_t { Idle, Wait, Bot };

struct SeatLayout {
  int players = 0;  // with none, everyone watches
  int spectators = 64;
  int teams = 0;  // the seats are dealt into so many, neighbours together; 0 gives each its own
  int bots = 0;   // have the last seats from the start
};

struct MatchPolicy {
  EmptySeats empty_seats = EmptySeats::Closed;
  DropPolicy on_drop = DropPolicy::Idle;
  std::chrono::seconds countdown{5};
  // From its first player's coming, a lobby waits no longer for anyone; 0 is no limit.
  std::chrono::seconds lobby_time{0};
  int pauses = 3;  // for each player
  std::chrono::seconds pause_time{60};
  std::chrono::seconds result_time{0};      // for which clients stay after the end
  std::chrono::seconds spectator_delay{0};  // of the match's time
  // Under fog, a spectator needs a token or the server's own machine, since it may be a player.
  bool guards_fog = false;
  int speed = 1;
  bool debug = false;  // answers Inspect
};

struct MatchPlan {
  std::vector<RotationEntry> rotation;  // matches take these in turn
  SeatLayout seating;
  std::string mode = "sandbox";
  bool lobby = false;  // otherwise a match begins with its first player
  MatchPolicy policy;
};

}  // namespace tickmarch::server
