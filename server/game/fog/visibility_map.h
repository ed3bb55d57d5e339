// Which cells one team sees, from where its units stand.
#pragma once

#include "tickmarch/server/game/fog/viewshed.h"

namespace tickmarch::server {

class VisibilityMap {
 public:
  VisibilityMap(int width, int height)
      : width_(width), height_(height), ground_(width, height), sky_(width, height) {}

  void clear();
  // `sight` is a unit type's.
  void add(Viewshed& viewshed, Vec2 at, Coord sight, bool flies);

  // False off the map. What flies is seen over any ground.
  bool sees(Cell cell, bool flies = false) const {
    return cell.x >= 0 && cell.y >= 0 && cell.x < width_ && cell.y < height_ &&
           (flies ? sky_ : ground_).has(cell);
  }
  bool sees_any(CellRect cells) const;

  static void fields(auto& self, auto& archive) { archive(self.ground_, self.sky_); }

 private:
  int width_, height_;
  BitGrid ground_, sky_;
};

}  // namespace tickmarch::server
