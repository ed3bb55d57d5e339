// Orders as scenarios and `tickmarch client` write them.
#pragma once

#include <array>
#include <string_view>

#include "tickmarch/maps/result.h"
#include "tickmarch/sim/order.h"

namespace tickmarch::server {

class Json;

// Indexed by sim::OrderKind.
inline constexpr std::array<std::string_view, 6> kOrderNames = {"move",   "stop",   "hold",
                                                                "patrol", "follow", "formation"};

// One object with no "tick" and no "player". Whether its units and places exist is not checked.
Result<sim::Order> parse_order(std::string_view json);

// These throw JsonError. A scripted order may also have "tick" and "player", which are not read.
sim::Order read_order(const Json& json, bool scripted);
Place read_place(const Json& json);  // [x, y] or [x, y, height]

}  // namespace tickmarch::server
