// What clients and servers tell each other. Distances are in 1/1024 of a cell.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace tickmarch::net {

using Tick = std::uint32_t;
using PlayerId = std::uint8_t;  // from 1; a spectator has 0
// A slot in the low 20 bits; above them a generation, which tells the slot's tenants apart.
using UnitId = std::uint32_t;

inline constexpr std::int32_t kCellSize = 1024;
inline constexpr int kSlotBits = 20;
inline constexpr std::uint32_t kMaxUnits = 1 << 18;  // in a match, and in an order
inline constexpr int kMaxMapSide = 4096;
inline constexpr std::size_t kMaxFields = 32;
inline constexpr std::size_t kMaxNameBytes = 64;
inline constexpr std::size_t kMaxReasonBytes = 512;
inline constexpr std::size_t kMaxOrderDataBytes = 4096;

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

// Any value can arrive. Those from 1024 are left to game modes.
enum class OrderKind : std::uint16_t { Move, Stop, Hold, Patrol, Follow, Formation };

struct Order {
  OrderKind kind = OrderKind::Move;
  bool queued = false;
  std::vector<UnitId> units;
  Point to;
  UnitId target = 0;
  std::int32_t facing_x = 0, facing_y = 0;
  std::vector<std::uint8_t> data;  // for a game mode's own kinds

  friend bool operator==(const Order&, const Order&) = default;
};

// Any value can arrive. Those from 1024 are left to game modes.
enum class NoticeKind : std::uint16_t { Arrived, GaveUp };

struct UnitType {
  std::string name;
  std::int32_t radius = 0;
  std::int32_t speed = 0;  // a second

  friend bool operator==(const UnitType&, const UnitType&) = default;
};

struct MatchInfo {
  std::string map_name;
  std::int32_t width = 0, height = 0;
  std::int32_t ticks_per_second = 20;
  std::vector<UnitType> unit_types;
  std::vector<std::string> field_names;  // of the game's own whole numbers for each unit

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
