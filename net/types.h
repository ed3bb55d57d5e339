// The values that clients and servers exchange. Distances are in 1/1024 of a cell.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace tickmarch::net {

using Tick = std::uint32_t;
using PlayerId = std::uint8_t;  // from 1; a spectator has 0
// The unit's slot in the low 20 bits, and above them a generation, which changes when the slot is
// reused.
using UnitId = std::uint32_t;

inline constexpr std::int32_t kCellSize = 1024;
inline constexpr int kSlotBits = 20;
inline constexpr std::uint32_t kMaxUnits = 1 << 18;  // in a match, and in an order
inline constexpr int kMaxMapSide = 4096;
inline constexpr std::size_t kMaxFields = 32;  // of a unit, and again of a player
inline constexpr std::size_t kMaxPlayers = 16;
inline constexpr std::size_t kMaxOwnKinds = 256;  // of a mode's orders, notices or effects
inline constexpr std::size_t kMaxRulesBytes = 1 << 20;
inline constexpr int kMaxSpeed = 100;
inline constexpr std::size_t kMaxNameBytes = 64;
inline constexpr std::size_t kMaxReasonBytes = 512;
inline constexpr std::size_t kMaxOrderDataBytes = 4096;

inline constexpr PlayerId kNeutral = 255;  // owns what belongs to nobody, such as mines
inline constexpr UnitId kNoUnit = UINT32_MAX;
// The kind of MatchInfo::order_names[0], of notice_names[0] and of effect_names[0].
inline constexpr std::uint16_t kFirstOwnKind = 1024;
// The effect that tells a team of an area that it sees for a time. Its first value is the radius.
inline constexpr std::uint16_t kRevealEffect = 0;

constexpr std::uint32_t slot_of(UnitId unit) { return unit & ((1U << kSlotBits) - 1); }

struct Point {
  std::int32_t x = 0, y = 0, height = 0;

  friend bool operator==(Point, Point) = default;
};

// In cells.
struct Area {
  std::int32_t x = 0, y = 0, width = 0, height = 0;

  friend bool operator==(Area, Area) = default;
};

// A peer may send unlisted values. Those from kFirstOwnKind are a game mode's own.
enum class OrderKind : std::uint16_t { Move, Stop, Hold, Patrol, Follow, Formation, Surrender };

struct Order {
  OrderKind kind = OrderKind::Move;
  bool queued = false;
  std::vector<UnitId> units;  // none for Surrender, and for some of a mode's own kinds
  Point to;
  UnitId target = 0;
  std::int32_t facing_x = 0, facing_y = 0;
  std::vector<std::uint8_t> data;  // for a game mode's own kinds

  friend bool operator==(const Order&, const Order&) = default;
};

// A peer may send unlisted values. Those from kFirstOwnKind are a game mode's own.
enum class NoticeKind : std::uint16_t { Arrived, GaveUp, Removed };

struct UnitType {
  std::string name;
  std::int32_t radius = 0;
  std::int32_t speed = 0;  // distance a second
  std::int32_t sight = 0;
  std::int32_t size = 0;  // a structure's side in cells; 0 for other units
  bool flies = false;
  std::int32_t size_y = 0;  // above 0, the structure is `size` cells along x, and so many along y
  bool gate = false;        // the structure can be open to some teams

  friend bool operator==(const UnitType&, const UnitType&) = default;
};

// A player as the match began. The lobby says who is in each seat since.
struct Player {
  std::string name;
  std::uint8_t team = 0;
  bool bot = false;
  bool seatless = false;  // a side of the mode, such as creeps; it also counts as a bot

  friend bool operator==(const Player&, const Player&) = default;
};

// What others are to a player, which may change during play. Bit n stands for team or player n.
struct PlayerStatus {
  std::uint32_t allies = 0;      // the teams that are allied with its own
  std::uint32_t sight_from = 0;  // the teams that share their sight with its own
  std::uint32_t controls = 0;    // the other players whose units it may order

  friend bool operator==(PlayerStatus, PlayerStatus) = default;
};

// A one-way connection between two places of the map, such as a teleporter.
struct Link {
  Point from, to;
  std::int32_t cost = 0;  // a cell's walk on plain ground costs 10

  friend bool operator==(Link, Link) = default;
};

// What stays the same for a whole match. A client gets it before the terrain and the units.
struct MatchInfo {
  std::string map_name;
  std::int32_t width = 0, height = 0;
  std::int32_t ticks_per_second = 20;
  std::vector<UnitType> unit_types;
  std::vector<std::string> field_names;  // of the integers that the mode keeps for each unit
  std::uint32_t unit_id_fields = 0;      // bit n: field n holds a UnitId, or kNoUnit

  std::string mode;
  bool fog = false;   // players get only what their team sees, under unit ids that differ by team
  std::string rules;  // as JSON; may be empty
  std::vector<std::string> order_names, notice_names;  // the mode's own, from kFirstOwnKind
  std::vector<std::string> player_field_names;
  std::vector<Player> players;              // player 1 first; the seatless come last
  std::vector<Point> starts;                // the middle of each start's cell, player 1's first
  std::int32_t speed = 1;                   // seconds of the match that pass in a real one
  bool navmesh = false;                     // paths are found on a navmesh, not on the grid
  std::vector<Link> links{};                // up to 1,024; a server of release 0.1 sends none
  std::vector<std::string> effect_names{};  // the mode's own, from kFirstOwnKind

  friend bool operator==(const MatchInfo&, const MatchInfo&) = default;
};

struct Seat {
  PlayerId player = 0;
  std::uint8_t team = 0;

  friend bool operator==(Seat, Seat) = default;
};

// Why a client was refused, or left. The wire and the C ABI carry these values.
enum class Cause : std::uint8_t {
  Other = 0,
  Quit = 1,
  TimedOut = 2,
  MatchEnded = 3,
  ServerClosed = 4,
  Kicked = 5,
  Full = 6,
  WrongPassword = 7,
  Banned = 8,
  WrongVersion = 9,
  TokenExpired = 10,
  TokenInvalid = 11,
  TokenRequired = 12,
  TooManyTries = 13,
  WrongServerKey = 14,
  SeatLost = 15,
  Replaced = 16,
  ProtocolError = 17,
};

// A few plain words: "match ended", "wrong password".
std::string_view describe(Cause cause);

struct LinkStats {
  double round_trip_ms = 0;
  double loss = 0;  // the share of recent datagrams that went unacknowledged
  std::uint64_t bytes_sent = 0, bytes_received = 0;  // of payloads
};

}  // namespace tickmarch::net
