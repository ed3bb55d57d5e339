// Which cells one team sees, from where its units stand.
#pragma once

#include <cstdint>
#include <vector>

#include "tickmarch/maps/terrain.h"
#include "tickmarch/server/rules.h"

namespace tickmarch::server {

// The cells in sight from one place. It keeps recent answers, which all teams can share.
class Horizons {
 public:
  Horizons(const maps::Terrain& terrain, const game::Elevations& elevations);
  void terrain_changed(const maps::Terrain& terrain, CellRect cells);

  // 2 * radius + 1 rows from the top, each with bit 0 at the left. Valid until the next call.
  std::span<const std::uint64_t> over_ground(Cell from, int radius);
  static std::span<const std::uint64_t> disc(int radius);

 private:
  struct Entry {
    std::uint32_t key = UINT32_MAX;
    std::vector<std::uint64_t> rows;
  };

  void trace(Cell from, int radius, std::vector<std::uint64_t>& rows) const;

  game::Elevations elevations_;
  int width_, height_;
  std::vector<std::uint8_t> cells_;
  std::vector<Entry> recent_;
};

class Sight {
 public:
  Sight(int width, int height);

  void clear();
  // `sight` is a unit type's.
  void add(Horizons& horizons, Vec2 at, Coord sight, bool flies);

  // False off the map. What flies is seen over any ground.
  bool sees(Cell cell, bool flies = false) const;
  bool sees_any(CellRect cells) const;

  static void fields(auto& self, auto& archive) { archive(self.ground_, self.sky_); }

 private:
  void paint(std::vector<std::uint64_t>& layer, Cell middle, std::span<const std::uint64_t> rows);

  int width_, height_, words_across_;
  std::vector<std::uint64_t> ground_, sky_;
};

}  // namespace tickmarch::server
