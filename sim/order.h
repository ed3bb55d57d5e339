#pragma once

#include <cstdint>
#include <vector>

#include "tickmarch/maps/terrain.h"
#include "tickmarch/sim/setup.h"

namespace tickmarch::sim {

using UnitId = std::uint32_t;
using Tick = std::uint32_t;

constexpr std::uint16_t team_bit(TeamId team) {
  return static_cast<std::uint16_t>((1U << team) >> 1);
}

inline constexpr int kGenerations = 4096;
inline constexpr int kMaxQueuedOrders = 64;  // a unit

// Replays and the wire carry these values. Those from 1024 are left to game modes.
enum class OrderKind : std::uint16_t {
  Move = 0,       // gather at `to`
  Stop = 1,       // stand, and step aside for friends
  Hold = 2,       // stand, and give way to nobody
  Patrol = 3,     // walk to `to` and back, until told otherwise
  Follow = 4,     // keep up with `target`
  Formation = 5,  // march to `to` in ranks, and end up looking along `facing`
  Surrender = 6,  // names no units; for the game mode, not the world
};

struct Order {
  PlayerId player = 1;
  OrderKind kind = OrderKind::Move;
  bool queued = false;  // runs after each unit's earlier orders, instead of replacing them
  std::vector<UnitId> units;
  Place to;
  UnitId target = 0;
  Vec2 facing;                     // any length up to a map's side; zero faces the way of the march
  std::vector<std::uint8_t> data;  // for a game mode's own kinds

  friend bool operator==(const Order&, const Order&) = default;
};

// All that enters the simulation in one tick. Edits apply before orders.
struct TickInput {
  std::vector<Order> orders;
  std::vector<maps::Edit> edits;

  friend bool operator==(const TickInput&, const TickInput&) = default;
};

}  // namespace tickmarch::sim
