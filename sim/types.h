// The values that the simulation and a game mode have in common. Lengths are in 1/1024 of a cell.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "tickmarch/maps/terrain.h"

namespace tickmarch::sim {

inline constexpr int kMaxPlayers = 16;
inline constexpr int kMaxUnitTypes = 255;
inline constexpr int kMaxQueuedOrders = 64;  // a unit

using Tick = std::uint32_t;
using UnitId = std::uint32_t;
using PlayerId = std::uint8_t;  // from 1
using TeamId = std::uint8_t;    // from 1 to kMaxPlayers
// Owns the structures that belong to nobody, such as mines.
inline constexpr PlayerId kNeutral = 255;

struct MovementClass {
  std::string name;
  maps::Costs costs{};
  bool flies = false;  // collides only with others that fly

  friend bool operator==(const MovementClass&, const MovementClass&) = default;
};

struct UnitType {
  std::string name;
  Coord radius = kCell * 2 / 5;
  Coord speed = 4 * kCell;          // a second
  Coord acceleration = 0;           // a second, each second; 0 changes speed at once
  std::int32_t turn_rate = 0;       // degrees a second; 0 turns at once
  std::int32_t mass = 0;            // 0 takes it from the radius: 100 at a radius of 1 cell
  std::uint8_t movement_class = 0;  // an index into the movement classes
  Coord sight = 9 * kCell;
  // Above 0, it is a structure: it never moves, and blocks a square of so many cells a side.
  std::int32_t size = 0;
  // Above 0, the structure is a rectangle: `size` cells along x, and so many along y.
  std::int32_t size_y = 0;
  bool gate = false;  // the structure can be opened to some teams

  friend bool operator==(const UnitType&, const UnitType&) = default;
};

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

}  // namespace tickmarch::sim
