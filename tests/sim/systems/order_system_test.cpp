#include "tickmarch/sim/orders/order_system.h"

#include <gtest/gtest.h>

#include "tickmarch/tests/sim/systems/field.h"

namespace tickmarch::sim {
namespace {

class Orders : public ::testing::Test, public Field {
 protected:
  using Events = std::vector<std::pair<OrderEvent::Kind, UnitId>>;
  using enum OrderEvent::Kind;

  Orders() : Field(ten_in_a_column()) { orders.resize(units.size()); }

  static Scene ten_in_a_column() {
    Scene scene(64, 64);
    scene.spawn_block({4, 4}, 1, 10);
    return scene;
  }
  GroupId give(OrderKind kind, const Group& to_units, Vec2 to = {}, bool queued = false) {
    orders.apply({.kind = kind, .queued = queued, .units = to_units, .to = {to}}, nullptr);
    return queues.last(to_units.front()).group;
  }
  // Does what the path follower and the next tick would.
  void finish(UnitId unit, bool arrived = true) {
    units.fire(unit, PathEvent::Ended);
    orders.finished(unit, arrived);
    orders.begin_next_orders(now += 10);
  }
  Events take_events() {
    Events events;
    for (const auto [kind, unit, group] : std::exchange(orders.events(), {})) {
      if (kind != NewGroup) events.emplace_back(kind, unit);
    }
    return events;
  }

  OrderSystem orders{setup, graphs, units};
  const OrderQueues& queues = orders.queues();
  Tick now = 0;
};

TEST_F(Orders, QueuedOnesBeginInTurnAndAPlainOneReplacesThemAll) {
  give(OrderKind::Move, {0}, point(10, 10));
  give(OrderKind::Move, {0}, point(20, 20), true);
  give(OrderKind::Move, {0}, point(30, 30), true);
  EXPECT_EQ(take_events(), (Events{{Walk, 0}, {Queued, 0}, {Queued, 0}}));
  EXPECT_TRUE(queues.passes_through(0));

  finish(0, false);
  EXPECT_EQ(take_events(), (Events{{Walk, 0}}));
  EXPECT_EQ(queues.goal_of(0).at, point(20, 20));

  give(OrderKind::Hold, {0});
  orders.begin_next_orders(now);
  EXPECT_EQ(take_events(), (Events{{Hold, 0}}));
  EXPECT_EQ(queues.queued_count(0), 0);
  EXPECT_FALSE(orders.busy(0));
}

TEST_F(Orders, AQueuedStopTakesNoTickOfItsOwn) {
  give(OrderKind::Move, {0}, point(10, 10));
  give(OrderKind::Stop, {0}, {}, true);
  give(OrderKind::Move, {0}, point(30, 30), true);
  take_events();
  finish(0);
  EXPECT_EQ(take_events(), (Events{{Stand, 0}, {Walk, 0}}));
  EXPECT_EQ(units.path_state(0), PathState::NeedInitPath);
}

TEST_F(Orders, APatrolTurnsAtEachEndUntilItGivesUp) {
  give(OrderKind::Patrol, {0}, point(30, 4.5));
  take_events();
  for (const Vec2 goal : {point(4.5, 4.5), point(30, 4.5), point(4.5, 4.5)}) {
    finish(0);
    EXPECT_EQ(take_events(), (Events{{WalkAgain, 0}}));
    EXPECT_EQ(queues.goal_of(0).at, goal);
  }
  finish(0, false);
  EXPECT_FALSE(orders.busy(0));
}

TEST_F(Orders, MovesToOnePointShareAGroupWhoseSumsFollowItsMembers) {
  const GroupId group = give(OrderKind::Move, {0, 1}, point(30, 30));
  EXPECT_EQ(give(OrderKind::Move, {1, 2}, point(30, 30)), group);
  EXPECT_EQ(take_events(), (Events{{Walk, 0}, {Walk, 1}, {Walk, 2}}));
  const std::int64_t one = squared(units.body(0).radius);
  finish(0);
  EXPECT_EQ(queues[group].area, 3 * one);
  EXPECT_EQ(queues[group].arrived_area, one);
  orders.clear(0);
  EXPECT_EQ(queues[group].area, 2 * one);
  EXPECT_EQ(queues[group].arrived_area, 0);
}

TEST_F(Orders, LanesKeepTheOrderInWhichUnitsStandAndOlderOrdersHaveRightOfWay) {
  const GroupId first = give(OrderKind::Move, {0, 1, 2, 3, 4, 5, 6, 7}, point(60, 8));
  for (UnitId unit = 1; unit < 8; ++unit) {
    EXPECT_GT(queues.current(unit).lane, queues.current(unit - 1).lane);
  }
  const GroupId second = give(OrderKind::Move, {8}, point(60, 9));
  EXPECT_GT(queues[first].priority, queues[second].priority);
}

}  // namespace
}  // namespace tickmarch::sim
