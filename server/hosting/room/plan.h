// What a server hosts, and the options that govern each match.
//
// To add an option for lobbies, pauses or spectators:
//   1. Add a field to MatchPolicy.
//   2. Declare its flag and read it, both in tools/serve/policy_settings.cpp.
//   3. Act on it in LobbyController, PauseController or Room, which all see the policy.
// To let an Agones allocation set it, also list the flag in tools/operate/fleet.cpp.
#pragma once

#include <chrono>
#include <string>
#include <vector>

#include "tickmarch/server/hosting/source/match_source.h"

namespace tickmarch::server {

// What becomes of a lobby's empty seats once its players are ready.
enum class EmptySeats : std::uint8_t { Bots, Closed, Wait };
// While a player has dropped: its army idles, the match pauses, or a bot stands in.
enum class DropPolicy : std::uint8_t { Idle, Wait, Bot };

inline constexpr int kPreparationTimeouts = 30;

// The seats of a new room.
struct SeatLayout {
  int players = 0;  // with none, everyone is a spectator
  int spectators = 64;
  int teams = 0;  // neighbouring seats share one of so many teams; 0 gives each seat its own
  int bots = 0;   // take the last seats from the start
};

// The rules of a match that are the server's and not the game mode's.
struct MatchPolicy {
  EmptySeats empty_seats = EmptySeats::Closed;
  DropPolicy on_drop = DropPolicy::Idle;
  std::chrono::seconds countdown{5};
  // This long after its first player joins, a lobby stops waiting for anyone. 0 is no limit.
  std::chrono::seconds lobby_time{0};
  // For this long after a match, a lobby with one of its players waits for the others.
  std::chrono::seconds rematch_time{0};
  int pauses = 3;                           // for each player
  std::chrono::seconds pause_time{60};      // the longest that a player's pause lasts
  bool limits_pauses = true;                // if not, a player's pause is free and has no end
  std::chrono::seconds result_time{0};      // how long clients stay connected after the end
  std::chrono::seconds spectator_delay{0};  // in game time
  // Under fog, admit only spectators with a token or on loopback, since a player could otherwise
  // watch through a second connection.
  bool guards_fog = false;
  // A tick that takes longer ends its match. Preparing may take kPreparationTimeouts times as long.
  // 0 is no limit.
  std::chrono::seconds tick_timeout{10};
  int speed = 1;       // game seconds for each real second
  bool debug = false;  // answer Inspect requests
};

struct MatchPlan {
  std::vector<RotationEntry> rotation;  // new rooms take these in turn
  SeatLayout seating;
  std::string mode = "sandbox";
  bool lobby = false;       // otherwise a match begins when its first player joins
  bool suits_bots = false;  // see ModeInfo
  MatchPolicy policy;
};

}  // namespace tickmarch::server
