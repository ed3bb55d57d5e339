// Orders as scenarios and `tickmarch client` write them.
#pragma once

#include <array>
#include <string_view>

#include "tickmarch/maps/result.h"
#include "tickmarch/sim/order.h"

namespace tickmarch::server {

class Json;

// Indexed by sim::OrderKind.
inline constexpr std::array<std::string_view, 7> kOrderNames = {
    "move", "stop", "hold", "patrol", "follow", "formation", "surrender"};

// The names that a match adds: its mode's own orders, and its unit types.
struct OrderWords {
  std::vector<std::string> orders, types;
};

// One object with no "tick" and no "player". Whether its units and places exist is not checked.
Result<sim::Order> parse_order(std::string_view json, const OrderWords& words = {});

// These throw JsonError. A scripted order may also have "tick" and "player", which are not read.
sim::Order read_order(const Json& json, bool scripted, const OrderWords& words);
Place read_place(const Json& json);  // [x, y] or [x, y, height]

}  // namespace tickmarch::server
