// Where units can stand beside things.
#include <algorithm>
#include <tuple>

#include "tickmarch/server/modes/skirmish/internal.h"

namespace tickmarch::skirmish {
namespace {

constexpr Coord kSpotMargin = kCell / 8;

// Twelve directions, 1024 long.
constexpr std::array<Vec2, 12> kDirections = {{{1024, 0},
                                               {887, 512},
                                               {512, 887},
                                               {0, 1024},
                                               {-512, 887},
                                               {-887, 512},
                                               {-1024, 0},
                                               {-887, -512},
                                               {-512, -887},
                                               {0, -1024},
                                               {512, -887},
                                               {887, -512}}};

}  // namespace

Vec2 middle_of_map(const Game& game) {
  return {game.terrain().width() * kCell / 2, game.terrain().height() * kCell / 2};
}

CellRect cells_of(const Context& ctx, const UnitAi& structure) {
  return ctx.game.footprint(structure.type, ctx.at(structure));
}

Coord inner_radius(const sim::UnitType& type) {
  const Vec2 half = sim::half_size_of(type);
  return type.size > 0 ? std::min(half.x, half.y) : type.radius;
}

bool seems_open(const Game& game, TeamId team, std::uint8_t type, Vec2 at) {
  const game::Rules& rules = game.rules();
  const maps::Terrain& terrain = game.terrain();
  const maps::Costs& costs = rules.movement_classes[rules.types[type].movement_class].costs;
  const Vec2 reach{rules.types[type].radius / 2, rules.types[type].radius / 2};
  const CellRect cells{cell_of(at - reach), cell_of(at + reach)};
  if (!terrain.contains(cells)) return false;
  for (int y = cells.low.y; y <= cells.high.y; ++y) {
    for (int x = cells.low.x; x <= cells.high.x; ++x) {
      const maps::Ground ground = terrain.at({x, y});
      if (costs[ground] != 0) continue;
      if (costs[ground & ~maps::kBuiltOn] == 0 || game.sees(team, Cell{x, y})) return false;
    }
  }
  return true;
}

void find_spots(Context& ctx, TeamId team, std::uint8_t type, CellRect cells) {
  const Coord out = ctx.rules.types[type].radius + kSpotMargin;
  const auto [low, high] = maps::box_of(cells);
  ctx.scratch.spots.clear();
  const auto try_both = [&](Vec2 one, Vec2 other) {
    for (const Vec2 spot : {one, other}) {
      if (seems_open(ctx.game, team, type, spot)) ctx.scratch.spots.push_back(spot);
    }
  };
  for (Coord x = low.x + kCell / 2; x < high.x; x += kCell)
    try_both({x, low.y - out}, {x, high.y + out});
  for (Coord y = low.y + kCell / 2; y < high.y; y += kCell)
    try_both({low.x - out, y}, {high.x + out, y});
}

void find_spots(Context& ctx, TeamId team, std::uint8_t type, const UnitAi& round) {
  if (ctx.type_of(round).size > 0) return find_spots(ctx, team, type, cells_of(ctx, round));
  const Coord out = ctx.type_of(round).radius + ctx.rules.types[type].radius + kSpotMargin;
  const Vec2 middle = ctx.at(round);
  ctx.scratch.spots.clear();
  for (const Vec2 way : kDirections) {
    const Vec2 spot = middle + scaled(way, out, kCell);
    if (seems_open(ctx.game, team, type, spot)) ctx.scratch.spots.push_back(spot);
  }
}

void sort_spots(Context& ctx, Vec2 from) {
  const Vec2 middle = middle_of_map(ctx.game);
  // Ties go toward the middle of the map, which favours no side of it.
  std::ranges::sort(ctx.scratch.spots, {}, [&](Vec2 spot) {
    return std::tuple(length_squared(spot - from), length_squared(spot - middle), spot.x, spot.y);
  });
}

std::optional<Vec2> take_spot(Context& ctx, UnitAi& ai, Place from, Coord height, int rank) {
  std::vector<Vec2>& spots = ctx.scratch.spots;
  while (!spots.empty()) {
    const auto spot = spots.begin() + rank % std::ssize(spots);
    // A spot may be a little too near a wall. The walk to it is long enough to go round a building.
    const Goal goal{*spot, *spot, height, 0, ctx.type_of(ai).radius / 2};
    const std::int64_t longest = 2 * distance(from.at, *spot) + 4 * kCell;
    if (find_way(ctx, ai, from, {&goal, 1}, longest).status != GoalStatus::Unreachable)
      return *spot;
    spots.erase(spot);
  }
  return std::nullopt;
}

}  // namespace tickmarch::skirmish
