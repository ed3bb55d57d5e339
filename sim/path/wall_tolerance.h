// How far a unit's circle may overlap a wall. Movement and pathfinding must agree on this: if
// movement could leave a unit deeper in a wall than line checks accept, no line from there would
// be walkable and the unit would be stuck. So, for every radius,
//
//   movement_tolerance <= line_check_tolerance <= grid_line_check_tolerance.
#pragma once

#include "tickmarch/maps/geometry.h"

namespace tickmarch::sim {

// The overlap that movement on a grid map allows. It lets a unit into a gap of exactly its width.
constexpr Coord movement_tolerance(Coord radius) { return radius / 40; }

// The overlap that every line check must accept, so that a unit that is pressed against a wall, or
// against a unit that will not move, can still walk along it or away.
constexpr Coord line_check_tolerance(Coord radius) { return radius / 32; }

// The grid's line check accepts two Coords more, as a margin for rounding.
constexpr Coord grid_line_check_tolerance(Coord radius) { return line_check_tolerance(radius) + 2; }

}  // namespace tickmarch::sim
