#include "tickmarch/server/modes/bots/match_info.h"

#include "tickmarch/maps/navmesh/level_shape.h"
#include "tickmarch/server/game/rules/movement.h"
#include "tickmarch/server/game/text/escape.h"

namespace tickmarch::server {
namespace {

std::string wire_name(std::string_view name) {
  while (printable(name).size() > net::kMaxNameBytes) name.remove_suffix(1);
  return printable(name);
}

net::MatchInfo describe_match(const Scenario& scenario, const maps::LevelShape* level,
                              int player_count, bool with_rules) {
  const game::ModeInfo& mode = scenario.mode;
  const sim::Setup& setup = scenario.setup;
  net::MatchInfo info{.map_name = wire_name(scenario.map_name),
                      .width = setup.map.terrain.width(),
                      .height = setup.map.terrain.height(),
                      .ticks_per_second = setup.ticks_per_second,
                      .mode = mode.name,
                      .fog = scenario.fog,
                      .order_names = mode.orders,
                      .notice_names = mode.notices,
                      .player_field_names = mode.player_fields,
                      .navmesh = setup.graph == sim::Graph::Navmesh,
                      .effect_names = mode.effects};
  if (with_rules) info.rules = rules_for_clients(scenario.rules->json);
  for (const sim::UnitType& type : setup.unit_types) {
    // A replay's types are not checked.
    const bool flies = type.movement_class < setup.movement_classes.size() &&
                       setup.movement_classes[type.movement_class].flies;
    info.unit_types.push_back({wire_name(type.name), type.radius, type.speed, type.sight, type.size,
                               flies, type.size_y, type.gate});
  }
  for (const game::Field& field : mode.unit_fields) {
    if (field.is_unit && info.field_names.size() < net::kMaxFields) {
      info.unit_id_fields |= 1U << info.field_names.size();
    }
    info.field_names.push_back(field.name);
  }
  for (int player = 1; player <= player_count; ++player) {
    info.players.push_back({.team = setup.team_of(static_cast<sim::PlayerId>(player))});
    if (player > std::ssize(setup.map.starts)) continue;
    const Vec2 start = centre_of(setup.map.starts[player - 1]);
    info.starts.push_back(
        {start.x, start.y, level != nullptr ? level->floor_height({start, maps::kMaxHeight}) : 0});
  }
  const std::vector<sim::TeamId> teams = teams_with_sides(scenario);
  for (const std::string& side : mode.sides) {
    // A replay's players need not agree with its units.
    const std::size_t index = info.players.size();
    info.players.push_back(
        {wire_name(side), index < teams.size() ? teams[index] : sim::TeamId{0}, true, true});
  }
  const auto point = [](Place place) { return net::Point{place.at.x, place.at.y, place.height}; };
  for (const maps::Link& link : setup.map.links) {
    // A replay's links are not checked either.
    if (std::ssize(info.links) < maps::kMaxLinks)
      info.links.push_back({point(link.from), point(link.to), link.cost});
  }
  return info;
}

}  // namespace

net::MatchInfo match_info(const Simulation& simulation) {
  return describe_match(simulation.scenario(), simulation.world().level(),
                        simulation.game().player_count(), !simulation.mode().movement_only);
}

net::MatchInfo match_info(const ReplayStart& start, const ModeRegistry& modes) {
  // A replay does not store whether its mode is movement_only.
  const Result<const game::ModeInfo*> mode = modes.find(start.scenario->mode.name);
  return describe_match(*start.scenario, maps::LevelShape::of(start.scenario->setup.map).get(),
                        start.player_count, !mode || !(*mode)->movement_only);
}

net::PlayerStatus player_status_of(std::span<const std::int32_t> row) {
  if (row.empty()) return {};
  const auto bits = [&](PlayerStatus column) { return static_cast<std::uint32_t>(row[column]); };
  return {bits(kAlliesStatus), bits(kSightFromStatus), bits(kControlsStatus)};
}

sim::Order from_wire(net::Order order) {
  return {.kind = static_cast<sim::OrderKind>(order.kind),
          .queued = order.queued,
          .units = std::move(order.units),
          .to = {{order.to.x, order.to.y}, order.to.height},
          .target = order.target,
          .facing = {order.facing_x, order.facing_y},
          .data = std::move(order.data)};
}

}  // namespace tickmarch::server
