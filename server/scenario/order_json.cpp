#include "tickmarch/server/scenario/order_json.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "tickmarch/server/scenario/json.h"

namespace tickmarch::server {
namespace {

using sim::OrderKind;

constexpr double kFarthest = 1'000'000;  // fits a Coord; the map's own bounds are checked later
constexpr int kMaxId = std::numeric_limits<int>::max();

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

}  // namespace

Place read_place(const Json& json) {
  const std::vector<Json> parts = json.items();
  if (parts.size() != 2 && parts.size() != 3) json.refuse(" must be [x, y] or [x, y, height]");
  return {{read_coord(parts[0]), read_coord(parts[1])},
          parts.size() == 3 ? read_coord(parts[2]) : 0};
}

sim::Order read_order(const Json& json, bool scripted) {
  if (scripted) {
    json.allow_keys({"tick", "player", "order", "units", "to", "queued", "target", "facing"});
  } else {
    json.allow_keys({"order", "units", "to", "queued", "target", "facing"});
  }
  sim::Order order;
  const std::size_t kind = json["order"].one_of(kOrderNames);
  order.kind = static_cast<OrderKind>(kind);
  const std::vector<Json> units = json["units"].items(sim::kMaxUnits);
  order.units.reserve(units.size());
  for (const Json& unit : units) order.units.push_back(unit.integer(0, kMaxId));
  if (const auto queued = json.find("queued")) order.queued = queued->boolean();

  const auto takes = [&](std::string_view key, bool taken) {
    if (const auto value = json.find(key); value && !taken) {
      value->refuse(" has no meaning for a '" + std::string(kOrderNames[kind]) + "' order");
    }
    return taken;
  };
  const bool in_formation = order.kind == OrderKind::Formation;
  const bool walks = order.kind == OrderKind::Move || order.kind == OrderKind::Patrol;
  if (takes("to", walks || in_formation)) order.to = read_place(json["to"]);
  if (takes("target", order.kind == OrderKind::Follow)) {
    order.target = json["target"].integer(0, kMaxId);
  }
  if (takes("facing", in_formation) && json.find("facing")) {
    order.facing = read_direction(json["facing"]);
  }
  return order;
}

Result<sim::Order> parse_order(std::string_view json) {
  try {
    const JsonDocument document(json);
    return read_order(Json(document), false);
  } catch (const JsonError& error) {
    return fail(error.what());
  }
}

}  // namespace tickmarch::server
