#include "tickmarch/tests/sim/path/reference.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <queue>

namespace tickmarch::testing {
namespace {

double distance_to_cell(double x, double y, int cell_x, int cell_y) {
  const double across = std::max({cell_x - x, x - cell_x - 1, 0.0});
  const double down = std::max({cell_y - y, y - cell_y - 1, 0.0});
  return std::sqrt(across * across + down * down);
}

// Calls visit(x, y), in cells, at the middle of each of `count` equal pieces.
template <class Visit>
void sample(Vec2 from, Vec2 to, int count, Visit visit) {
  for (int i = 0; i < count; ++i) {
    const double share = (i + 0.5) / count;
    visit((from.x + share * (to.x - from.x)) / kCell, (from.y + share * (to.y - from.y)) / kCell);
  }
}

}  // namespace

Coord cells(double count) { return static_cast<Coord>(std::lround(count * kCell)); }
Place at(double x, double y) { return {{cells(x), cells(y)}}; }
sim::Profile land(double radius) { return {maps::land_costs(), cells(radius)}; }

maps::Map plain_map(int width, int height, maps::Ground ground) {
  return {.terrain = maps::Terrain(width, height, ground)};
}

maps::Map drawn_map(std::initializer_list<std::string_view> rows) {
  maps::Map map = plain_map(static_cast<int>(rows.begin()->size()), static_cast<int>(rows.size()));
  auto cell = map.terrain.cells().begin();
  for (const std::string_view row : rows) cell = std::copy(row.begin(), row.end(), cell);
  return map;
}

CellRect random_rect(Random& random, const maps::Terrain& terrain, int most_side) {
  const Cell low{random.below(terrain.width()), random.below(terrain.height())};
  return {low,
          {std::min(low.x + random.below(most_side), terrain.width() - 1),
           std::min(low.y + random.below(most_side), terrain.height() - 1)}};
}

maps::Map random_map(Random& random, int most_side, bool weighted) {
  const int width = random.between(most_side / 4, most_side);
  maps::Map map = plain_map(width, random.between(most_side / 4, most_side));
  maps::Terrain& terrain = map.terrain;
  const int area = terrain.width() * terrain.height();
  const auto scatter = [&](int most, int side, maps::Ground ground) {
    for (int left = random.below(most + 1); left > 0; --left) {
      terrain.fill(random_rect(random, terrain, side), ground);
    }
  };
  if (weighted) {
    for (const maps::Ground ground : {maps::kHill, maps::kSwamp, maps::kWater}) {
      scatter(area / 400, 20, ground);
      if (random.below(3) == 0) scatter(area / 8, 1, ground);
    }
  }
  for (int walls = random.below(area / 250 + 1); walls > 0; --walls) {
    CellRect wall = random_rect(random, terrain, most_side / 2);
    (random.below(2) == 0 ? wall.high.x = wall.low.x : wall.high.y = wall.low.y);
    terrain.fill(wall, maps::kCliff);
  }
  scatter(area / 300, 10, maps::kTrees);
  if (random.below(3) == 0) scatter(area / 3, 1, maps::kCliff);
  return map;
}

maps::Edit random_edit(Random& random, const maps::Terrain& terrain) {
  return {random.below(2) == 0 ? maps::EditKind::Block : maps::EditKind::Clear,
          random_rect(random, terrain, random.below(4) == 0 ? 30 : 6)};
}

sim::Profile random_profile(Random& random) {
  constexpr std::array kRadii = {0.1, 0.4, 0.4, 0.4, 0.5, 0.6, 0.9, 1.0, 1.4, 1.5, 1.8, 2.5};
  sim::Profile profile = land(kRadii[random.below(kRadii.size())]);
  if (random.below(3) == 0) profile.costs = maps::amphibious_costs();
  profile.costs[maps::kSwamp] = static_cast<std::uint8_t>(random.between(1, maps::kMaxFactor));
  if (random.below(4) == 0) profile.costs[maps::kPlain] = 3;  // hills are then roads
  return profile;
}

double length_of(const sim::Route& route) {
  double total = 0;
  for (std::size_t i = 1; i < route.points.size(); ++i) {
    const Vec2 leg = route.points[i].place.at - route.points[i - 1].place.at;
    if (route.points[i].by_link == 0) total += std::hypot(leg.x, leg.y) / kCell;
  }
  return total;
}

Reference::Reference(const maps::Map& map, const sim::Profile& profile,
                     sim::grid::Diagonals diagonals)
    : map_(map),
      profile_(profile),
      diagonals_(diagonals),
      offset_(static_cast<int>(std::ceil(2.0 * profile.radius / kCell)) % 2 * kCell / 2) {
  for (int y = 0; y < map.terrain.height(); ++y) {
    for (int x = 0; x < map.terrain.width(); ++x) {
      const bool fits = depth(position({x, y}), position({x, y})) <= 0;
      int highest = 0;  // of the cells that the node touches
      for (const Vec2 nudge : {Vec2{1, 1}, Vec2{1, -1}, Vec2{-1, 1}, Vec2{-1, -1}}) {
        const Cell cell = cell_of(position({x, y}) + nudge);
        highest = std::max(highest, map.terrain.factor(profile.costs, cell));
      }
      factors_.push_back(fits ? highest : 0);
      if (fits) open_nodes_.push_back({x, y});
    }
  }
}

double Reference::depth(Vec2 from, Vec2 to) const {
  const double radius = static_cast<double>(profile_.radius) / kCell;
  double nearest = 2 * radius;
  const auto look = [&](double x, double y) {
    const auto first = [&](double middle) { return static_cast<int>(std::floor(middle - radius)); };
    for (int cell_y = first(y); cell_y <= y + radius; ++cell_y) {
      for (int cell_x = first(x); cell_x <= x + radius; ++cell_x) {
        if (map_.terrain.factor(profile_.costs, {cell_x, cell_y}) != 0) continue;
        nearest = std::min(nearest, distance_to_cell(x, y, cell_x, cell_y));
      }
    }
  };
  sample(from, from, 1, look);
  if (to != from) {
    sample(to, to, 1, look);
    sample(from, to, distance(from, to) / std::min(64, profile_.radius / 4), look);
  }
  return 1 - nearest / radius;
}

double Reference::line_cost(Vec2 from, Vec2 to) const {
  const int count = distance(from, to) / 32 + 1;
  double total = 0;
  sample(from, to, count, [&](double x, double y) {
    total += map_.terrain.factor(profile_.costs, {static_cast<int>(x), static_cast<int>(y)});
  });
  return total * distance(from, to) / count;
}

int Reference::factor(Cell node) const {
  return map_.terrain.contains(node) ? factors_[node.y * map_.terrain.width() + node.x] : 0;
}

bool Reference::allowed(Cell from, int across, int down) const {
  if (factor({from.x + across, from.y + down}) == 0) return false;
  if (across == 0 || down == 0) return true;
  const int sides =
      int{factor({from.x + across, from.y}) != 0} + int{factor({from.x, from.y + down}) != 0};
  constexpr std::array kSidesNeeded = {2, 1, 0, 3};
  return sides >= kSidesNeeded[static_cast<int>(diagonals_)];
}

void Reference::flood_from(Cell start, bool halves) {
  const int width = map_.terrain.width();
  costs_.assign(factors_.size(), kUnreachable);
  using Entry = std::pair<std::int64_t, int>;
  std::priority_queue<Entry, std::vector<Entry>, std::greater<>> open;
  const auto reach = [&](Cell node, std::int64_t cost) {
    if (cost >= cost_to(node)) return;
    costs_[node.y * width + node.x] = cost;
    open.emplace(cost, node.y * width + node.x);
  };
  for (reach(start, 0); !open.empty();) {
    const auto [cost, index] = open.top();
    open.pop();
    const Cell node{index % width, index / width};
    if (cost != cost_to(node)) continue;
    for (int down = -1; down <= 1; ++down) {
      for (int across = -1; across <= 1; ++across) {
        if (!allowed(node, across, down)) continue;
        const Cell next{node.x + across, node.y + down};
        const int half_step = across != 0 && down != 0 ? 7 : 5;
        reach(next, cost + half_step * (factor(next) + factor(halves ? node : next)));
      }
    }
    for (const maps::Link& link : map_.links) {
      if (cell_of(link.from.at) == node && factor(cell_of(link.to.at)) != 0) {
        reach(cell_of(link.to.at), cost + link.cost);
      }
    }
  }
}

std::int64_t Reference::cost_of_runs(const sim::Route& route) const {
  std::int64_t total = 0;
  for (std::size_t i = 1; i < route.points.size(); ++i) {
    Cell node = cell_of(route.points[i - 1].place.at);
    const Cell end = cell_of(route.points[i].place.at);
    if (route.points[i].by_link != 0) {
      std::int64_t least = kUnreachable;
      for (const maps::Link& link : map_.links) {
        if (cell_of(link.from.at) != node || cell_of(link.to.at) != end) continue;
        least = std::min<std::int64_t>(least, link.cost);
      }
      if (least == kUnreachable) return kUnreachable;
      total += least;
      continue;
    }
    const int across = std::clamp(end.x - node.x, -1, 1), down = std::clamp(end.y - node.y, -1, 1);
    for (; node != end; node = {node.x + across, node.y + down}) {
      if (!allowed(node, across, down)) return kUnreachable;
      total += (across != 0 && down != 0 ? 14 : 10) * factor({node.x + across, node.y + down});
    }
  }
  return total;
}

}  // namespace tickmarch::testing
