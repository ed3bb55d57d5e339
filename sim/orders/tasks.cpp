#include "tickmarch/sim/orders/tasks.h"

#include "tickmarch/maps/random.h"
#include "tickmarch/sim/move/mover.h"

namespace tickmarch::sim {
namespace {

constexpr int kRecentMoves = 1024;

bool is_escorted(OrderKind kind) {
  return kind == OrderKind::Follow || kind == OrderKind::Formation;
}

}  // namespace

Tasks::Tasks(UnitId unit_count) : agendas_(unit_count), recent_moves_(kRecentMoves, kNone) {}

TaskId Tasks::create(const Order& order, Tick now) {
  const std::uint64_t key = std::uint64_t{order.player} << 48 |
                            static_cast<std::uint64_t>(order.to.at.x) << 24 | order.to.at.y;
  TaskId& recent = recent_moves_[Random(key).below(kRecentMoves)];
  if (order.kind == OrderKind::Move && recent != kNone) {
    const Task& task = tasks_[recent];
    if (task.member_count != 0 && task.kind == OrderKind::Move && task.player == order.player &&
        task.goal == order.to) {
      return recent;
    }
  }
  const TaskId id = tasks_.acquire();
  // Older orders have the right of way, and followers never have it over their leader.
  const auto age = static_cast<std::int32_t>(created_count_++ % (kMaxPriority - 1));
  tasks_[id] = {.goal = order.to,
                .leader = order.target,
                .priority = order.kind == OrderKind::Follow ? 1 : kMaxPriority - age,
                .progress_tick = now,
                .kind = order.kind,
                .player = order.player};
  if (order.kind == OrderKind::Move) recent = id;
  if (is_escorted(order.kind)) ++escorted_count_;
  return id;
}

const Assignment& Tasks::last(UnitId unit) const {
  const Agenda& agenda = agendas_[unit];
  return agenda.last == kNone ? agenda.current : queued_[agenda.last].assignment;
}

void Tasks::enqueue(UnitId unit, Coord radius, const Assignment& assignment) {
  Task& task = tasks_[assignment.task];
  ++task.member_count;
  task.area += squared(radius);
  task.peak_area = std::max(task.peak_area, task.area);
  const std::uint32_t node = queued_.acquire();
  queued_[node] = {assignment};
  Agenda& agenda = agendas_[unit];
  (agenda.last == kNone ? agenda.first : queued_[agenda.last].next) = node;
  agenda.last = node;
  ++agenda.queued_count;
}

void Tasks::advance(UnitId unit, Coord radius) {
  Agenda& agenda = agendas_[unit];
  if (agenda.current.task != kNone) {
    set_arrived(unit, radius, false);
    Task& task = tasks_[agenda.current.task];
    task.area -= squared(radius);
    if (--task.member_count == 0) {
      if (is_escorted(task.kind)) --escorted_count_;
      tasks_.release(agenda.current.task);
    }
  }
  agenda.current = {};
  if (agenda.first == kNone) return;
  agenda.current = queued_[agenda.first].assignment;
  queued_.release(agenda.first);
  agenda.first = queued_[agenda.first].next;
  if (--agenda.queued_count == 0) agenda.last = kNone;
}

void Tasks::set_arrived(UnitId unit, Coord radius, bool arrived) {
  Agenda& agenda = agendas_[unit];
  if ((agenda.arrived != 0) == arrived) return;
  agenda.arrived = arrived ? 1 : 0;
  tasks_[agenda.current.task].arrived_area += arrived ? squared(radius) : -squared(radius);
}

}  // namespace tickmarch::sim
