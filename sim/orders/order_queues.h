// Each unit's queue of orders, and the groups that carry them out.
//
// An order makes one OrderGroup, and puts a UnitOrder that refers to it in the queue of each of its
// units. A group lives until the last of those is dropped, and its sums always cover just those.
// A game mode's own orders wait in the same queues. While one is under way the mode may steer the
// unit itself, for example to chase an enemy. Such a move is an errand, and the unit is then
// diverted: the errand is its current order, and the mode's order stays at the head of its queue.
//
// This class only keeps the books: OrderSystem decides when an order begins and ends.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <vector>

#include "tickmarch/sim/base/bit_set.h"
#include "tickmarch/sim/base/pool.h"
#include "tickmarch/sim/orders/crowd_layout.h"
#include "tickmarch/sim/units.h"

namespace tickmarch::sim {

using GroupId = std::uint32_t;

// What a game mode attaches to an order, and gets back when the order begins.
struct ModeOrder {
  OrderKind kind = OrderKind::Move;
  UnitId target = 0;  // in the mode's ids
  Vec2 facing;
  std::vector<std::uint8_t> data;
  // The order involves no walk of its own. The unit is diverted from when it begins until it ends.
  bool open_ended = false;

  friend bool operator==(const ModeOrder&, const ModeOrder&) = default;
  static void fields(auto& self, auto& archive) {
    archive(self.kind, self.target, self.facing, self.data, self.open_ended);
  }
};

// What the units of one order share.
struct OrderGroup {
  // Sums of squared radii, from which crowd_radius() gives a size: of all members, of those that
  // have arrived, of those that fly, and the greatest that the first has been.
  std::int64_t area = 0, arrived_area = 0, flying_area = 0, peak_area = 0;
  Place goal;
  Place origin;       // the middle of the group: where it began, or for a formation where it is now
  UnitId leader = 0;  // that it follows
  std::uint32_t player = 0;
  std::int32_t priority = 0;  // for Mover::set_group
  std::uint32_t member_count = 0;
  Coord pace = kNoPaceLimit;  // of a formation: its slowest unit's step
  Coord formation_radius = 0;
  std::uint32_t mode_order = kNone;
  std::uint16_t facing = 0;          // of a formation: the Angle at which it ends up
  std::uint16_t has_own_speeds = 0;  // 1 once a member has had one, so that the pace may change
  Tick goal_tick = 0;                // when the goal last moved with the leader
  OrderKind kind = OrderKind::Move;
  std::uint16_t leader_generation = 0;
  // The layouts of its crowds on the ground and in the air, once a unit has come near the goal.
  std::array<std::uint32_t, 2> crowds{kNone, kNone};
};

inline constexpr int kLaneCount = 256;

// One unit's part in a group's order.
struct UnitOrder {
  GroupId group = kNone;
  // A group walks abreast over this width, each unit in a lane from 0 on the left to kLaneCount.
  Coord width = 0;
  std::int32_t lane = kLaneCount / 2;
  Coord depth = 0;                  // how far behind the middle of its formation it marches
  Vec2 formation_slot;              // where it will stand at the end
  bool has_formation_slot = false;  // on a long move it gets one only near the goal
  bool arrived = false;
  bool returning = false;      // on the way back of a patrol
  bool slot_in_crowd = false;  // its formation slot is a plot of a CrowdLayout
};

// Units that have the same number go to the same place on the same ground. It leaves bit 31 clear.
inline std::uint32_t walking_party(const UnitOrder& order, const Body& body) {
  static_assert(kMaxProfiles <= 32 && std::int64_t{kMaxUnits} * (kMaxQueuedOrders + 4) < 1 << 25);
  return order.group << 6 | body.profile << 1 | (order.returning ? 1 : 0);
}

// Whether an order of that kind is complete once the unit is at its goal.
constexpr bool ends_on_arrival(OrderKind kind) {
  return kind == OrderKind::Move || kind == OrderKind::Formation;
}

class OrderQueues {
 public:
  explicit OrderQueues(const Units& units);
  void resize(UnitId unit_count) { resize_all(unit_count, queues_, escorted_); }

  // A move or follow like one that the player has given to other units joins their group, so that
  // all gather as one crowd and do not fight over the spot. Any other order gets a new group, whose
  // member_count is 0.
  GroupId group_for(const Order& order, const ModeOrder* mode_order, TeamId team);
  OrderGroup& operator[](GroupId group) { return groups_[group]; }
  const OrderGroup& operator[](GroupId group) const { return groups_[group]; }
  // Null if the group has none.
  const ModeOrder* mode_order(GroupId group) const {
    const std::uint32_t id = groups_[group].mode_order;
    return id == kNone ? nullptr : &mode_orders_[id];
  }
  bool is_open_ended(GroupId group) const {
    return mode_order(group) && mode_order(group)->open_ended;
  }
  // Whether any group follows a unit or keeps formation.
  bool any_escorted() const { return escorted_count_ != 0; }
  // The units whose current order is to follow, or a formation in which they have yet to arrive.
  const BitSet& escorted() const { return escorted_; }

