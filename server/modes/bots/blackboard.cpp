#include "tickmarch/server/modes/bots/blackboard.h"

#include <algorithm>

namespace tickmarch::server::bots {

bool Blackboard::is_enemy(std::size_t other) const {
  const auto team_of = [&](std::size_t who) {
    return who - 1 < match.players.size() ? match.players[who - 1].team : who;
  };
  return team_of(other) != team_of(player);
}

void Blackboard::update(const Observation& seen) {
  seconds = static_cast<int>(seen.tick / match.ticks_per_second);
  gold = seen.player_fields[skirmish::Gold];
  supply = seen.player_fields[skirmish::Supply];
  supply_limit = seen.player_fields[skirmish::SupplyLimit];
  for (Entities* list : {&workers, &fighters, &buildings, &mines, &allied_buildings, &enemy_units,
                         &enemy_buildings}) {
    list->clear();
  }
  const std::size_t width = match.field_names.size();
  for (std::size_t i = 0; i < seen.units.size(); ++i) {
    const SeenUnit& unit = seen.units[i];
    const Entity entity{unit, &rules.types[unit.type], &rules.traits[unit.type],
                        std::span(seen.fields).subspan(i * width, width)};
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

bool Blackboard::unlocked(std::uint8_t type) const {
  return std::ranges::all_of(rules.traits[type].needs, [&](std::uint8_t needed) {
    return std::ranges::any_of(
        buildings, [&](const Entity& own) { return own.type == needed && own.finished(); });
  });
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
