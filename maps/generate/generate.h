// Generates fair maps from a seed. One wedge of terrain is made from value noise, then mirrored and
// rotated for each player. It uses integers only, so a seed gives the same map on every machine.
#pragma once

#include <cstdint>

#include "tickmarch/maps/map.h"
#include "tickmarch/maps/result.h"

namespace tickmarch::maps {

inline constexpr int kMinGeneratedSide = 48;
inline constexpr int kMinGeneratedPlayers = 2;
inline constexpr int kMaxGeneratedPlayers = 8;

struct MapRecipe {
  int size = 256;  // the map is square
  int players = 2;
  std::uint64_t seed = 1;
};

// Each start lies in a plain a fifth of the map across, ringed by cliffs with chokes in them. All
// land is connected. With 2, 4 or 8 players the wedges match cell for cell; with other numbers
// they match as nearly as a square grid allows.
Result<Map> generate_map(const MapRecipe& recipe);

}  // namespace tickmarch::maps
