#include "tickmarch/server/modes/bots/blackboard.h"

#include <algorithm>

namespace tickmarch::server::bots {

skirmish::Layout layout_of(const net::MatchInfo& match, const game::Rules& rules) {
  game::ModeInfo mode{.orders = match.order_names, .player_fields = match.player_field_names};
  for (const std::string& name : match.field_names) mode.unit_fields.push_back({name});
  return {rules, mode};
}

bool Blackboard::has_rivals() const {
  for (std::size_t i = 0; i < match.players.size(); ++i) {
    if (!match.players[i].seatless && is_enemy(i + 1)) return true;
  }
  return match.players.empty();
}

bool Blackboard::is_enemy(std::size_t other) const {
  const auto team_of = [&](std::size_t who) {
    return who - 1 < match.players.size() ? match.players[who - 1].team : who;
  };
  const std::size_t team = team_of(other);
  return team != team_of(player) && (team > sim::kMaxPlayers || (allies >> team & 1) == 0);
}

void Blackboard::update(const Observation& seen) {
  seconds = static_cast<int>(seen.tick / match.ticks_per_second);
  tick = seen.tick;
  allies = seen.allies;
  for (int resource = 0; resource < std::ssize(rules.resources); ++resource)
    purse.amounts[resource] = seen.player_fields[layout.stock(resource)];
  if (!rules.upgrades.empty()) upgrades = seen.player_fields[layout.upgrades()];
  supply = seen.player_fields[skirmish::Supply];
  supply_limit = seen.player_fields[skirmish::SupplyLimit];
  sort_units(seen.units, seen.fields);
}

Blackboard::Thought Blackboard::thought() const {
  Thought saved{tick, allies, upgrades, purse, supply, supply_limit};
  for (const Entities* list : {&workers, &fighters, &buildings, &mines, &allied_buildings,
                               &enemy_units, &enemy_buildings}) {
    for (const Entity& entity : *list) {
      saved.units.push_back(entity);
      saved.unit_fields.insert(saved.unit_fields.end(), entity.fields.begin(), entity.fields.end());
    }
  }
  return saved;
}

bool Blackboard::resume(const Thought& saved) {
  const auto fits = [&](const SeenUnit& unit) {
    return unit.type < rules.types.size() && contains(cell_of(unit.at));
  };
  if (saved.unit_fields.size() != saved.units.size() * match.field_names.size() ||
      !std::ranges::all_of(saved.units, fits))
    return false;
  tick = saved.tick;
  seconds = static_cast<int>(tick / match.ticks_per_second);
  allies = saved.allies;
  upgrades = saved.upgrades;
  purse = saved.purse;
  supply = saved.supply;
  supply_limit = saved.supply_limit;
  sort_units(saved.units, saved.unit_fields);
  return true;
}

void Blackboard::sort_units(std::span<const SeenUnit> units, std::span<const std::int32_t> fields) {
  for (Entities* list : {&workers, &fighters, &buildings, &mines, &allied_buildings, &enemy_units,
                         &enemy_buildings}) {
    list->clear();
  }
  const std::size_t width = match.field_names.size();
  for (std::size_t i = 0; i < units.size(); ++i) {
    const SeenUnit& unit = units[i];
    const Entity entity{unit, &rules.types[unit.type], &rules.traits[unit.type],
                        fields.subspan(i * width, width)};
    const bool stands = entity.unit_type->size > 0;
    if (entity.traits->gold > 0) {
      mines.push_back(entity);
    } else if (unit.player == player) {
      (stands ? buildings : entity.traits->carries > 0 ? workers : fighters).push_back(entity);
    } else if (unit.player != sim::kNeutral && is_enemy(unit.player)) {
      (stands ? enemy_buildings : enemy_units).push_back(entity);
    } else if (stands) {
      allied_buildings.push_back(entity);
    }
  }
}

bool Blackboard::unlocked(std::uint8_t product) const {
  const auto stands = [&](std::uint8_t type) {
    return std::ranges::any_of(
        buildings, [&](const Entity& own) { return own.type == type && own.finished(); });
  };
  const auto is_had = [&](std::uint8_t upgrade) { return (upgrades >> upgrade & 1) != 0; };
  const skirmish::Product wanted = skirmish::product_of(rules, product);
  return std::ranges::all_of(wanted.needs, stands) &&
         std::ranges::all_of(wanted.needs_upgrades, is_had);
}

bool Blackboard::lacks_source_of(const game::Price& price) const {
  for (int resource = 1; resource < game::kMaxResources; ++resource) {
    if (price[resource] > std::max(0, purse.amounts[resource]) && (gathered >> resource & 1) == 0)
      return true;
  }
  return false;
}

bool Blackboard::has_plenty_of(int resource) const {
  if (resource == 0) return false;
  for (int product = 0; product < std::ssize(rules.types) + std::ssize(rules.upgrades); ++product) {
    if (purse.amounts[resource] < 2 * skirmish::product_of(rules, product).price[resource])
      return false;
  }
  return true;
}

sim::Order& Blackboard::order(game::OrderKind kind, std::vector<game::UnitId> units, Vec2 to) {
  return orders.emplace_back(sim::Order{.player = player,
                                        .kind = kind,
                                        .units = std::move(units),
                                        .to = {{std::clamp(to.x, 1, match.width * kCell - 1),
                                                std::clamp(to.y, 1, match.height * kCell - 1)}},
                                        .target = game::kNoUnit});
}

}  // namespace tickmarch::server::bots
