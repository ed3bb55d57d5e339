#pragma once

#include "tickmarch/maps/terrain.h"

namespace tickmarch::maps {

// What an edit makes of one cell of a terrain, or of one floor of a level. `land` is land_costs().
inline Ground edited_ground(Ground ground, const Edit& edit, const Costs& land) {
  const auto bare = static_cast<Ground>(ground & ~kBuiltOn);
  if (edit.kind == EditKind::Block) return bare | kBuiltOn;
  if (edit.kind == EditKind::Paint)
    return static_cast<Ground>((edit.ground & ~kBuiltOn) | (ground & kBuiltOn));
  return edit.kind == EditKind::Vacate || land[bare] != 0 ? bare : kPlain;
}

}  // namespace tickmarch::maps
