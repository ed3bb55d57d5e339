// The cells that one team sees, worked out from nothing: the union of its units' viewsheds. The
// page draws its fog with this; a match keeps a SightMap up to date instead. Flying units are seen,
// and see, over any terrain, so there is one layer for the ground and one for the sky.
#pragma once

#include "tickmarch/server/game/fog/viewshed.h"

namespace tickmarch::server {

class VisibilityMap {
 public:
  VisibilityMap(int width, int height)
      : width_(width), height_(height), ground_(width, height), sky_(width, height) {}

  void clear();
  // Adds what one unit sees. `sight` is its range, which is rounded to whole cells.
  void add(const Viewshed& viewshed, Place place, Coord sight, bool flies);

  // Whether a unit in that cell is seen. False off the map.
  bool sees(Cell cell, bool flies = false) const {
    return cell.x >= 0 && cell.y >= 0 && cell.x < width_ && cell.y < height_ &&
           (flies ? sky_ : ground_).has(cell);
  }
  bool sees_any(CellRect cells) const;

 private:
  int width_, height_;
  BitGrid ground_, sky_;
};

}  // namespace tickmarch::server
