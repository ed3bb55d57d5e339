// Where players start and where their units stand, on any terrain.
#pragma once

#include <cstdint>
#include <vector>

#include "tickmarch/maps/terrain.h"

namespace tickmarch::maps {

inline constexpr std::int32_t kUnreached = -1;

// For each cell, row by row: the straight steps that lead to it.
std::vector<std::int32_t> steps_from(const Terrain& terrain, const Costs& costs, Cell start);

// Open places in the largest stretch of land, each as far from the others on foot as can be.
// Fewer than `players` if the land is that small.
std::vector<Cell> choose_starts(const Terrain& terrain, int players);

// Places for bodies to stand clear of walls and of each other, the nearest on foot to `centre`
// first. Fewer than `count` if there is no room.
std::vector<Vec2> stand_around(const Terrain& terrain, const Costs& costs, Cell centre, int count,
                               Coord radius = kCell * 2 / 5);

}  // namespace tickmarch::maps
