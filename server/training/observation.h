// Writes what an agent knows as arrays of floats. See docs/training.md for their columns.
#pragma once

#include <string>
#include <vector>

#include "tickmarch/server/training/rows.h"

namespace tickmarch::training {

std::vector<std::string> unit_columns(const game::ModeInfo& mode);
std::vector<std::string> player_columns(const game::ModeInfo& mode);

// `rows` are those of `all` to write. `ticks` have passed since the update before the last.
void write_units(const Sight& sight, const Rows& all, std::span<const Rows::Row> rows,
                 sim::Tick ticks, float* out);
void write_player(const Sight& sight, float* out);

// The map in coarse tiles, as one plane after another.
class Grid {
 public:
  static constexpr std::array<const char*, 6> kPlanes = {"open",    "visible", "own",
                                                         "enemies", "neutral", "allies"};

  // No larger than the map.
  Grid(int width, int height) : width_(width), height_(height) {}

  void note_terrain_change() { open_.clear(); }
  void write(const Sight& sight, float* out);

 private:
  void survey(const Sight& sight);

  int width_, height_;
  std::vector<float> open_;  // empty while it is out of date
};

}  // namespace tickmarch::training
