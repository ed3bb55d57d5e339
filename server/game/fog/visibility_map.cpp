#include "tickmarch/server/game/fog/visibility_map.h"

#include <algorithm>

namespace tickmarch::server {

void VisibilityMap::clear() {
  ground_.clear();
  sky_.clear();
}

void VisibilityMap::add(const Viewshed& viewshed, Place place, Coord sight, bool flies) {
  const Cell own = flies ? cell_of(place.at) : viewshed.standing_cell(place);
  const Cell cell{std::clamp(own.x, 0, width_ - 1), std::clamp(own.y, 0, height_ - 1)};
  const int radius = sight_in_cells(sight);
  sky_.paint(cell, radius, Viewshed::disc(radius));
  BitWindow seen = Viewshed::disc(radius);
  if (!flies) viewshed.visible_from(cell, place.height, radius, -radius, radius, seen);
  ground_.paint(cell, radius, seen);
}

bool VisibilityMap::sees_any(CellRect cells) const {
  return ground_.has_any(
      {{std::max(cells.low.x, 0), std::max(cells.low.y, 0)},
       {std::min(cells.high.x, width_ - 1), std::min(cells.high.y, height_ - 1)}});
}

}  // namespace tickmarch::server
