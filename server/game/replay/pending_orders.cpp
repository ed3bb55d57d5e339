#include "tickmarch/server/game/replay/pending_orders.h"

#include <algorithm>

#include "tickmarch/sim/setup.h"

namespace tickmarch::server {
namespace {

using game::OrderKind;

// A mode's own kinds may take no place in a queue, so there can be more of them than it holds.
constexpr std::size_t kMostForAUnit = 2 * sim::kMaxQueuedOrders;

bool is_built_in(const game::Order& order) { return order.kind < game::own_order(0); }

}  // namespace

// Only the mode knows whether an order of its own ends a walk, so that stays listed before it.
void PendingOrders::add(const game::Order& order, Place origin) {
  const auto first = static_cast<std::uint32_t>(orders_.size());
  // A patrol goes between its goal and wherever it begins, so it must begin there again.
  const bool returns = order.kind == OrderKind::Patrol && !order.queued;
  if (returns) orders_.push_back({.player = order.player, .to = origin});
  orders_.push_back(order);
  orders_.back().units = {};
  orders_.back().queued = order.queued || returns;
  for (const game::UnitId unit : order.units) {
    std::vector<std::uint32_t>& own = by_unit_[unit];
    if (!order.queued) {
      std::erase_if(own, [&](std::uint32_t index) {
        return is_built_in(order) || !is_built_in(orders_[index]);
      });
    }
    for (std::uint32_t index = first; index < orders_.size(); ++index) {
      if (own.empty() || own.back() < index) own.push_back(index);
    }
    if (own.size() > kMostForAUnit) own.erase(own.begin(), own.end() - kMostForAUnit);
  }
}

// The log does not say which order that was. It is taken to be the one with the nearest goal, and
// all before that are done too.
void PendingOrders::end_walk(game::UnitId unit, Vec2 at) {
  const auto found = by_unit_.find(unit);
  if (found == by_unit_.end()) return;
  std::vector<std::uint32_t>& own = found->second;
  const auto kind_of = [&](std::uint32_t index) { return orders_[index].kind; };
  if (std::ranges::count(own, OrderKind::Patrol, kind_of) > 0 && own.size() <= 2) return;
  const auto done = std::ranges::min_element(
      own, {}, [&](std::uint32_t index) { return distance(at, orders_[index].to.at); });
  if (done != own.end()) own.erase(own.begin(), done + 1);
}

std::vector<game::Order> PendingOrders::list() const {
  std::vector<game::Order> orders = orders_;
  for (const auto& [unit, own] : by_unit_) {
    for (const std::uint32_t index : own) orders[index].units.push_back(unit);
  }
  std::erase_if(orders, [](const game::Order& order) { return order.units.empty(); });
  return orders;
}

}  // namespace tickmarch::server
