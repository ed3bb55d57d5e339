#include "tickmarch/server/hosting/wire.h"

#include "tickmarch/server/log/escape.h"
#include "tickmarch/server/scenario/order_json.h"

namespace tickmarch::server {
namespace {

static_assert(net::kCellSize == kCell && net::kMaxUnits >= sim::kMaxUnits);
static_assert(static_cast<int>(net::OrderKind::Formation) ==
              static_cast<int>(sim::OrderKind::Formation));
static_assert(static_cast<int>(net::NoticeKind::GaveUp) ==
              static_cast<int>(sim::EventKind::GaveUp));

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
          .facing_y = order.facing.y};
}

Result<sim::Order> from_wire(net::Order order, sim::PlayerId player) {
  if (const auto kind = static_cast<std::size_t>(order.kind); kind >= kOrderNames.size()) {
    return fail("there is no order of kind " + std::to_string(kind));
  }
  return sim::Order{.player = player,
                    .kind = static_cast<sim::OrderKind>(order.kind),
                    .queued = order.queued,
                    .units = std::move(order.units),
                    .to = {{order.to.x, order.to.y}, order.to.height},
                    .target = order.target,
                    .facing = {order.facing_x, order.facing_y}};
}

net::Area to_wire(CellRect cells) {
  return {cells.low.x, cells.low.y, cells.high.x - cells.low.x + 1, cells.high.y - cells.low.y + 1};
}

net::MatchInfo match_info(const Scenario& scenario) {
  const sim::Setup& setup = scenario.setup;
  net::MatchInfo info{.map_name = wire_name(scenario.map_name),
                      .width = setup.map.terrain.width(),
                      .height = setup.map.terrain.height(),
                      .ticks_per_second = setup.ticks_per_second};
  for (const sim::UnitType& type : setup.unit_types) {
    info.unit_types.push_back({wire_name(type.name), type.radius, type.speed});
  }
  return info;
}

}  // namespace tickmarch::server
