#include "tickmarch/sim/orders/order_queues.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "tickmarch/maps/random.h"

namespace tickmarch::sim {
namespace {

constexpr int kRecentGroups = 256;  // for each player

bool is_escorted(OrderKind kind) {
  return kind == OrderKind::Follow || kind == OrderKind::Formation;
}

// Older orders have the right of way. The values step down by two, which leaves the one between
// for a patrol's way back. Units of equal priority do not step round each other, so each team's
// values start at another point of the range.
std::int32_t priority_for(std::uint32_t orders_before, TeamId team) {
  constexpr std::uint32_t kAges = kMaxOrderPriority / 2 - 1;
  const std::uint32_t age = (orders_before + team * (kAges / 4 / kMaxPlayers)) % kAges;
  return kMaxOrderPriority - 2 * static_cast<std::int32_t>(age);
}

}  // namespace

OrderQueues::OrderQueues(const Units& units)
    : units_(units), recent_(kRecentGroups * kMaxPlayers, kNone) {}

GroupId OrderQueues::group_for(const Order& order, const ModeOrder* attached, TeamId team) {
  const bool follows = order.kind == OrderKind::Follow;
  const std::uint16_t leader_generation = follows ? units_.generation[order.target] : 0;
  // A queued order never joins a group, since a unit may have the same waypoint many times.
  const bool joinable = (follows || order.kind == OrderKind::Move) && !order.queued;
  const std::uint64_t key =
      follows ? order.target : static_cast<std::uint64_t>(order.to.at.x) << 24 ^ order.to.at.y;
  GroupId& recent = recent_[(order.player - 1) * kRecentGroups + Random(key).below(kRecentGroups)];
  if (joinable && recent != kNone) {
    const OrderGroup& group = groups_[recent];
    const ModeOrder* its = group.member_count != 0 ? mode_order(recent) : nullptr;
    if (group.member_count != 0 && (its && attached ? *its == *attached : its == attached) &&
        group.kind == order.kind && group.player == order.player &&
        (follows ? group.leader == order.target && group.leader_generation == leader_generation
                 : group.goal == order.to)) {
      return recent;
    }
  }
  const GroupId id = groups_.acquire();
  const std::int32_t priority = priority_for(created_counts_[team]++, team);
  groups_[id] = {.goal = order.to,
                 .leader = follows ? order.target : 0,
                 .player = order.player,
                 .priority = follows ? 1 : priority,  // a follower gives way to its leader
                 .kind = order.kind,
                 .leader_generation = leader_generation};
  if (attached != nullptr) {
    groups_[id].mode_order = mode_orders_.acquire();
    mode_orders_[groups_[id].mode_order] = *attached;
  }
  if (joinable) recent = id;
  if (is_escorted(order.kind)) ++escorted_count_;
  return id;
}

const UnitOrder& OrderQueues::last(UnitId unit) const {
  const Queue& queue = queues_[unit];
  return queue.last == kNone ? queue.current : nodes_[queue.last].order;
}

const UnitOrder& OrderQueues::queued(UnitId unit, std::uint32_t index) const {
  std::uint32_t node = queues_[unit].first;
  for (; index > 0; --index) node = nodes_[node].next;
  return nodes_[node].order;
}

bool OrderQueues::passes_through(UnitId unit) const {
  const OrderKind kind = group_of(unit).kind;
  return kind == OrderKind::Patrol || (kind == OrderKind::Move && queued_count(unit) != 0 &&
                                       !diverted(unit) && !is_open_ended(queued(unit, 0).group));
}

Coord OrderQueues::following_distance(UnitId unit) const {
  return units_.body(unit).radius + units_.body(group_of(unit).leader).radius + kCell / 2;
}

void OrderQueues::set_arrived(UnitId unit, bool arrived) {
  if (current(unit).arrived == arrived) return;
  current(unit).arrived = arrived;
  group_of(unit).arrived_area += arrived ? area_of(unit) : -area_of(unit);
  if (group_of(unit).kind == OrderKind::Formation) escorted_.assign(unit, !arrived);
}

std::uint32_t OrderQueues::make_crowd(UnitId unit) {
  std::uint32_t& id = group_of(unit).crowds[units_.body(unit).flies ? 1 : 0];
  if (id == kNone) id = crowds_.acquire();
  return id;
}

void OrderQueues::join_group(UnitId unit, const UnitOrder& order) {
  OrderGroup& group = groups_[order.group];
  ++group.member_count;
  group.area += area_of(unit);
  if (units_.body(unit).flies) group.flying_area += area_of(unit);
}

void OrderQueues::leave_group(UnitId unit, const UnitOrder& order) {
  OrderGroup& group = groups_[order.group];
  group.area -= area_of(unit);
  if (order.arrived) group.arrived_area -= area_of(unit);
  if (units_.body(unit).flies) group.flying_area -= area_of(unit);
  if (const Body& body = units_.body(unit); order.slot_in_crowd) {
    crowds_[group.crowds[body.flies ? 1 : 0]].vacate(body.radius);
  }
  release(order.group);
}

// Takes one from the group's count of members.
void OrderQueues::release(GroupId id) {
  OrderGroup& group = groups_[id];
  if (--group.member_count != 0) return;
  if (is_escorted(group.kind)) --escorted_count_;
  if (group.mode_order != kNone) mode_orders_.release(group.mode_order);
  for (const std::uint32_t crowd : group.crowds) {
    if (crowd == kNone) continue;
    crowds_[crowd].clear();
    crowds_.release(crowd);
  }
  groups_.release(id);
}

std::vector<UnitOrder*> OrderQueues::all_orders(UnitId unit) {
  std::vector<UnitOrder*> orders;
  if (current(unit).group != kNone) orders.push_back(&current(unit));
  for (std::uint32_t node = queues_[unit].first; node != kNone; node = nodes_[node].next)
    orders.push_back(&nodes_[node].order);
  return orders;
}

// A group like that one, for the unit's new owner. Units that change hands together gather
// together.
GroupId OrderQueues::copy_for(UnitId unit, GroupId id, bool is_current) {
  const OrderGroup old = groups_[id];
  const std::optional<ModeOrder> attached =
      mode_order(id) ? std::optional(*mode_order(id)) : std::nullopt;
  const Order order{.player = units_.player[unit],
                    .kind = old.kind,
                    .queued = !is_current || old.kind == OrderKind::Follow,
                    .to = old.goal,
                    .target = old.leader};
  const GroupId copy = group_for(order, attached ? &*attached : nullptr, units_.team(unit));
  OrderGroup& group = groups_[copy];
  if (group.member_count != 0) return copy;
  group.origin = old.origin;
  group.pace = old.pace;
  group.formation_radius = old.formation_radius;
  group.facing = old.facing;
  group.has_own_speeds = old.has_own_speeds;
  group.leader_generation = old.leader_generation;
  return copy;
}

void OrderQueues::regroup(UnitId unit, const std::function<void()>& change,
                          std::vector<GroupId>& made) {
  const std::vector<UnitOrder*> orders = all_orders(unit);
  for (UnitOrder* order : orders) {
    ++groups_[order->group].member_count;  // which keeps the group alive meanwhile
    leave_group(unit, *order);
    if (std::exchange(order->slot_in_crowd, false)) order->has_formation_slot = false;
  }
  change();
  for (UnitOrder* order : orders) {
    const GroupId old = order->group;
    if (groups_[old].player != units_.player[unit]) {
      order->group = copy_for(unit, old, order == &current(unit));
      if (groups_[order->group].member_count == 0) made.push_back(order->group);
    }
    join_group(unit, *order);
    OrderGroup& group = groups_[order->group];
    group.peak_area = std::max(group.peak_area, group.area);
    if (order->arrived) group.arrived_area += area_of(unit);
    release(old);
  }
}

void OrderQueues::part_from_strangers(UnitId unit) {
  constexpr std::uint16_t kNoGeneration = kGenerations;
  for (GroupId id = 0; any_escorted() && id < groups_.size(); ++id) {
    OrderGroup& group = groups_[id];
    if (group.member_count == 0 || group.kind != OrderKind::Follow || group.leader != unit)
      continue;
    if (units_.team_of(static_cast<PlayerId>(group.player)) != units_.team(unit))
      group.leader_generation = kNoGeneration;
  }
  // regroup() has given it a group of its own for each.
  for (const UnitOrder* order : all_orders(unit)) {
    OrderGroup& group = groups_[order->group];
    if (group.kind == OrderKind::Follow && units_.team(group.leader) != units_.team(unit))
      group.leader_generation = kNoGeneration;
  }
}

void OrderQueues::push_back(UnitId unit, const UnitOrder& order) {
  join_group(unit, order);
  const std::uint32_t node = nodes_.acquire();
  nodes_[node] = {order};
  Queue& queue = queues_[unit];
  (queue.last == kNone ? queue.first : nodes_[queue.last].next) = node;
  queue.last = node;
  ++queue.queued_count;
}

void OrderQueues::push_front(UnitId unit, const UnitOrder& order) {
  join_group(unit, order);
  Queue& queue = queues_[unit];
  const std::uint32_t node = nodes_.acquire();
  nodes_[node] = {order, queue.first};
  queue.first = node;
  if (queue.queued_count++ == 0) queue.last = node;
}

void OrderQueues::erase_queued(UnitId unit, std::uint32_t index) {
  Queue& queue = queues_[unit];
  std::uint32_t before = kNone, node = queue.first;
  for (; index > 0; --index) before = std::exchange(node, nodes_[node].next);
  (before == kNone ? queue.first : nodes_[before].next) = nodes_[node].next;
  if (queue.last == node) queue.last = before;
  --queue.queued_count;
  leave_group(unit, nodes_[node].order);
  nodes_.release(node);
}

void OrderQueues::clear_queued(UnitId unit) {
  while (queued_count(unit) != 0) erase_queued(unit, 0);
  set_diverted(unit, false);
}

void OrderQueues::drop_current(UnitId unit) {
  if (current(unit).group != kNone) leave_group(unit, current(unit));
  current(unit) = {};
  escorted_.reset(unit);
}

void OrderQueues::replace_current(UnitId unit, const UnitOrder& order) {
  join_group(unit, order);
  if (current(unit).group != kNone) leave_group(unit, current(unit));
  current(unit) = order;
  escorted_.assign(unit, is_escorted(groups_[order.group].kind));
}

void OrderQueues::advance(UnitId unit) {
  replace_current(unit, queued(unit, 0));
  erase_queued(unit, 0);
}

}  // namespace tickmarch::sim
