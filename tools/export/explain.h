// `replay explain`: prints one unit's orders and routes, and the reason for each change of route.
#pragma once

#include "tickmarch/tools/export/log_rows.h"

namespace tickmarch::tools {

// Re-simulates the replay with the unit trace on, and prints a line for each event in the range.
Result<void> explain_unit(const server::Replay& replay, game::UnitId unit, TickRange range,
                          sim::Execution execution);

}  // namespace tickmarch::tools
