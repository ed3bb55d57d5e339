#include "tickmarch/server/hosting/wire.h"

#include "tickmarch/server/game/rules/rules_file.h"
#include "tickmarch/server/game/text/escape.h"

namespace tickmarch::server {
namespace {

static_assert(net::kCellSize == kCell && net::kMaxUnits >= sim::kMaxUnits);
static_assert(net::kNeutral == sim::kNeutral && net::kNoUnit == game::kNoUnit);
static_assert(net::kMaxPlayers == sim::kMaxPlayers);
static_assert(static_cast<int>(net::OrderKind::Surrender) ==
              static_cast<int>(sim::OrderKind::Surrender));
static_assert(static_cast<int>(net::NoticeKind::Removed) ==
              static_cast<int>(game::EventKind::Removed));
static_assert(net::kFirstOwnKind == static_cast<int>(game::own_order(0)) &&
              net::kFirstOwnKind == static_cast<int>(game::own_notice(0)));

std::string wire_name(std::string_view name) {
  while (printable(name).size() > net::kMaxNameBytes) name.remove_suffix(1);
  return printable(name);
}

}  // namespace

net::Order to_wire(sim::Order order) {
  return {.kind = static_cast<net::OrderKind>(order.kind),
          .queued = order.queued,
          .units = std::move(order.units),
          .to = {order.to.at.x, order.to.at.y, order.to.height},
          .target = order.target,
          .facing_x = order.facing.x,
          .facing_y = order.facing.y,
          .data = std::move(order.data)};
}

net::Area to_wire(CellRect cells) {
  return {cells.low.x, cells.low.y, cells.high.x - cells.low.x + 1, cells.high.y - cells.low.y + 1};
}

net::MatchInfo match_info(const Scenario& scenario, const game::ModeInfo& mode, int player_count) {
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
                      .navmesh = setup.graph == sim::Graph::Navmesh};
  if (mode.name != "sandbox")
    info.rules = (scenario.rules ? scenario.rules : default_rules())->json;
  for (const sim::UnitType& type : setup.unit_types) {
    // A replay's types are not checked.
    const bool flies = type.movement_class < setup.movement_classes.size() &&
                       setup.movement_classes[type.movement_class].flies;
    info.unit_types.push_back(
        {wire_name(type.name), type.radius, type.speed, type.sight, type.size, flies});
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
    info.starts.push_back({start.x, start.y});
  }
  return info;
}

}  // namespace tickmarch::server
