// Navmeshes of 3D levels.
#include <gtest/gtest.h>

#include "tickmarch/tests/sim/path/mesh/harness.h"

namespace tickmarch::sim {
namespace {

// Follows a route with slide(), as a unit would. Returns the places on the way.
std::vector<Place> follow(const Navigator& navigator, const Route& route) {
  std::vector<Place> places{route.points.at(0).place};
  Work work = 0;
  for (std::size_t i = 1; i < route.points.size(); ++i) {
    const auto [corner, by_link] = route.points[i];
    if (by_link != 0) places.push_back(corner);
    EXPECT_TRUE(by_link != 0 || navigator.line_cost(0, route.points[i - 1].place, corner, work))
        << i;
    for (int steps = 0; steps < 1000 && !within(places.back().at, corner.at, 20); ++steps) {
      const Vec2 rest = corner.at - places.back().at;
      const Vec2 step = with_length(rest, std::min(length(rest), kCell / 5));
      places.push_back(navigator.slide(0, places.back(), places.back().at + step));
    }
    EXPECT_TRUE(within(places.back().at, corner.at, 20)) << i;
    EXPECT_NEAR(places.back().height, corner.height, cells(0.5)) << i;
  }
  return places;
}

Coord highest(const std::vector<Place>& places) {
  return std::ranges::max(places, {}, &Place::height).height;
}

TEST(MeshOnLevel, OneRouteCrossesTheBridgeAndAnotherPassesUnderIt) {
  const auto navigator = navigator_for(bridge_level().map(), {land()});
  ASSERT_TRUE(navigator->has_floors());
  EXPECT_EQ(highest(follow(*navigator, find_route(*navigator, at(3, 3), at(45, 29)))), cells(4));
  const Route under = find_route(*navigator, at(24, 2), at(24, 30));
  EXPECT_EQ(under.points.size(), 2U);
  EXPECT_EQ(highest(follow(*navigator, under)), 0);
}

TEST(MeshOnLevel, HeightPicksTheNearestFloor) {
  const auto navigator = navigator_for(bridge_level().map(), {land()});
  EXPECT_EQ(navigator->region(0, at(24, 16, 2.5)), navigator->region(0, at(3, 3)));
  EXPECT_EQ(navigator->region(0, at(24, 16, 1.5)), navigator->region(0, at(24, 2)));
  EXPECT_NE(navigator->region(0, at(3, 3)), navigator->region(0, at(24, 2)));
  Work work = 0;
  EXPECT_EQ(navigator->nearest_reachable(0, at(3, 3), at(24, 16, 9), work), at(24, 16, 4));
  EXPECT_EQ(navigator->nearest_reachable(0, at(3, 3), at(24, 16, 0), work), at(24, 16, 4));
  EXPECT_FALSE(navigator->line_cost(0, at(24, 10), at(24, 16, 4), work));
  EXPECT_EQ(navigator->line_cost(0, at(4, 16), at(24, 16, 4), work), cells(20));
}

TEST(MeshOnLevel, AUnitSlidesAlongTheEdgeOfTheBridgeWithoutFalling) {
  const auto navigator = navigator_for(bridge_level().map(), {land()});
  Place place = at(18, 16, 4);
  for (int i = 0; i < 10; ++i) place = navigator->slide(0, place, place.at + Vec2{kCell, kCell});
  EXPECT_EQ(place.height, cells(4));
  EXPECT_NEAR(place.at.x, cells(28), 20);
  EXPECT_NEAR(place.at.y, cells(17.6), 5);
}

TEST(MeshOnLevel, ARampUpTo45DegreesIsWalkableAndASteeperOneIsNot) {
  for (const double rise : {1.0, 4.0, 5.0}) {
    LevelMaker level;
    level.floor(at(0, 0), at(8, 6)).floor(at(8, 0), at(12, 6, rise));
    level.floor(at(12, 0, rise), at(20, 6, rise));
    const auto navigator = navigator_for(level.map(), {land()});
    EXPECT_EQ(find_route(*navigator, at(2, 3), at(18, 3, rise)).points.empty(), rise > 4) << rise;
  }
}

TEST(MeshOnLevel, AUnitClimbsAKerbAndASlopeInOneStep) {
  LevelMaker level;
  level.floor(at(0, 0), at(8, 4, 4)).floor(at(0, 4, 0.5), at(8, 8, 4.5));
  const Vec2 to = at(4.05, 4.05).at;
  EXPECT_EQ(navigator_for(level.map(), {land()})->slide(0, at(3.95, 3.95, 2), to).at, to);
}

TEST(MeshOnLevel, ADropLeadsDownACliffButNotUp) {
  LevelMaker level;
  level.floor(at(10, 0), at(30, 20)).box(0, 0, 10, 20, 3);
  EXPECT_TRUE(
      find_route(*navigator_for(level.map(), {land()}), at(2, 2, 3), at(25, 2)).points.empty());
  const auto navigator = navigator_for(level.drop(at(10, 15, 3), at(11, 15)).map(), {land()});
  const Route down = find_route(*navigator, at(2, 2, 3), at(25, 2));
  ASSERT_EQ(down.points.size(), 4U);
  EXPECT_EQ(down.points[1].place.height, cells(3));
  EXPECT_EQ(down.points[2], (Waypoint{at(11, 15), 1}));
  EXPECT_TRUE(find_route(*navigator, at(25, 2), at(2, 2, 3)).points.empty());
}

TEST(MeshOnLevel, ADoorBetweenWallsFitsAUnitOfItsOwnWidth) {
  LevelMaker level;
  level.floor(at(0, 0), at(20, 20)).box(9, 0, 10, 12, 1.5).box(9, 13, 10, 20, 1.5);
  const auto navigator = navigator_for(level.map(), {land(0.5), land(0.55)});
  follow(*navigator, find_route(*navigator, at(2, 2), at(18, 2), 0));
  EXPECT_TRUE(find_route(*navigator, at(2, 2), at(18, 2), 1).points.empty());
}

TEST(MeshOnLevel, MaterialsSetCosts) {
  LevelMaker level;
  level.floor(at(0, 0), at(40, 20)).floor(at(10, 0), at(30, 14), "GrassyHill.001");
  const auto navigator = navigator_for(level.map(), {land()});
  EXPECT_EQ(navigator->factor_at(0, at(20, 10)), 2);
  for (const Place place : follow(*navigator, find_route(*navigator, at(2, 10), at(38, 10)))) {
    EXPECT_EQ(navigator->factor_at(0, place), 1);
  }
}

TEST(MeshOnLevel, ABuildingBlocksEveryFloorUntilItIsCleared) {
  const auto navigator = navigator_for(bridge_level().map(), {land()});
  const CellRect site{{20, 14}, {27, 17}};
  for (const maps::EditKind kind : {maps::EditKind::Block, maps::EditKind::Clear}) {
    apply_and_repair(*navigator, {kind, site});
    const bool blocked = kind == maps::EditKind::Block;
    EXPECT_EQ(find_route(*navigator, at(3, 3), at(45, 29)).points.empty(), blocked);
    EXPECT_EQ(find_route(*navigator, at(24, 2), at(24, 30)).points.empty(), blocked);
  }
}

TEST(MeshOnLevel, WhatFliesIgnoresTheFloors) {
  const auto navigator = navigator_for(bridge_level().map(), {{maps::air_costs(), kCell}});
  EXPECT_EQ(find_route(*navigator, at(3, 3), at(45, 29)).points.size(), 2U);
}

TEST(MeshOnLevel, EveryRouteOnRandomLevelsCanBeFollowed) {
  int climbs = 0;
  for (int seed = 0; seed < 40 && !HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    LevelMaker level;
    level.floor(at(0, 0), at(40, 40));
    for (int i = 0; i < 6; ++i) {
      const double x = random.below(200) / 10.0, y = random.below(330) / 10.0;
      const double wide = random.between(20, 60) / 10.0, rise = random.between(5, 50) / 10.0;
      level.floor(at(x, y), at(x + 7, y + wide, rise));
      level.floor(at(x + 7, y, rise), at(x + 18, y + wide, rise), i == 0 ? "hill" : "plain");
      if (i % 2 == 0) level.box(y, x, y + wide, x + 1.3, rise);
    }
    const maps::Map map = level.map();
    const auto navigator = navigator_for(map, {land(random.between(2, 12) / 10.0)});
    for (int i = 0; i < 24; ++i) {
      if (i % 8 == 7) apply_and_repair(*navigator, random_edit(random, map.terrain));
      const auto anywhere = [&] {
        return Place{{random.below(40 * kCell), random.below(40 * kCell)}, random.below(6 * kCell)};
      };
      Work work = 0;
      const Place near = anywhere(), from = navigator->nearest_reachable(0, near, near, work);
      const Place to = navigator->nearest_reachable(0, from, anywhere(), work);
      const Route route = find_route(*navigator, from, to);
      ASSERT_FALSE(route.points.empty()) << i;
      EXPECT_EQ(route.points.back().place, to);
      climbs += highest(follow(*navigator, route)) > 2 * kCell ? 1 : 0;
    }
  }
  EXPECT_GT(climbs, 50);
}

}  // namespace
}  // namespace tickmarch::sim
