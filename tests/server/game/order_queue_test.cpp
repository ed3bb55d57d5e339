// A mode's own orders in the engine's queues.
#include <gtest/gtest.h>

#include <algorithm>

#include "tickmarch/tests/server/game/table.h"

namespace tickmarch::server {
namespace {

class OrderQueue : public ::testing::Test {
 protected:
  void enqueue(std::uint8_t label, Place to, std::optional<sim::OrderKind> walk = {}) {
    const sim::Order order{
        .kind = Table::kAim, .queued = true, .units = {unit}, .to = to, .data = {label}};
    table.act([&](game::Game& game) { ASSERT_TRUE(game.enqueue(order, walk)); });
  }
  void queue_move(Place to) {
    ASSERT_EQ(table.send({.queued = true, .units = {unit}, .to = to}), "");
  }
  void end_order(std::size_t index = 0) {
    table.act([&](game::Game& game) { game.end_order(unit, index); });
  }
  std::vector<int> labels_begun() const {
    std::vector<int> labels;
    labels.reserve(table.begun.size());
    for (const sim::Order& order : table.begun) labels.push_back(order.data.at(0));
    return labels;
  }
  bool is_at(Place wanted) { return within(table.game().place_of(unit).at, wanted.at, kCell / 2); }

  Table table{40, 40, false};
  game::UnitId unit = table.spawn(1, Table::kSoldier, place(5, 5));
};

TEST_F(OrderQueue, OwnKindsAndBuiltInOnesWaitInOneLine) {
  queue_move(place(15, 5));
  table.step();
  enqueue(1, place(1, 2));
  queue_move(place(15, 15));
  table.step(10);
  EXPECT_EQ(table.game().order_count(unit), 3);
  EXPECT_EQ(table.game().order_at(unit, 2)->to, place(15, 15));
  EXPECT_FALSE(table.game().order_at(unit, 3));
  EXPECT_TRUE(table.begun.empty());

  table.step(200);
  EXPECT_TRUE(is_at(place(15, 5)));
  ASSERT_EQ(labels_begun(), std::vector{1});
  EXPECT_EQ(table.begun[0].kind, Table::kAim);
  EXPECT_EQ(table.begun[0].to, place(1, 2));

  end_order();
  table.step(100);
  EXPECT_TRUE(is_at(place(15, 15)));
  EXPECT_EQ(table.game().order_count(unit), 0);
}

TEST_F(OrderQueue, SteeringAUnitKeepsItsOrdersAndOnlyTheOrdersWalkIsReported) {
  enqueue(1, place(30, 5), sim::OrderKind::Move);
  enqueue(2, {});
  table.act([&](game::Game& game) { game.move(unit, place(5, 12)); });
  std::size_t reported = 0;
  const auto step = [&](int ticks) {
    for (int i = 0; i < ticks; ++i, reported += table.simulation().events().size()) table.step();
  };
  step(100);
  EXPECT_TRUE(is_at(place(5, 12)));
  EXPECT_FALSE(table.game().busy(unit));
  EXPECT_EQ(table.game().order_count(unit), 2);
  EXPECT_EQ(reported, 0);

  table.act([&](game::Game& game) { game.resume(unit); });
  step(200);
  EXPECT_TRUE(is_at(place(30, 5)));
  EXPECT_EQ(labels_begun(), (std::vector{1, 2}));
  EXPECT_EQ(reported, 1);
}

TEST_F(OrderQueue, SteeringReplacesOrdersThatWereOnlyCommanded) {
  queue_move(place(30, 5));
  queue_move(place(30, 30));
  table.step();
  table.act([&](game::Game& game) { game.move(unit, place(5, 12)); });
  table.step(400);
  EXPECT_TRUE(is_at(place(5, 12)));
}

TEST_F(OrderQueue, AnyOrderCanBeDroppedAndAPlainOneDropsThemAll) {
  for (std::uint8_t label = 1; label <= 4; ++label) enqueue(label, {});
  end_order(3);
  end_order(1);
  end_order(7);
  enqueue(5, {});
  end_order();
  end_order();
  EXPECT_EQ(labels_begun(), (std::vector{1, 3, 5}));
  ASSERT_EQ(table.send({.units = {unit}, .to = place(9, 5)}), "");
  table.step(60);
  EXPECT_TRUE(is_at(place(9, 5)));
  EXPECT_EQ(table.game().order_count(unit), 0);
}

TEST_F(OrderQueue, EndingOrdersAsTheyBeginDoesNotNestTheCalls) {
  const game::UnitId other = table.spawn(1, Table::kSoldier, place(9, 9));
  int depth = 0, deepest = 0;
  table.on_begun = [&](game::Game& game, game::UnitId which) {
    deepest = std::max(deepest, ++depth);
    game.end_order(which);
    --depth;
  };
  table.act([&](game::Game& game) {
    ASSERT_TRUE(game.enqueue({.kind = Table::kAim, .units = {unit, other}}));
  });
  EXPECT_EQ(table.begun.size(), 2);
  EXPECT_EQ(deepest, 1);
}

TEST_F(OrderQueue, AnEndedOrderStaysEnded) {
  enqueue(1, place(30, 5), sim::OrderKind::Move);
  table.act([&](game::Game& game) {
    game.end_order(unit);
    EXPECT_EQ(game.order_count(unit), 0);
    ASSERT_TRUE(game.enqueue({.kind = Table::kAim, .queued = true, .units = {unit}, .data = {2}}));
    EXPECT_EQ(game.order_count(unit), 1);
  });
  EXPECT_EQ(labels_begun(), (std::vector{1, 2}));
}

TEST_F(OrderQueue, AWalkThatEndsInTheTickInWhichItBeginsIsStillAnnounced) {
  enqueue(1, place(9, 5), sim::OrderKind::Formation);
  enqueue(2, place(9, 5), sim::OrderKind::Move);
  table.step(60);
  EXPECT_EQ(labels_begun(), (std::vector{1, 2}));
}

TEST_F(OrderQueue, APatrolThatIsResumedAtItsStartGoesOn) {
  enqueue(1, place(15, 5), sim::OrderKind::Patrol);
  table.step(70);
  table.act([&](game::Game& game) { game.move(unit, place(5, 5)); });
  table.step(60);
  table.act([&](game::Game& game) { game.resume(unit); });
  table.step(30);
  EXPECT_GT(table.game().place_of(unit).at.x, 9 * kCell);
}

TEST_F(OrderQueue, AGroupGathersAtItsGoalBeforeAnOrderWithNoWalk) {
  sim::Order order{.to = place(30, 20)};
  for (int i = 0; i < 25; ++i)
    order.units.push_back(table.spawn(1, Table::kSoldier, {centre_of({5 + i % 5, 18 + i / 5})}));
  table.on_begun = [](game::Game& game, game::UnitId which) { game.hold(which); };
  table.act([&](game::Game& game) {
    ASSERT_TRUE(game.command(order));
    ASSERT_TRUE(game.enqueue({.kind = Table::kAim, .queued = true, .units = order.units}));
  });
  table.step(300);
  Coord sum = 0;
  for (const game::UnitId member : order.units) sum += table.game().place_of(member).at.x;
  EXPECT_NEAR(sum / 25.0 / kCell, 30, 1);
}

TEST_F(OrderQueue, ItHasALimitAndIsSaved) {
  for (int i = 0; i <= sim::kMaxQueuedOrders; ++i) enqueue(static_cast<std::uint8_t>(i), {});
  table.act([&](game::Game& game) {
    EXPECT_EQ(game.enqueue({.kind = Table::kAim, .queued = true, .units = {unit}}).error(),
              "a unit already has 64 queued orders");
  });
  const Simulation loaded =
      Simulation::load(std::make_shared<Scenario>(table.scenario), table.simulation().save())
          .value();
  EXPECT_EQ(loaded.hash(), table.simulation().hash());
  EXPECT_EQ(loaded.game().order_at(unit, 64)->data, std::vector<std::uint8_t>{64});
}

}  // namespace
}  // namespace tickmarch::server
