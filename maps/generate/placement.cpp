#include "tickmarch/maps/generate/placement.h"

#include <algorithm>
#include <array>
#include <deque>

namespace tickmarch::maps {
namespace {

constexpr int kRoomyClearance = 8;

// Breadth first over open cells that `steps` has not reached, until `visit` returns false.
template <class Visit>
void flood(const Terrain& terrain, const Costs& costs, Cell start, std::vector<std::int32_t>& steps,
           Visit visit) {
  const auto steps_at = [&](Cell cell) -> auto& {
    return steps[cell.y * terrain.width() + cell.x];
  };
  steps_at(start) = 0;
  for (std::deque<Cell> open{start}; !open.empty() && visit(open.front()); open.pop_front()) {
    const auto [x, y] = open.front();
    for (const Cell next : std::array<Cell, 4>{{{x + 1, y}, {x, y + 1}, {x - 1, y}, {x, y - 1}}}) {
      if (terrain.factor(costs, next) == 0 || steps_at(next) != kUnreached) continue;
      steps_at(next) = steps_at({x, y}) + 1;
      open.push_back(next);
    }
  }
}

Cell cell_number(const Terrain& terrain, std::size_t index) {
  return {static_cast<int>(index) % terrain.width(), static_cast<int>(index) / terrain.width()};
}

// Steps from some cell of the largest region; empty if nothing is open.
std::vector<std::int32_t> largest_region(const Terrain& terrain, const Costs& costs) {
  std::vector<std::int32_t> steps(terrain.cells().size(), kUnreached);
  Cell best;
  int best_size = 0;
  for (std::size_t i = 0; i < steps.size(); ++i) {
    if (steps[i] != kUnreached || costs[terrain.cells()[i]] == 0) continue;
    int size = 0;
    flood(terrain, costs, cell_number(terrain, i), steps, [&](Cell) { return ++size > 0; });
    if (size > best_size) best = cell_number(terrain, i), best_size = size;
  }
  return best_size == 0 ? std::vector<std::int32_t>() : steps_from(terrain, costs, best);
}

// Steps to the nearest cell outside the region, up to kRoomyClearance.
std::vector<std::uint8_t> clearances(const Terrain& terrain,
                                     const std::vector<std::int32_t>& region) {
  std::vector<std::uint8_t> clearance(region.size());
  const auto at = [&](int x, int y) -> int {
    return terrain.contains(Cell{x, y}) ? clearance[y * terrain.width() + x] : 0;
  };
  for (std::size_t i = 0; i < region.size(); ++i) {
    const auto [x, y] = cell_number(terrain, i);
    const int most = region[i] == kUnreached ? 0 : kRoomyClearance;
    clearance[i] = static_cast<std::uint8_t>(std::min({most, at(x - 1, y) + 1, at(x, y - 1) + 1}));
  }
  for (std::size_t i = region.size(); i-- > 0;) {
    const auto [x, y] = cell_number(terrain, i);
    clearance[i] =
        static_cast<std::uint8_t>(std::min({at(x, y), at(x + 1, y) + 1, at(x, y + 1) + 1}));
  }
  return clearance;
}

bool fits(const Terrain& terrain, const Costs& costs, Vec2 point, Coord radius) {
  const Cell low = cell_of(point - Vec2{radius, radius});
  const Cell high = cell_of(point + Vec2{radius - 1, radius - 1});
  for (int y = low.y; y <= high.y; ++y) {
    for (int x = low.x; x <= high.x; ++x) {
      if (terrain.factor(costs, {x, y}) == 0) return false;
    }
  }
  return true;
}

}  // namespace

std::vector<std::int32_t> steps_from(const Terrain& terrain, const Costs& costs, Cell start) {
  std::vector<std::int32_t> steps(terrain.cells().size(), kUnreached);
  flood(terrain, costs, start, steps, [](Cell) { return true; });
  return steps;
}

std::vector<Cell> choose_starts(const Terrain& terrain, int players) {
  const Costs land = land_costs();
  std::vector<std::int32_t> apart = largest_region(terrain, land);
  if (apart.empty()) return {};
  const std::vector<std::uint8_t> clearance = clearances(terrain, apart);
  const int roomy = (std::ranges::max(clearance) + 1) / 2;

  std::vector<Cell> starts;
  while (std::ssize(starts) < players) {
    std::size_t best = 0;
    std::int64_t best_score = -1;
    for (std::size_t i = 0; i < apart.size(); ++i) {
      // A cramped place wins only when it is several times as far away as any roomy one.
      const std::int64_t score = std::int64_t{apart[i]} * (clearance[i] >= roomy ? 4 : 1);
      if (score > best_score) best = i, best_score = score;
    }
    if (best_score == 0 && !starts.empty()) break;
    starts.push_back(cell_number(terrain, best));
    const std::vector<std::int32_t> steps = steps_from(terrain, land, starts.back());
    for (std::size_t i = 0; i < apart.size(); ++i) {
      apart[i] = starts.size() == 1 ? steps[i] : std::min(apart[i], steps[i]);
    }
  }
  return starts;
}

std::vector<Vec2> stand_around(const Terrain& terrain, const Costs& costs, Cell centre, int count,
                               Coord radius) {
  std::vector<Vec2> spots;
  if (count <= 0 || !terrain.contains(centre)) return spots;
  const int pitch = (2 * radius + kCell - 1) / kCell;
  std::vector<std::int32_t> steps(terrain.cells().size(), kUnreached);
  flood(terrain, costs, centre, steps, [&](Cell cell) {
    const bool on_lattice = (cell.x - centre.x) % pitch == 0 && (cell.y - centre.y) % pitch == 0;
    const Vec2 spot = centre_of(cell);
    if (on_lattice && fits(terrain, costs, spot, radius)) spots.push_back(spot);
    return std::ssize(spots) < count;
  });
  return spots;
}

}  // namespace tickmarch::maps
