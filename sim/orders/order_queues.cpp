#include "tickmarch/sim/orders/order_queues.h"

#include "tickmarch/maps/random.h"
#include "tickmarch/sim/move/mover.h"

namespace tickmarch::sim {
namespace {

constexpr int kRecentTasks = 256;  // for each player

bool is_escorted(OrderKind kind) {
  return kind == OrderKind::Follow || kind == OrderKind::Formation;
}

}  // namespace

OrderQueues::OrderQueues() : recent_(kRecentTasks * kMaxPlayers, kNone) {}

GroupId OrderQueues::create(const Order& order, TeamId team, std::uint16_t leader_generation,
                            Tick now) {
  const bool follows = order.kind == OrderKind::Follow;
  // Not a queued one: a unit may have the same waypoint in its list many times.
  const bool shareable = (follows || order.kind == OrderKind::Move) && !order.queued;
  const std::uint64_t aim =
      follows ? order.target : static_cast<std::uint64_t>(order.to.at.x) << 24 ^ order.to.at.y;
  GroupId& recent = recent_[(order.player - 1) * kRecentTasks + Random(aim).below(kRecentTasks)];
  if (shareable && recent != kNone) {
    const OrderGroup& task = tasks_[recent];
    if (task.member_count != 0 && task.kind == order.kind && task.player == order.player &&
        (follows ? task.leader == order.target && task.leader_generation == leader_generation
                 : task.goal == order.to)) {
      return recent;
    }
  }
  const GroupId id = tasks_.acquire();
  // Older orders have the right of way, and followers never have it over their leader. Every other
  // value is left for a patrol's way back.
  constexpr std::uint32_t kAges = kMaxPriority / 2 - 1;
  // Teams start apart, since units with one priority are taken for one group.
  const std::uint32_t count = created_counts_[team]++ + team * (kAges / 4 / kMaxPlayers);
  const auto age = static_cast<std::int32_t>(count % kAges * 2);
  tasks_[id] = {.goal = order.to,
                .leader = follows ? order.target : 0,
                .player = order.player,
                .priority = follows ? 1 : kMaxPriority - age,
                .progress_tick = now,
                .kind = order.kind,
                .leader_generation = leader_generation};
  if (shareable) recent = id;
  if (is_escorted(order.kind)) ++escorted_count_;
  return id;
}

const UnitOrder& OrderQueues::last(UnitId unit) const {
  const Agenda& agenda = agendas_[unit];
  return agenda.last == kNone ? agenda.current : queued_[agenda.last].assignment;
}

void OrderQueues::enqueue(UnitId unit, Coord radius, const UnitOrder& assignment) {
  OrderGroup& task = tasks_[assignment.task];
  ++task.member_count;
  task.area += squared(radius);
  if (assignment.has_post != 0) task.posted_area += squared(radius);
  task.peak_area = std::max(task.peak_area, task.area);
  const std::uint32_t node = queued_.acquire();
  queued_[node] = {assignment};
  Agenda& agenda = agendas_[unit];
  (agenda.last == kNone ? agenda.first : queued_[agenda.last].next) = node;
  agenda.last = node;
  ++agenda.queued_count;
}

void OrderQueues::drop(const UnitOrder& assignment, Coord radius) {
  OrderGroup& task = tasks_[assignment.task];
  task.area -= squared(radius);
  if (assignment.has_post != 0) task.posted_area -= squared(radius);
  if (--task.member_count == 0) {
    if (is_escorted(task.kind)) --escorted_count_;
    tasks_.release(assignment.task);
  }
}

void OrderQueues::advance(UnitId unit, Coord radius) {
  Agenda& agenda = agendas_[unit];
  if (agenda.current.task != kNone) {
    set_arrived(unit, radius, false);
    drop(agenda.current, radius);
  }
  agenda.current = {};
  if (agenda.first == kNone) return;
  agenda.current = queued_[agenda.first].assignment;
  queued_.release(agenda.first);
  agenda.first = queued_[agenda.first].next;
  if (--agenda.queued_count == 0) agenda.last = kNone;
}

void OrderQueues::clear_queued(UnitId unit, Coord radius) {
  Agenda& agenda = agendas_[unit];
  for (; agenda.first != kNone; agenda.first = queued_[agenda.first].next) {
    drop(queued_[agenda.first].assignment, radius);
    queued_.release(agenda.first);
  }
  agenda.last = kNone;
  agenda.queued_count = 0;
}

void OrderQueues::set_arrived(UnitId unit, Coord radius, bool arrived) {
  Agenda& agenda = agendas_[unit];
  if ((agenda.arrived != 0) == arrived) return;
  agenda.arrived = arrived ? 1 : 0;
  tasks_[agenda.current.task].arrived_area += arrived ? squared(radius) : -squared(radius);
}

}  // namespace tickmarch::sim
