// The mines, and each player's first units.
#include <algorithm>
#include <stdexcept>
#include <tuple>

#include "tickmarch/server/modes/skirmish/parts.h"

namespace tickmarch::skirmish {
namespace {

constexpr std::size_t kCellsToTry = 1024;  // for a structure
constexpr Coord kHomeMineWithin = 20 * kCell;

// About `count` cells that can be walked to from `start`, the nearest first. Mirrored starts give
// mirrored lists.
std::vector<Cell> cells_round(const Play& play, std::uint8_t type, Cell start, std::size_t count) {
  const maps::Terrain& terrain = play.game.terrain();
  const maps::Costs& costs =
      play.rules.movement_classes[play.rules.types[type].movement_class].costs;
  const Vec2 middle = middle_of_map(play.game);
  std::vector<bool> reached(terrain.cells().size());
  std::vector<Cell> cells, ring{start}, next;
  for (; !ring.empty() && cells.size() < count; ring.swap(next), next.clear()) {
    std::ranges::sort(ring, {}, [&](Cell cell) {
      return std::tuple(length_squared(centre_of(cell) - middle), cell.x, cell.y);
    });
    // Until it finds ground of the type's kind, such as water for a boat, it crosses anything.
    const bool searching = cells.empty();
    for (const Cell cell : ring) {
      if (!terrain.contains(cell) || reached[cell.y * terrain.width() + cell.x]) continue;
      reached[cell.y * terrain.width() + cell.x] = true;
      const bool open = costs[terrain.at(cell) & ~maps::kBuiltOn] != 0;
      if (open) cells.push_back(cell);
      if (!open && !searching) continue;
      next.insert(
          next.end(),
          {{cell.x + 1, cell.y}, {cell.x - 1, cell.y}, {cell.x, cell.y + 1}, {cell.x, cell.y - 1}});
    }
  }
  return cells;
}

// A square of even size has no middle cell. This leans it toward the middle of the map.
Vec2 site_at(const Play& play, Cell cell) {
  const Vec2 at = centre_of(cell), middle = middle_of_map(play.game);
  return at + Vec2{at.x < middle.x ? 1 : -1, at.y < middle.y ? 1 : -1};
}

bool place_structure(Play& play, PlayerId player, std::uint8_t type, Cell near) {
  for (const Cell cell : cells_round(play, type, near, kCellsToTry)) {
    const Vec2 site = player == game::kNeutral ? centre_of(cell) : site_at(play, cell);
    if (!play.game.has_room(type, site)) continue;
    const Result<UnitId> unit = play.game.spawn(player, type, {site});
    if (unit) enlist(play, *unit);
    return unit.has_value();
  }
  return false;
}

int place_units(Play& play, PlayerId player, std::uint8_t type, Cell start,
                std::vector<bool>& taken) {
  const maps::Terrain& terrain = play.game.terrain();
  const sim::UnitType& body = play.rules.types[type];
  const maps::Costs& costs = play.rules.movement_classes[body.movement_class].costs;
  const int out = (body.radius + kCell / 2 - 1) / kCell, wanted = play.rules.start_units[type];
  const auto all_round = [&](Cell middle, auto holds) {
    for (int i = 0; i < squared(2 * out + 1); ++i) {
      if (!holds(Cell{middle.x - out + i % (2 * out + 1), middle.y - out + i / (2 * out + 1)}))
        return false;
    }
    return true;
  };
  const auto bit = [&](Cell cell) { return taken[cell.y * terrain.width() + cell.x]; };
  const std::size_t enough =
      kCellsToTry + std::ranges::count(taken, true) + wanted * squared(2 * out + 2);
  int placed = 0;
  for (const Cell cell : cells_round(play, type, start, enough)) {
    if (placed == wanted) break;
    if (!all_round(cell, [&](Cell part) { return terrain.factor(costs, part) != 0 && !bit(part); }))
      continue;
    const Result<UnitId> unit = play.game.spawn(player, type, {centre_of(cell)});
    if (!unit) break;
    all_round(cell, [&](Cell part) { return bit(part) = true; });
    enlist(play, *unit);
    ++placed;
  }
  return placed;
}

void place_player(Play& play, PlayerId player, bool structures, std::vector<bool>& taken) {
  const std::string who = "player " + std::to_string(player);
  if (player > play.game.starts().size())
    throw std::runtime_error("the map has no start for " + who);
  const Cell start = play.game.starts()[player - 1];
  for (std::size_t index = 0; index < play.rules.types.size(); ++index) {
    const auto type = static_cast<std::uint8_t>(index);
    int missing = play.rules.start_units[type];
    if (missing == 0 || (play.rules.types[type].size > 0) != structures) continue;
    if (!structures) missing -= place_units(play, player, type, start, taken);
    while (structures && missing > 0 && place_structure(play, player, type, start)) --missing;
    if (missing == 0) continue;
    throw std::runtime_error("the start of " + who + " has no room for its " +
                             play.rules.types[type].name);
  }
}

void send_workers_to_mines(Play& play) {
  for (Mind& mind : play.state.minds) {
    if (mind.id == kNoUnit || play.traits(mind).carries == 0) continue;
    // Every player knows where the map's sites are.
    Place nearest;
    Coord least = kHomeMineWithin;
    for (const Cell site : play.game.resource_sites()) {
      const Coord apart = distance(play.at(mind), centre_of(site));
      if (apart < least) least = apart, nearest = {centre_of(site)};
    }
    if (least < kHomeMineWithin) begin_job(play, mind, {.kind = JobKind::Gather, .to = nearest});
  }
}

}  // namespace

void set_up(Play& play) {
  Game& game = play.game;
  if (!std::ranges::equal(game.types(), play.rules.types)) {
    throw std::runtime_error("a skirmish takes its unit types from the rules");
  }
  bool has_armies = false;
  for (const UnitId unit : game.units()) has_armies |= enlist(play, unit).player != game::kNeutral;
  const auto each_player = [&](auto step) {
    for (int player = 1; player <= game.player_count(); ++player)
      step(static_cast<PlayerId>(player));
  };
  each_player([&](PlayerId player) { play.add(player, Gold, play.rules.start_gold); });

  std::vector<bool> taken(game.terrain().cells().size());
  if (!has_armies) each_player([&](PlayerId player) { place_player(play, player, true, taken); });
  const auto mine =
      std::ranges::find_if(play.rules.traits, [](const auto& type) { return type.gold > 0; });
  if (mine != play.rules.traits.end()) {
    const auto type = static_cast<std::uint8_t>(mine - play.rules.traits.begin());
    for (const Cell site : game.resource_sites()) place_structure(play, game::kNeutral, type, site);
  }
  if (has_armies) return;
  each_player([&](PlayerId player) { place_player(play, player, false, taken); });
  send_workers_to_mines(play);
}

}  // namespace tickmarch::skirmish