  // The order at the front. Its group is kNone if the unit has none. A move stays here after the
  // unit has arrived, so that the rest of its group can gather round it.
  const UnitOrder& current(UnitId unit) const { return queues_[unit].current; }
  UnitOrder& current(UnitId unit) { return queues_[unit].current; }
  const UnitOrder& last(UnitId unit) const;
  // How many wait behind the current one.
  std::uint32_t queued_count(UnitId unit) const { return queues_[unit].queued_count; }
  const UnitOrder& queued(UnitId unit, std::uint32_t index) const;
  bool diverted(UnitId unit) const { return queues_[unit].diverted != 0; }
  void set_diverted(UnitId unit, bool diverted) { queues_[unit].diverted = diverted ? 1 : 0; }

  // These need a current order.
  const OrderGroup& group_of(UnitId unit) const { return groups_[current(unit).group]; }
  OrderGroup& group_of(UnitId unit) { return groups_[current(unit).group]; }
  Place goal_of(UnitId unit) const {
    return current(unit).returning ? group_of(unit).origin : group_of(unit).goal;
  }
  // Whether the unit only has to pass near its goal, on the way to another.
  bool passes_through(UnitId unit) const;
  // How near a follower comes to its leader, from centre to centre.
  Coord following_distance(UnitId unit) const;
  void set_arrived(UnitId unit, bool arrived);
  // The layout of the crowd that the unit is to join. Null until make_crowd().
  const CrowdLayout* crowd_of(UnitId unit) const {
    const std::uint32_t id = group_of(unit).crowds[units_.body(unit).flies ? 1 : 0];
    return id == kNone ? nullptr : &crowds_[id];
  }
  CrowdLayout* crowd_of(UnitId unit) {
    const std::uint32_t id = group_of(unit).crowds[units_.body(unit).flies ? 1 : 0];
    return id == kNone ? nullptr : &crowds_[id];
  }
  // Of those that are to be in that crowd.
  std::int64_t crowd_area(UnitId unit) const {
    const OrderGroup& group = group_of(unit);
    return units_.body(unit).flies ? group.flying_area : group.area - group.flying_area;
  }
  // Gives it a blank layout if it has none. Returns a number that no other layout has.
  std::uint32_t make_crowd(UnitId unit);
  // Those that are not in use are blank.
  Pool<CrowdLayout>& crowds() { return crowds_; }

  // Calls change(), which gives the unit another type or owner, and keeps the books right. Each of
  // its orders moves to a group of the new owner's. Those groups that are new are added to `made`.
  void regroup(UnitId unit, const std::function<void()>& change, std::vector<GroupId>& made);
  // Makes the orders to follow this unit, and its own, fail where the two are of different teams.
  void part_from_strangers(UnitId unit);

  void push_back(UnitId unit, const UnitOrder& order);
  void push_front(UnitId unit, const UnitOrder& order);
  void erase_queued(UnitId unit, std::uint32_t index);
  void clear_queued(UnitId unit);
  void drop_current(UnitId unit);
  void replace_current(UnitId unit, const UnitOrder& order);
  // Drops the current order, and takes the first queued one in its place. There must be one.
  void advance(UnitId unit);

  static void fields(auto& self, auto& archive) {
    archive(self.groups_, self.mode_orders_, self.crowds_, self.queues_, self.nodes_, self.recent_,
            self.created_counts_, self.escorted_count_, self.escorted_);
  }

 private:
  // The queued orders are a linked list of nodes.
  struct Queue {
    UnitOrder current;
    std::uint32_t first = kNone, last = kNone;
    std::uint16_t queued_count = 0, diverted = 0;
  };
  struct Node {
    UnitOrder order;
    std::uint32_t next = kNone;
  };

  std::int64_t area_of(UnitId unit) const { return squared(units_.body(unit).radius); }
  void join_group(UnitId unit, const UnitOrder& order);
  void leave_group(UnitId unit, const UnitOrder& order);
  void release(GroupId id);
  GroupId copy_for(UnitId unit, GroupId id, bool is_current);
  std::vector<UnitOrder*> all_orders(UnitId unit);

  const Units& units_;
  Pool<OrderGroup> groups_;
  Pool<ModeOrder> mode_orders_;
  Pool<CrowdLayout> crowds_;
  std::vector<Queue> queues_;
  Pool<Node> nodes_;
  std::vector<GroupId> recent_;  // groups that may be joined, by player and a hash of the goal
  // By team, so that the moment at which a count wraps tells nothing of the other teams.
  std::array<std::uint32_t, kMaxPlayers + 1> created_counts_{};
  std::uint32_t escorted_count_ = 0;
  BitSet escorted_;
};

}  // namespace tickmarch::sim
