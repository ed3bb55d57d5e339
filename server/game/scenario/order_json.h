// Orders as scenarios and `tickmarch client` write them.
#pragma once

#include <string>
#include <vector>

#include "tickmarch/sim/tick_input.h"

namespace tickmarch::server {

class Json;

// The names that a match adds: its mode's own orders, and its unit types.
struct OrderWords {
  std::vector<std::string> orders, types;
};

// These throw JsonError, and do not check that units and places exist. A scripted order may also
// have "tick" and "player", which the caller reads.
sim::Order read_order(const Json& json, bool scripted, const OrderWords& words);
sim::UnitId read_id(const Json& json);
Place read_place(const Json& json);  // [x, y] or [x, y, height]

}  // namespace tickmarch::server
