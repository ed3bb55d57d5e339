// The values that surround play: seats, readiness, pauses, chat and debug inspection.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "tickmarch/net/types.h"

namespace tickmarch::net {

inline constexpr std::size_t kMaxChatBytes = 256;
inline constexpr std::size_t kMaxRoutePoints = 1024;
inline constexpr std::size_t kMaxTrafficTiles = 2048;
inline constexpr std::size_t kMaxChoices = 16;
inline constexpr std::size_t kMaxOptions = 64;  // of a choice

// The wire and the C ABI carry the values of all these enums.
enum class Phase : std::uint8_t { Lobby, Countdown, Starting, Playing, Paused, Over };
enum class Occupant : std::uint8_t { Nobody, Client, Bot };

// "lobby", "countdown", "starting", "playing", "paused" or "over".
std::string_view name_of(Phase phase);

// Something that each player picks before the match, such as a faction.
struct Choice {
  std::string name;
  std::vector<std::string> options;

  friend bool operator==(const Choice&, const Choice&) = default;
};

struct LobbySeat {
  Occupant occupant = Occupant::Nobody;
  std::string name;
  std::uint8_t team = 0;
  bool ready = false;
  bool connected = false;    // false for a client that has dropped; a bot may stand in for it
  bool bot_playing = false;  // as the occupant, or standing in for a client
  std::uint8_t pauses_left = 0;
  bool out = false;                   // the player has lost or surrendered
  std::vector<std::uint8_t> picks{};  // for each of Lobby::choices, an index into its options

  friend bool operator==(const LobbySeat&, const LobbySeat&) = default;
};

// The state of a match's seats and phase. The server sends all of it whenever any part changes.
struct Lobby {
  std::string match;  // what others give as ClientOptions::match to join this one
  std::string mode, map_name;
  Phase phase = Phase::Lobby;
  std::vector<LobbySeat> seats;  // player 1's first
  std::uint32_t spectators = 0;
  // What was left of the countdown, the pause or the wait for `awaited` when this was sent; 0 for a
  // pause with no limit.
  std::uint32_t remaining_ms = 0;
  // The player who paused, or who dropped and is waited for; 0 for the server's operator.
  PlayerId paused_by = 0;
  bool may_resume = false;              // this client may end the pause
  std::uint32_t spectator_delay_s = 0;  // in match time, not real time
  bool debug = false;                   // the server answers Inspect
  std::vector<std::string> awaited{};   // the players of the last match whom the lobby waits for
  std::string replay{};  // once the match is over: the id of its replay on the server's web port
  std::vector<Choice> choices{};
  bool co_op = false;  // all seats are one team, and stay so

  friend bool operator==(const Lobby&, const Lobby&) = default;
};

// Each comment names the fields of Request that the kind reads. A peer may send unlisted values.
enum class RequestKind : std::uint8_t {
  Ready,  // this and the next five are allowed only before play
  Unready,
  SetTeam,    // team, for `seat`: a bot's, or with 0 the client's own
  TakeSeat,   // seat, which is empty
  AddBot,     // seat, or 0 for the first empty one; team, or 0 for the seat's
  RemoveBot,  // seat
  Pause,
  Resume,
  ChatToAll,   // text
  ChatToTeam,  // text
  Inspect,     // unit, or kNoUnit for the server's load alone; traffic, and team
  Choose,      // text, such as "faction=orcs", for `seat` as in SetTeam; only before play
};

struct Request {
  RequestKind kind = RequestKind::Ready;
  PlayerId seat = 0;
  std::uint8_t team = 0;
  std::string text;
  UnitId unit = kNoUnit;
  // Where an inspection is to list traffic. A spectator gets that of `team`, or with 0 of all.
  Area traffic{};

  friend bool operator==(const Request&, const Request&) = default;
};

// A spectator's chat reaches only spectators. Announcements come from the server.
enum class Channel : std::uint8_t { All, Team, Spectators, Announcement };

// "all", "team", "spectators" or "server".
std::string_view name_of(Channel channel);

struct Chat {
  Channel channel = Channel::All;
  PlayerId player = 0;
  std::string name, text;

  friend bool operator==(const Chat&, const Chat&) = default;
};

// What a team's armies expect to meet in a square of cells: standing friends, or one army's
// passage.
struct TrafficTile {
  std::uint16_t x = 0, y = 0;  // its top left cell
  std::uint8_t side = 0;
  std::uint8_t fill = 0;                     // how much of it units cover, in 256ths
  std::int8_t forward_x = 0, forward_y = 0;  // the army's direction; both 0 for standing units
  Tick first_tick = 0;                       // at which the army is expected there

  friend bool operator==(const TrafficTile&, const TrafficTile&) = default;
};

// The answer to an Inspect request: the server's load, and one unit's route.
struct Inspection {
  Tick tick = 0;
  std::uint32_t queue_depth = 0, oldest_wait_ticks = 0;  // of the path request queue
  std::uint32_t tick_us = 0;                             // how long the last tick took

  UnitId unit = kNoUnit;  // if none, the next four fields are empty
  std::string path_state, move_state;
  std::vector<Point> corners;  // up to two
  std::vector<Point> route;

  std::vector<TrafficTile> traffic{};  // a square may be listed several times

  friend bool operator==(const Inspection&, const Inspection&) = default;
};

}  // namespace tickmarch::net
