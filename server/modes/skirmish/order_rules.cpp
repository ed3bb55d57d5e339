// Why the skirmish refuses an order. No reason may tell of what the player's team cannot see.
#include <algorithm>

#include "tickmarch/server/modes/skirmish/internal.h"

namespace tickmarch::skirmish {
namespace {

using Aim = game::Ability::Aim;

bool has_type(OrderKind kind) { return kind == kTrain || kind == kBuild; }
bool has_product(OrderKind kind) { return has_type(kind) || kind == kResearch; }

// Null unless the order is to use one.
const game::Ability* ability_in(const Facts& facts, OrderKind kind) {
  const std::optional<int> index = facts.layout.ability_of(kind);
  return index ? &facts.game.rules().abilities[*index] : nullptr;
}

bool needs_place(const Facts& facts, OrderKind kind) {
  const game::Ability* ability = ability_in(facts, kind);
  return kind == kAttackMove || kind == kBuild ||
         (ability != nullptr && ability->aim == Aim::Place);
}

std::string nobody_can(const Facts& facts, const Order& order) {
  const game::Rules& rules = facts.game.rules();
  const auto is_stowed = [&](UnitId unit) { return facts.game.carrier_of(unit) != kNoUnit; };
  if (std::ranges::all_of(order.units, is_stowed)) return "they must be unloaded first";
  const std::string type = has_type(order.kind) ? rules.types[order.data[0]].name : "";
  if (order.kind == kAttack) return "none of these can hit that";
  if (order.kind == kGather)
    return order.target == kNoUnit ? "none of these can gather" : "none of these can gather that";
  if (order.kind == kBuild) return "none of these can build the " + type;
  if (order.kind == kRepair) return "none of these can repair that";
  if (order.kind == kTrain) return "none of these can train the " + type;
  if (order.kind == kCancel) return "there is nothing to cancel";
  if (order.kind == kRally) return "none of these trains units";
  if (order.kind == kResearch)
    return "none of these can research " + rules.upgrades[order.data[0]].name;
  if (order.kind == kBoard) return "that has no room for any of these";
  if (order.kind == kUnload) return "none of these has cargo";
  if (order.kind == kLock) return "none of these is a gate";
  if (const game::Ability* ability = ability_in(facts, order.kind))
    return "none of these is ready to use " + ability->name;
  return order.kind == OrderKind::Follow ? "none of these can follow that"
                                         : "buildings cannot move";
}

Result<void> check_data(const game::Rules& rules, const Order& order) {
  const auto is_below = [&](std::size_t end) {
    return order.data.size() == 1 && order.data[0] < end;
  };
  if (has_type(order.kind) && !is_below(rules.types.size()))
    return fail("the order must name a type");
  if (order.kind == kResearch && !is_below(rules.upgrades.size()))
    return fail("the order must name an upgrade");
  if (order.kind == kLock && !is_below(2))
    return fail("the data must be 1 to lock, or 0 to unlock");
  return {};
}

Result<void> check_target(const Facts& facts, const Order& order) {
  const Game& game = facts.game;
  if (order.target == kNoUnit || game.carrier_of(order.target) != kNoUnit) {
    const bool has_place = order.target == kNoUnit && order.to.at != Vec2{} &&
                           (order.kind == kAttack || order.kind == kGather);
    return has_place ? Result<void>() : fail("the target is not in sight");
  }
  const PlayerId owner = game.owner_of(order.target);
  const game::Traits& traits = game.rules().traits[game.type_of(order.target)];
  if (order.kind == kAttack && !is_enemy(game, order.player, order.target))
    return fail("the target is not an enemy");
  if (order.kind == kGather && traits.gold == 0) return fail("the target is not a mine");
  const bool is_building = game.types()[game.type_of(order.target)].size > 0;
  if (order.kind == kRepair && (game.team_of(owner) != game.team_of(order.player) || !is_building))
    return fail("the target is not a building of your team");
  if (order.kind == kBoard && (owner != order.player || traits.holds == 0))
    return fail("the target is not a carrier of yours");
  const game::Ability* ability = ability_in(facts, order.kind);
  if (ability != nullptr && !suits_aim(game, order.player, *ability, order.target))
    return fail(ability->aim == Aim::Enemy ? "the target is not an enemy"
                                           : "the target is not a friend");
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
  const Cell size = sim::size_of(rules.types[type]);
  if (has_ledge || count_open(type, {low, high}) < size.x * size.y) {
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

Result<void> check_price(const Facts& facts, PlayerId player, const game::Price& price) {
  const std::optional<int> resource = lacking(facts.game, facts.layout, player, price);
  if (!resource) return {};
  return fail("not enough " + facts.game.rules().resources[*resource] + ": it costs " +
              std::to_string(price[*resource]));
}

Result<void> check_means(const Facts& facts, const Order& order) {
  const game::Rules& rules = facts.game.rules();
  const PlayerState& side = facts.state.players[order.player];
  if (order.kind == kResearch && has_bit(side.upgrades | side.researching, order.data[0]))
    return fail(rules.upgrades[order.data[0]].name + " is researched already, or in a queue");
  const Product product = product_of(rules, product_ordered(rules, order));
  for (const std::uint8_t needed : product.needs) {
    if (side.finished[needed] == 0) return fail("it needs a finished " + rules.types[needed].name);
  }
  for (const std::uint8_t needed : product.needs_upgrades) {
    if (!has_bit(side.upgrades, needed)) return fail("it needs " + rules.upgrades[needed].name);
  }
  if (Result<void> paid = check_price(facts, order.player, product.price); !paid) return paid;
  const auto has = [&](PlayerField field) { return facts.game.player_field(order.player, field); };
  if (product.supply > 0 && has(Supply) + product.supply > has(SupplyLimit))
    return fail("not enough supply");
  return order.kind == kBuild ? check_site(facts.game, order) : Result<void>();
}

bool building_can_obey(const Game& game, const UnitAi& ai, const Order& order) {
  const game::Traits& traits = game.rules().traits[ai.type];
  const bool finished = ai.unbuilt_ticks == 0;
  if (order.kind == kTrain) return finished && lists(traits.makes, order.data[0]);
  if (order.kind == kResearch) return finished && lists(traits.researches, order.data[0]);
  if (order.kind == kCancel) return !finished || queue_length(ai) > 0;
  if (order.kind == kRally) return !traits.makes.empty();
  if (order.kind == kLock) return game.types()[ai.type].gate;
  if (order.kind == kUnload) return !game.cargo_of(ai.id).empty();
  return order.kind == kAttack && order.target != kNoUnit && finished && traits.weapon &&
         game.rules().weapons[*traits.weapon].damage[game.type_of(order.target)] > 0;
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

bool is_enemy(const Game& game, PlayerId player, UnitId unit) {
  return has_bit(game.enemies_of(player), game.team_of(game.owner_of(unit)));
}

bool is_for_buildings(OrderKind kind) {
  return kind == kTrain || kind == kCancel || kind == kRally || kind == kResearch || kind == kLock;
}

bool has_target(const Facts& facts, OrderKind kind) {
  if (const game::Ability* ability = ability_in(facts, kind))
    return ability->aim == Aim::Enemy || ability->aim == Aim::Friend;
  return kind == kAttack || kind == kGather || kind == kRepair || kind == kBoard ||
         kind == OrderKind::Follow;
}

bool can_obey(const Facts& facts, const UnitAi& ai, const Order& order) {
  const Game& game = facts.game;
  const game::Rules& rules = game.rules();
  const game::Traits& traits = rules.traits[ai.type];
  if (rules.types[ai.type].size > 0) return building_can_obey(game, ai, order);
  if (game.carrier_of(ai.id) != kNoUnit) return false;
  if (order.kind == kAttack) {
    return traits.weapon && (order.target == kNoUnit ||
                             rules.weapons[*traits.weapon].damage[game.type_of(order.target)] > 0);
  }
  if (order.kind == kGather) {
    return traits.carries > 0 &&
           (order.target == kNoUnit ||
            has_bit(traits.resources, rules.traits[game.type_of(order.target)].resource));
  }
  if (order.kind == kBuild) return lists(traits.makes, order.data[0]);
  if (order.kind == kRepair) return lists(traits.makes, game.type_of(order.target));
  if (order.kind == kBoard) return has_room_in(game, order.target, ai.type);
  // A queued order may come after the cargo has, or after the cooldown.
  if (order.kind == kUnload) return order.queued ? traits.holds > 0 : !game.cargo_of(ai.id).empty();
  if (const std::optional<int> ability = facts.layout.ability_of(order.kind)) {
    const auto ready_at = static_cast<Tick>(game.field(ai.id, facts.layout.ready_at()));
    const bool can_wait = !is_instant(rules.abilities[*ability], order) || !game.frozen(ai.id);
    return lists(traits.abilities, *ability) && can_wait &&
           (order.queued || ready_at <= game.tick());
  }
  if (order.kind == OrderKind::Follow) return ai.id != order.target;
  return !is_for_buildings(order.kind);
}

std::uint8_t product_ordered(const game::Rules& rules, const Order& order) {
  return order.kind == kResearch ? product_for_upgrade(rules, order.data[0]) : order.data[0];
}

Result<void> check_order(const Facts& facts, const Order& order) {
  if (order.kind == OrderKind::Surrender || facts.layout.is_modes_own(order.kind)) return {};
  if (order.units.empty()) return fail("the order names no units");
  if (Result<void> valid = check_data(facts.game.rules(), order); !valid) return valid;
  if (needs_place(facts, order.kind) && order.to.at == Vec2{})
    return fail("the order must name a place");
  if (has_target(facts, order.kind)) {
    if (Result<void> valid = check_target(facts, order); !valid) return valid;
  }
  const bool joins_queue = order.kind == kTrain || order.kind == kResearch;
  bool anyone = false, room = false;
  for (const UnitId unit : order.units) {
    if (!facts.game.alive(unit) || facts.game.owner_of(unit) != order.player) continue;
    const UnitAi& ai = facts.state.ais[slot_of(unit)];
    if (!can_obey(facts, ai, order)) continue;
    anyone = true;
    room = queue_length(ai) < kMaxTraining;
    if (room) break;
  }
  if (!anyone) return fail(nobody_can(facts, order));
  if (joins_queue && !room) return fail("the queue is full");
  if (const game::Ability* ability = ability_in(facts, order.kind))
    return check_price(facts, order.player, ability->price);
  return has_product(order.kind) ? check_means(facts, order) : Result<void>();
}

}  // namespace tickmarch::skirmish
