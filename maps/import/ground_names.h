// The names that map designers use for each kind of ground.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "tickmarch/maps/terrain.h"

namespace tickmarch::maps {

// From a name such as "Hills" or "wall", in any case.
std::optional<Ground> ground_named(std::string_view name);
// The same, but also accepts one of kGroundSymbols.
std::optional<Ground> parse_ground(std::string_view name);
// The error for a bad name: "unknown terrain 'wter'; did you mean 'water'?".
std::string unknown_terrain(std::string_view name);
// Such as "plain", "hill" or "cost 3".
std::string name_of_ground(Ground ground);
// Land with a factor from 1 to kMaxNumberedFactor, or a cliff for 0.
Ground ground_with_factor(int factor);

std::string lower_case(std::string_view text);

}  // namespace tickmarch::maps
