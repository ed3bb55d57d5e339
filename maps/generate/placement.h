// Where players start, where their mines lie and where their units stand, on any terrain.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "tickmarch/maps/map.h"
#include "tickmarch/maps/result.h"

namespace tickmarch::maps {

inline constexpr std::int32_t kUnreached = -1;
inline constexpr std::size_t kMaxStarts = 256, kMaxResources = 1024;
// A resource site is a square, named by the cell above and left of its centre.
inline constexpr int kResourceSide = 2;

// For each cell, row by row: the straight steps that lead to it.
std::vector<std::int32_t> bfs_distances(const Terrain& terrain, const Costs& costs, Cell start);

// Places with room for a base in the largest stretch of land, each as far from the others on foot
// as can be, and on a symmetric map each other's images. Fewer than `players` if the land is that
// small.
std::vector<Cell> choose_starts(const Terrain& terrain, int players,
                                const Costs& costs = land_costs());

// Sites with open ground all round: two about 8 cells from each start, and where there is room up
// to four more, equally far for all. They have every symmetry of the terrain and the starts.
std::vector<Cell> choose_resources(const Terrain& terrain, std::span<const Cell> starts,
                                   const Costs& costs = land_costs());

// Gives a map with too few starts new ones, and a map with no resources some.
Result<void> place_starts_and_resources(Map& map, int players, const Costs& costs = land_costs());

// Places for bodies to stand clear of walls and of each other, the nearest on foot to `centre`
// first. Fewer than `count` if there is no room.
std::vector<Vec2> spawn_positions(const Terrain& terrain, const Costs& costs, Cell centre,
                                  int count, Coord radius = kCell * 2 / 5);

}  // namespace tickmarch::maps
