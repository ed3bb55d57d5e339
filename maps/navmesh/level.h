// Turns 3D geometry into a Map, whatever file format it came from.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "tickmarch/maps/map.h"
#include "tickmarch/maps/result.h"

namespace tickmarch::maps {

// Where two surfaces coincide, the one whose ground comes later here wins.
inline constexpr std::string_view kRankedGrounds = ".GSHWT@";
constexpr std::size_t rank_of(Ground ground) {
  return std::min(kRankedGrounds.find(static_cast<char>(ground)), kRankedGrounds.size() - 1);
}

// Whether it faces up, at a slope of at most 45 degrees.
bool is_walkable(const Level& level, const Triangle& triangle);

// Triangulates a face, convex or not, by ear clipping. `corners` are indices into level.vertices.
void add_face(Level& level, std::span<const std::uint32_t> corners, Ground ground);

// Moves the level and its links by whole cells until no coordinate is negative, and sets
// map.terrain to the ground of the highest surface at each cell's centre, or to cliff.
Result<void> lay_on_terrain(Map& map);

}  // namespace tickmarch::maps
