#include "tickmarch/maps/generate/symmetry.h"

#include <algorithm>

namespace tickmarch::maps {
namespace {

bool keeps_costs(Symmetry symmetry, const Terrain& terrain, const Costs& costs) {
  if (symmetry.swaps && terrain.width() != terrain.height()) return false;
  for (int y = 0; y < terrain.height(); ++y) {
    for (int x = 0; x < terrain.width(); ++x) {
      const Cell image = symmetry.image(terrain, {x, y});
      if (costs[terrain.at({x, y})] != costs[terrain.at(image)]) return false;
    }
  }
  return true;
}

}  // namespace

std::vector<Symmetry> symmetries_of(const Terrain& terrain, const Costs& costs,
                                    std::span<const Cell> starts) {
  std::vector<Symmetry> found(1);
  for (int bits = 1; bits < 8; ++bits) {
    const Symmetry symmetry{(bits & 4) != 0, (bits & 2) != 0, (bits & 1) != 0};
    const bool keeps_starts = std::ranges::all_of(starts, [&](Cell start) {
      return std::ranges::find(starts, symmetry.image(terrain, start)) != starts.end();
    });
    if (keeps_starts && keeps_costs(symmetry, terrain, costs)) found.push_back(symmetry);
  }
  return found;
}

}  // namespace tickmarch::maps
