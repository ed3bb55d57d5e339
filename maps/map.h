#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "tickmarch/maps/geometry.h"
#include "tickmarch/maps/terrain.h"

namespace tickmarch::maps {

inline constexpr int kMaxLinks = 1024;
inline constexpr int kMaxLinkCost = 100'000;

// A one-way hop, such as a teleporter or a drop. A two-way one is two of these.
struct Link {
  Place from, to;
  std::int32_t cost = 10;  // a straight step on plain ground costs 10

  friend bool operator==(const Link&, const Link&) = default;
};

struct Triangle {
  std::array<std::uint32_t, 3> corners{};  // indices into Level::vertices
  Ground ground = kPlain;

  friend bool operator==(const Triangle&, const Triangle&) = default;
};

// 3D geometry. Only baking needs it.
struct Level {
  std::vector<Place> vertices;
  std::vector<Triangle> triangles;

  bool empty() const { return triangles.empty(); }
  friend bool operator==(const Level&, const Level&) = default;
};

struct Map {
  Terrain terrain;
  std::vector<Cell> starts;     // one a player, if the map has any
  std::vector<Cell> resources;  // where a game mode puts its mines, if the map says
  std::vector<Link> links;
  // The quantised navmeshes, in the form that maps/navmesh writes; empty until they are baked.
  std::vector<std::uint8_t> navmesh;
  Level level;  // empty on a grid map, and once baked

  friend bool operator==(const Map&, const Map&) = default;
};

}  // namespace tickmarch::maps
