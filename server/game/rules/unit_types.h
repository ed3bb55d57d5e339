// How units move, as scenarios and rules files both write it. Everything here throws JsonError.
#pragma once

#include "tickmarch/server/game/text/json.h"
#include "tickmarch/server/game/text/names.h"
#include "tickmarch/sim/setup.h"

namespace tickmarch::server {

using Classes = std::vector<sim::MovementClass>;
// Each kind's name, and its map symbols.
using TerrainNames = std::vector<std::pair<std::string_view, std::string_view>>;

// The member's key, which must be a valid name.
std::string name_of(const Json& member);
// Rounded down, so that a unit fits every gap that its stated radius fits.
Coord read_length(const Json& json, Coord low, Coord high);
// The caller must check for unknown keys.
sim::UnitType read_unit_type(const Json& json, const Classes& classes);
// Applies "movement_classes", if it is there.
void read_movement_classes(const Json& root, const TerrainNames& terrain, Classes& classes);

// Reads "costs", "movement_classes" and "unit_types".
void read_unit_types(const Json& scenario, sim::Setup& setup);

}  // namespace tickmarch::server
