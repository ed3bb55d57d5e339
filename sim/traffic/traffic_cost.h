// What a team's armies count on meeting in one tile of the map, for debugging views.
#pragma once

#include <cstdint>

#include "tickmarch/sim/types.h"

namespace tickmarch::sim {

struct TrafficCost {
  CellRect cells;
  // The share of the tile, in 256ths, that standing units cover, or how tightly an army will be
  // packed as it passes.
  std::int32_t fill = 0;
  Vec2 forward;  // the army's direction, of length kDirection; zero for standing units
  Tick first_tick = 0, last_tick = 0;  // of the army's passage
};

}  // namespace tickmarch::sim
