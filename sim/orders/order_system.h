// Turns players' orders into each unit's current one, and moves on to its next when that ends.
//
// It owns the OrderQueues, and lays each group out. It fires the path machine's events that begin
// and end an order, but knows nothing of routes: it lists what must happen as OrderEvents, which
// the World hands to the PathFollower and the Mover.
#pragma once

#include <cstdint>
#include <vector>

#include "tickmarch/maps/result.h"
#include "tickmarch/sim/base/bit_set.h"
#include "tickmarch/sim/nav/nav_graphs.h"
#include "tickmarch/sim/orders/layout.h"
#include "tickmarch/sim/orders/order_queues.h"

namespace tickmarch::sim {

struct OrderEvent {
  enum class Kind : std::uint8_t {
    NewGroup,   // `group` has been made, with the unit as its first member
    Walk,       // the unit has begun an order that has a goal
    WalkAgain,  // it sets out again under the same order, whose goal has moved
    Stand,      // it has begun a stop
    Hold,       // it has begun a hold
    Queued,     // it has another order after this one, so it need not stop at its goal
  };
  Kind kind;
  UnitId unit;
  GroupId group = kNone;
};

class OrderSystem {
 public:
  OrderSystem(const Setup& setup, const NavGraphs& graphs, Units& units)
      : setup_(setup), graphs_(graphs), units_(units), queues_(units), layout_(units) {}

  void resize(UnitId unit_count) {
    resize_all(unit_count, queues_, turned_tick_, unannounced_, layout_);
    reserve_mapped(events_, unit_count + 1);
  }

  // Why the order cannot be carried out, in words for the player.
  Result<void> check(const Order& order) const;
  // These take an order that has passed check().  `mode_order` may be null.
  void apply(const Order& order, const ModeOrder* mode_order);
  // For one unit. If its order is a mode's, that waits until resume(); otherwise this is apply().
  void divert(const Order& errand);
  void resume(UnitId unit);
  // The unit's order of that index is dropped. If that is 0, it begins its next or else stops.
  void end_order(UnitId unit, std::uint32_t index);
  // Drops all of a unit's orders, before it is removed.
  void clear(UnitId unit);
  // As OrderQueues::regroup().
  void regroup(UnitId unit, const std::function<void()>& change);
  // Sends the unit to its group's goal, which has moved.
  void walk_again(UnitId unit) { set_out(unit, OrderEvent::Kind::WalkAgain); }

  // Notes that the unit has stopped walking. Its order ends in the next begin_next_orders().
  void finished(UnitId unit, bool arrived);
  // For each unit that has finished, begins its next order or the next leg of its patrol.
  void begin_next_orders(Tick now);
  // Whether it has somewhere to go, now or after its current order.
  bool busy(UnitId unit) const;
  // The orders that it has yet to complete. The one of index 0 is under way, or ended in the last
  // step. A diverted unit's errand is not counted.
  std::uint32_t order_count(UnitId unit) const {
    return queues_.queued_count(unit) + (is_current_under_way(unit) ? 1 : 0);
  }
  GroupId order_at(UnitId unit, std::uint32_t index) const;
  // A unit that has begun a mode's order since it was last returned, or kNone.
  UnitId take_begun();

  OrderQueues& queues() { return queues_; }
  const OrderQueues& queues() const { return queues_; }
  // In the order in which they happened. The caller clears the list.
  std::vector<OrderEvent>& events() { return events_; }

  static void fields(auto& self, auto& archive) {
    archive(self.queues_, self.turned_tick_, self.finished_, self.begun_, self.unannounced_);
  }

 private:
  Result<void> check_target(const Order& order) const;
  bool has_order(UnitId unit) const {
    return units_.path_state(unit) != PathState::WaitingForDestination;
  }
  // Whether a queued order goes behind another.
  bool must_wait(UnitId unit) const { return has_order(unit) || queues_.queued_count(unit) != 0; }
  // Whether another order begins when the current one ends.
  bool has_next(UnitId unit) const {
    return queues_.queued_count(unit) != 0 && !queues_.diverted(unit);
  }
  bool is_current_under_way(UnitId unit) const;
  Place starting_place(const Order& order, UnitId unit) const;
  Place gather_marchers(const Order& order);
  void give(const Order& order, const ModeOrder* mode_order, bool is_errand);
  // Announces the first queued order, and then diverts the unit or calls advance_and_move().
  void begin_next_order(UnitId unit);
  void advance_and_move(UnitId unit);
  void move(UnitId unit);
  void stand(UnitId unit, OrderEvent::Kind kind);
  void set_out(UnitId unit, OrderEvent::Kind kind);

  const Setup& setup_;
  const NavGraphs& graphs_;
  Units& units_;
  OrderQueues queues_;
  std::vector<Tick> turned_tick_;  // by unit: when its patrol last turned round
  std::vector<UnitId> finished_, begun_;
  BitSet unannounced_;  // the units in begun_, less those whose order has since been replaced
  std::vector<OrderEvent> events_;
  GroupLayout layout_;  // scratch: of the order that is being applied
};

}  // namespace tickmarch::sim
