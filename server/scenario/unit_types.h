#pragma once

#include "tickmarch/server/scenario/json.h"
#include "tickmarch/sim/setup.h"

namespace tickmarch::server {

// Reads "costs", "movement_classes" and "unit_types". Throws JsonError.
void read_unit_types(const Json& scenario, sim::Setup& setup);

}  // namespace tickmarch::server
