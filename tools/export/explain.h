// One unit's orders and routes in a replay, and the cause of each, in words.
#pragma once

#include "tickmarch/tools/export/log_rows.h"

namespace tickmarch::tools {

// Simulates the replay, and prints a line for each thing that happened to the unit.
Result<void> explain_unit(const server::Replay& replay, game::UnitId unit, TickRange range,
                          sim::Execution execution);

}  // namespace tickmarch::tools
