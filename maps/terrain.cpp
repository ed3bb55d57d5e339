#include "tickmarch/maps/terrain.h"

#include <algorithm>

#include "tickmarch/maps/ground_edit.h"

namespace tickmarch::maps {

Costs land_costs() {
  Costs costs{};
  costs[kPlain] = costs['G'] = costs[kSwamp] = 1;
  costs[kHill] = 2;
  for (std::uint8_t factor = 2; factor <= kMaxNumberedFactor; ++factor)
    costs['0' + factor] = factor;
  return costs;
}

Costs water_costs() {
  Costs costs{};
  costs[kWater] = 1;
  return costs;
}

Costs amphibious_costs() {
  Costs costs = land_costs();
  costs[kWater] = 1;
  return costs;
}

Costs air_costs() {
  Costs costs{};
  costs.fill(1);
  return costs;
}

Terrain::Terrain(int width, int height, Ground fill)
    : width_(width), height_(height), cells_(static_cast<std::size_t>(width) * height, fill) {}

void Terrain::fill(CellRect rect, Ground ground) {
  for (int y = rect.low.y; y <= rect.high.y; ++y) {
    std::fill_n(&cells_[y * width_ + rect.low.x], rect.high.x - rect.low.x + 1, ground);
  }
}

void Terrain::apply(const Edit& edit) {
  const Costs land = land_costs();
  for (int y = edit.cells.low.y; y <= edit.cells.high.y; ++y) {
    for (int x = edit.cells.low.x; x <= edit.cells.high.x; ++x) {
      set({x, y}, edited_ground(at({x, y}), edit, land));
    }
  }
}

}  // namespace tickmarch::maps
