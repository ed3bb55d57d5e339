#include "tickmarch/server/game/scenario/order_json.h"

#include <algorithm>
#include <cmath>

#include "tickmarch/maps/formats/text.h"
#include "tickmarch/server/game/scenario/scenario.h"
#include "tickmarch/server/game/text/json.h"
#include "tickmarch/server/mode.h"

namespace tickmarch::server {
namespace {

using sim::OrderKind;

constexpr double kFarthest = 1'000'000;  // fits a Coord; the map's own bounds are checked later

Coord read_coord(const Json& json) {
  const double cells = json.number(-kFarthest, kFarthest);
  // Rounding must not carry a point into the next cell, which may be a wall or off the map.
  const double whole = std::floor(cells);
  const auto fraction = static_cast<Coord>(std::lround((cells - whole) * kCell));
  return static_cast<Coord>(whole) * kCell + std::min(fraction, kCell - 1);
}

Vec2 read_direction(const Json& json) {
  const std::vector<Json> parts = json.items();
  if (parts.size() != 2) json.refuse(" must be a direction, [x, y]");
  const double x = parts[0].number(-kFarthest, kFarthest);
  const double y = parts[1].number(-kFarthest, kFarthest);
  const double size = std::max(std::abs(x), std::abs(y));
  if (size == 0) return {};
  return {static_cast<Coord>(std::lround(x / size * kCell)),
          static_cast<Coord>(std::lround(y / size * kCell))};
}

// All of these keys are optional, since only the mode knows which its order needs.
void read_own_keys(const Json& json, const OrderWords& words, sim::Order& order) {
  if (const auto to = json.find("to")) order.to = read_place(*to);
  if (const auto facing = json.find("facing")) order.facing = read_direction(*facing);
  order.target = json.find("target") ? read_id(json["target"]) : game::kNoUnit;
  if (const auto type = json.find("type")) {
    const std::vector<std::string_view> names(words.types.begin(), words.types.end());
    order.data.push_back(static_cast<std::uint8_t>(type->one_of(names)));
  }
  for (const Json& byte : json.items_of("data", kMaxOrderDataBytes - order.data.size())) {
    order.data.push_back(static_cast<std::uint8_t>(byte.integer(0, UINT8_MAX)));
  }
}

}  // namespace

sim::UnitId read_id(const Json& json) {
  const double id = json.number(0, game::kNoUnit - 1);
  if (id != std::floor(id)) json.refuse(" must be a whole number");
  return static_cast<sim::UnitId>(id);
}

Place read_place(const Json& json) {
  const std::vector<Json> parts = json.items();
  if (parts.size() != 2 && parts.size() != 3) json.refuse(" must be [x, y] or [x, y, height]");
  return {{read_coord(parts[0]), read_coord(parts[1])},
          parts.size() == 3 ? read_coord(parts[2]) : 0};
}

sim::Order read_order(const Json& json, bool scripted, const OrderWords& words) {
  if (scripted) {
    json.allow_keys(
        {"tick", "player", "order", "units", "to", "queued", "target", "facing", "type", "data"});
  } else {
    json.allow_keys({"order", "units", "to", "queued", "target", "facing", "type", "data"});
  }
  std::vector<std::string_view> names(kOrderNames.begin(), kOrderNames.end());
  names.insert(names.end(), words.orders.begin(), words.orders.end());
  const std::size_t kind = json["order"].one_of(names);
  const bool own = kind >= kOrderNames.size();
  sim::Order order;
  order.kind = own ? game::own_order(static_cast<int>(kind - kOrderNames.size()))
                   : static_cast<OrderKind>(kind);
  // Returns `taken`, and refuses the key if it is given to a kind that does not take it.
  const auto takes = [&](std::string_view key, bool taken) {
    if (const auto value = json.find(key); value && !taken) {
      value->refuse(" has no meaning for a " + maps::quote(names[kind]) + " order");
    }
    return taken;
  };
  if (own ? json.find("units").has_value() : takes("units", order.kind != OrderKind::Surrender)) {
    const std::vector<Json> units = json["units"].items(sim::kMaxUnits);
    order.units.reserve(units.size());
    for (const Json& unit : units) order.units.push_back(read_id(unit));
  }
  if (const auto queued = json.find("queued")) order.queued = queued->boolean();
  if (own) {
    read_own_keys(json, words, order);
    return order;
  }

  takes("type", false);
  takes("data", false);
  const bool in_formation = order.kind == OrderKind::Formation;
  const bool walks = order.kind == OrderKind::Move || order.kind == OrderKind::Patrol;
  if (takes("to", walks || in_formation)) order.to = read_place(json["to"]);
  if (takes("target", order.kind == OrderKind::Follow)) {
    order.target = read_id(json["target"]);
  }
  if (takes("facing", in_formation) && json.find("facing")) {
    order.facing = read_direction(json["facing"]);
  }
  return order;
}

}  // namespace tickmarch::server
