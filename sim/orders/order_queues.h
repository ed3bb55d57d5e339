// Orders as the units carry them out: a task for each order, and each unit's list of them.
#pragma once

#include <cstdint>
#include <vector>

#include "tickmarch/sim/base/pool.h"
#include "tickmarch/sim/order.h"

namespace tickmarch::sim {

using GroupId = std::uint32_t;

// What the units of one order share.
struct OrderGroup {
  // The sums of the members' squared radii, which give the size of their crowd.
  std::int64_t area = 0, arrived_area = 0, posted_area = 0, peak_area = 0;
  Place goal;
  Place origin;   // the middle of the group: where it began, or for a formation where it is now
  Vec2 arriving;  // the direction in which the group comes to its goal
  UnitId leader = 0;
  std::uint32_t player = 0, padding = 0;
  std::int32_t priority = 0;
  std::uint32_t member_count = 0;
  Coord pace = 0;  // of a formation: its slowest unit's step
  Coord formation_radius = 0;
  Tick progress_tick = 0;  // when a member last got nearer, or had good reason not to
  Tick next_detour_tick = 0;
  Tick goal_tick = 0;  // when the goal last moved with the leader
  Tick gave_up_tick = 0;
  OrderKind kind = OrderKind::Move;
  std::uint16_t leader_generation = 0;
};

inline constexpr int kLaneCount = 256;

// One unit's part in a task.
struct UnitOrder {
  GroupId task = kNone;
  // A group walks abreast over this width, each unit in a lane from 0 on the left to kLaneCount.
  Coord width = 0;
  std::int32_t lane = kLaneCount / 2;
  Coord depth = 0;             // how far behind the middle of its formation it marches
  Vec2 post;                   // where it will stand
  std::uint32_t has_post = 0;  // on a long move it is given one only when it is near
};

// The radius of a packed crowd with that OrderGroup::area.
inline Coord crowd_radius(std::int64_t area) { return isqrt(area * 5 / 3); }

class OrderQueues {
 public:
  OrderQueues();
  void resize(UnitId unit_count) { agendas_.resize(unit_count); }

  // A move or follow like one that the player has given others joins their task, so that all gather
  // as one crowd and do not fight over the spot. The task lives until its last member drops it.
  GroupId create(const Order& order, TeamId team, std::uint16_t leader_generation, Tick now);
  OrderGroup& operator[](GroupId task) { return tasks_[task]; }
  const OrderGroup& operator[](GroupId task) const { return tasks_[task]; }

  // Its task is kNone if the unit has none.
  const UnitOrder& current(UnitId unit) const { return agendas_[unit].current; }
  UnitOrder& current(UnitId unit) { return agendas_[unit].current; }
  const UnitOrder& last(UnitId unit) const;
  std::uint32_t queued_count(UnitId unit) const { return agendas_[unit].queued_count; }
  bool arrived(UnitId unit) const { return agendas_[unit].arrived != 0; }
  // Whether any task follows or keeps formation, and so needs looking after on the way.
  bool any_escorted() const { return escorted_count_ != 0; }

  void enqueue(UnitId unit, Coord radius, const UnitOrder& assignment);
  // Drops the current assignment; the first queued one, if any, takes its place.
  void advance(UnitId unit, Coord radius);
  void clear_queued(UnitId unit, Coord radius);
  void set_arrived(UnitId unit, Coord radius, bool arrived);

  static void fields(auto& self, auto& archive) {
    archive(self.tasks_, self.agendas_, self.queued_, self.recent_, self.created_counts_,
            self.escorted_count_);
  }

 private:
  struct Agenda {
    UnitOrder current;
    std::uint32_t first = kNone, last = kNone;
    std::uint16_t queued_count = 0, arrived = 0;
  };
  struct Queued {
    UnitOrder assignment;
    std::uint32_t next = kNone;
  };

  void drop(const UnitOrder& assignment, Coord radius);

  Pool<OrderGroup> tasks_;
  std::vector<Agenda> agendas_;
  Pool<Queued> queued_;
  std::vector<GroupId> recent_;  // by player and a hash of the goal
  // By team, so that when a count wraps tells nothing of the others.
  std::array<std::uint32_t, kMaxPlayers + 1> created_counts_{};
  std::uint32_t escorted_count_ = 0;
};

}  // namespace tickmarch::sim
