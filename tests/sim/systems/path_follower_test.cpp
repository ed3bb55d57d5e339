#include "tickmarch/sim/route/path_follower.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <array>

#include "tickmarch/tests/sim/systems/field.h"

namespace tickmarch::sim {
namespace {

// The mover never steps here, so each test puts the unit where it wants it.
class Following : public ::testing::Test, public Field {
 protected:
  Following() : Field(one_before_a_wall()) {
    resize_all(1, orders, requests, mover, follower);
    index.add(0);
    mover.add(0);
    orders.push_back(0, {.group = orders.group_for({.to = {kGoal}}, nullptr, 1)});
    orders.advance(0);
    units.fire(0, PathEvent::Ordered);
    follower.start(0);
  }

  static Scene one_before_a_wall() {
    Scene scene(64, 64);
    scene.fill({30, 0}, {30, 40});
    scene.fill({58, 58}, {63, 58});  // a nook in the far corner
    scene.fill({58, 58}, {58, 62});
    scene.spawn(point(10.5, 10.5));
    return scene;
  }
  void run_phases(Work search_budget = kDefaultPathBudget) {
    follower.request_routes(now);
    requests.serve(search_budget, now, threads, [&](SearchJob& job) { follower.take_routes(job); });
    follower.update_corners(kDefaultPathBudget, now++, std::array<std::uint16_t, 1>{}, threads);
    follower.guess_corners(threads);
  }
  void reach_corner() {
    mover.teleport(0, {mover.corner(0)});
    follower.reached_corner(0);
  }
  bool told(FollowEvent::Kind kind) {
    return std::ranges::count(follower.events(), kind, &FollowEvent::kind) != 0;
  }

  static constexpr Vec2 kGoal = point(50.5, 10.5);
  UnitTrace trace{units};
  SpatialIndex index{setup, units};
  TerrainLayers terrain{setup.map.terrain};
  Walls walls{setup, terrain, graphs, units};
  Mover mover{setup, walls, units, index, true};
  RequestQueue requests{units, graphs};
  OrderQueues orders{units};
  LinkTurns links{setup.map.links};
  PathFollower follower{setup, graphs, units, orders, requests, mover, links, trace};
  ThreadPool threads{1};
  Tick now = 0;
};

TEST_F(Following, AUnitHasAGuessUntilItsRouteComes) {
  run_phases(1);
  EXPECT_EQ(follower.state(0).corner, CornerKind::Guess);
  EXPECT_TRUE(units.walking(0));
  EXPECT_FALSE(follower.is_routed(0));
  run_phases();
  EXPECT_TRUE(follower.is_routed(0));
  EXPECT_LT(distance(mover.corner(0), point(30.5, 41.5)), 2 * kCell);
}

TEST_F(Following, CornersLeadRoundTheWallAndEndInOneArrival) {
  for (int corners = 0; corners < 6 && !told(FollowEvent::Kind::Arrived); ++corners) {
    run_phases();
    Work work = 0;
    EXPECT_TRUE(graphs[0].line_cost(0, units.place(0), {mover.corner(0)}, work));
    reach_corner();
  }
  EXPECT_TRUE(told(FollowEvent::Kind::Arrived));
  EXPECT_EQ(units.at(0), kGoal);
  EXPECT_EQ(units.path_state(0), PathState::Finish);
  EXPECT_EQ(follower.corridor(0), nullptr);
}

TEST_F(Following, OnlyABlockOnTheWayAheadCostsTheRoute) {
  run_phases();
  follower.react_to_edit({0, {maps::EditKind::Block, {{2, 50}, {4, 52}}}});
  EXPECT_TRUE(follower.is_routed(0));
  follower.react_to_edit({0, {maps::EditKind::Block, {{29, 41}, {31, 43}}}});
  EXPECT_TRUE(told(FollowEvent::Kind::RouteBlocked));
  EXPECT_EQ(units.path_state(0), PathState::NeedInitPath);
}

TEST_F(Following, OnlyAClearingThatMayShortenTheRouteCostsASearch) {
  run_phases();
  follower.react_to_edit({0, {maps::EditKind::Clear, {{58, 58}, {63, 58}}}});
  EXPECT_TRUE(follower.is_routed(0));
  follower.react_to_edit({0, {maps::EditKind::Clear, {{30, 9}, {30, 11}}}});
  EXPECT_EQ(units.path_state(0), PathState::NeedInitPath);
  EXPECT_NE(follower.corridor(0), nullptr);
}

TEST_F(Following, ALedUnitIsPickedForWhenItReachesItsLeadOrThatHasRunOut) {
  run_phases();
  const Vec2 corner = mover.corner(0), lead = point(14, 10);
  follower.lead_by(0, lead, now + 3);
  run_phases();
  EXPECT_EQ(mover.corner(0), lead);
  EXPECT_EQ(mover.second_corner(0), corner);
  follower.disturb(0);
  EXPECT_EQ(units.path_state(0), PathState::ReadyToMove);
  run_phases();
  run_phases();
  follower.disturb(0);
  run_phases();
  EXPECT_EQ(mover.corner(0), corner);

  follower.lead_by(0, lead, now + 100);
  run_phases();
  reach_corner();
  run_phases();
  EXPECT_EQ(mover.corner(0), corner);
}

TEST_F(Following, AUnitThatCannotGetBackToItsRouteSaysSoAndSearchesAgain) {
  run_phases();
  mover.teleport(0, {point(61.5, 61.5)});
  follower.disturb(0);
  run_phases();
  EXPECT_TRUE(told(FollowEvent::Kind::RouteFailed));
  run_phases();
  EXPECT_TRUE(follower.is_routed(0));
}

}  // namespace
}  // namespace tickmarch::sim
