// Why the skirmish refuses an order. No reason may tell of what the player's team cannot see.
#include <algorithm>

#include "tickmarch/server/modes/skirmish/internal.h"

namespace tickmarch::skirmish {
namespace {

bool has_type(OrderKind kind) { return kind == kTrain || kind == kBuild; }
bool needs_place(OrderKind kind) { return kind == kAttackMove || kind == kBuild; }
bool makes(const game::Traits& traits, std::uint8_t type) {
  return std::ranges::count(traits.makes, type) > 0;
}

std::string nobody_can(const Game& game, const Order& order) {
  const std::string type = has_type(order.kind) ? game.types()[order.data[0]].name : "";
  if (order.kind == kAttack) return "none of these can hit that";
  if (order.kind == kGather) return "none of these can gather";
  if (order.kind == kBuild) return "none of these can build the " + type;
  if (order.kind == kRepair) return "none of these can repair that";
  if (order.kind == kTrain) return "none of these can train the " + type;
  if (order.kind == kCancel) return "there is nothing to cancel";
  if (order.kind == kRally) return "none of these trains units";
  return order.kind == OrderKind::Follow ? "none of these can follow that"
                                         : "buildings cannot move";
}

Result<void> check_target(const Game& game, const Order& order) {
  if (order.target == kNoUnit) {
    const bool has_place =
        order.to.at != Vec2{} && (order.kind == kAttack || order.kind == kGather);
    return has_place ? Result<void>() : fail("the target is not in sight");
  }
  const TeamId team = game.team_of(game.owner_of(order.target));
  if (order.kind == kAttack && (game.enemies_of(order.player) >> team & 1) == 0) {
    return fail("the target is not an enemy");
  }
  if (order.kind == kGather && game.rules().traits[game.type_of(order.target)].gold == 0) {
    return fail("the target is not a mine");
  }
  const bool is_building = game.types()[game.type_of(order.target)].size > 0;
  if (order.kind == kRepair && (team != game.team_of(order.player) || !is_building)) {
    return fail("the target is not a building of your team");
  }
  return {};
}

// Cells that are out of sight count as free. The builder finds out when it gets there.
Result<void> check_site(const Game& game, const Order& order) {
  const game::Rules& rules = game.rules();
  const maps::Terrain& terrain = game.terrain();
  const TeamId team = game.team_of(order.player);
  const auto count_open = [&](std::uint8_t type, CellRect cells) {
    const maps::Costs& costs = rules.movement_classes[rules.types[type].movement_class].costs;
    int open = 0;
    for (Cell cell = cells.low; cell.y <= cells.high.y; ++cell.y) {
      for (cell.x = cells.low.x; cell.x <= cells.high.x; ++cell.x) {
        if (terrain.contains(cell) && (!game.sees(team, cell) || costs[terrain.at(cell)] != 0))
          ++open;
      }
    }
    return open;
  };
  const std::uint8_t type = order.data[0];
  const auto [low, high] = game.footprint(type, order.to.at);
  // Only has_room() knows a level's ledges, but it also knows what is out of sight.
  const bool has_ledge = sees_all(game, team, {low, high}) && !game.has_room(type, order.to.at);
  if (has_ledge || count_open(type, {low, high}) < squared(rules.types[type].size)) {
    return fail("there is no room for the " + rules.types[type].name + " there");
  }
  for (const std::uint8_t made : rules.traits[type].makes) {
    const int exits = count_open(made, {{low.x - 1, low.y}, {high.x + 1, high.y}}) +
                      count_open(made, {{low.x, low.y - 1}, {high.x, high.y + 1}}) -
                      2 * count_open(made, {low, high});
    if (exits == 0) return fail("no " + rules.types[made].name + " could come out of it there");
  }
  return {};
}

Result<void> check_means(const Game& game, const State& state, const Order& order) {
  const game::Traits& traits = game.rules().traits[order.data[0]];
  const auto has = [&](PlayerField field) { return game.player_field(order.player, field); };
  for (const std::uint8_t needed : traits.needs) {
    if (state.players[order.player].finished[needed] > 0) continue;
    return fail("it needs a finished " + game.types()[needed].name);
  }
  if (has(Gold) < traits.cost)
    return fail("not enough gold: it costs " + std::to_string(traits.cost));
  if (traits.supply > 0 && has(Supply) + traits.supply > has(SupplyLimit))
    return fail("not enough supply");
  return order.kind == kBuild ? check_site(game, order) : Result<void>();
}

}  // namespace

bool sees_all(const Game& game, TeamId team, CellRect cells) {
  for (int y = cells.low.y; y <= cells.high.y; ++y) {
    for (int x = cells.low.x; x <= cells.high.x; ++x) {
      if (!game.sees(team, Cell{x, y})) return false;
    }
  }
  return true;
}

bool is_for_buildings(OrderKind kind) {
  return kind == kTrain || kind == kCancel || kind == kRally;
}

bool has_target(OrderKind kind) {
  return kind == kAttack || kind == kGather || kind == kRepair || kind == OrderKind::Follow;
}

bool can_obey(const Game& game, const UnitAi& ai, const Order& order) {
  const game::Rules& rules = game.rules();
  const game::Traits& traits = rules.traits[ai.type];
  if (rules.types[ai.type].size > 0) {
    if (order.kind == kTrain) return ai.unbuilt_ticks == 0 && makes(traits, order.data[0]);
    if (order.kind == kCancel) return ai.unbuilt_ticks > 0 || queue_length(ai) > 0;
    if (order.kind == kRally) return !traits.makes.empty();
    if (order.kind != kAttack || order.target == kNoUnit || ai.unbuilt_ticks > 0) return false;
  }
  if (order.kind == kAttack) {
    return traits.weapon && (order.target == kNoUnit ||
                             rules.weapons[*traits.weapon].damage[game.type_of(order.target)] > 0);
  }
  if (order.kind == kGather) return traits.carries > 0;
  if (order.kind == kBuild) return makes(traits, order.data[0]);
  if (order.kind == kRepair) return makes(traits, game.type_of(order.target));
  if (order.kind == OrderKind::Follow) return ai.id != order.target;
  return !is_for_buildings(order.kind);
}

Result<void> check_order(const Game& game, const State& state, const Order& order) {
  if (order.kind == OrderKind::Surrender) return {};
  if (order.units.empty()) return fail("the order names no units");
  if (has_type(order.kind) && (order.data.size() != 1 || order.data[0] >= game.types().size())) {
    return fail("the order must name a type");
  }
  if (needs_place(order.kind) && order.to.at == Vec2{}) return fail("the order must name a place");
  if (has_target(order.kind)) {
    if (auto valid = check_target(game, order); !valid) return valid;
  }
  bool anyone = false, room = false;
  for (const UnitId unit : order.units) {
    const UnitAi& ai = state.ais[slot_of(unit)];
    if (!can_obey(game, ai, order)) continue;
    anyone = true;
    room = room || queue_length(ai) < kMaxTraining;
  }
  if (!anyone) return fail(nobody_can(game, order));
  if (order.kind == kTrain && !room) return fail("the queue is full");
  return has_type(order.kind) ? check_means(game, state, order) : Result<void>();
}

}  // namespace tickmarch::skirmish
