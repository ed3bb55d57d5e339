// Whole matches with Graph::Navmesh.
#include <gtest/gtest.h>

#include <functional>

#include "tickmarch/sim/world/world.h"
#include "tickmarch/tests/sim/path/mesh/harness.h"

namespace tickmarch::sim {
namespace {

struct Match {
  sim::Setup setup{.graph = Graph::Navmesh, .unit_types = {{.name = "soldier"}}};
  std::vector<TickInput> inputs = std::vector<TickInput>(200);

  explicit Match(maps::Map map) { setup.map = baked(std::move(map), profiles_of(setup)); }

  // Adds a block of units, one a cell, and orders them to `to`.
  void send(Place corner, int across, int down, Place to) {
    Order& order = inputs[0].orders.emplace_back(Order{.to = to});
    for (int i = 0; i < across * down; ++i) {
      order.units.push_back(static_cast<UnitId>(setup.units.size()));
      const Vec2 offset{i % across * kCell, i / across * kCell};
      setup.units.push_back({.place = {corner.at + offset, corner.height}});
    }
  }

  void step(World& world) const {
    world.step(world.tick() < inputs.size() ? inputs[world.tick()] : TickInput{});
  }

  World play(Tick ticks, const std::function<void(const UnitsView&)>& watch = {}) const {
    World world = World::create(setup).value();
    while (world.tick() < ticks) {
      step(world);
      if (watch) watch(world.units());
    }
    return world;
  }

  void expect_gathered(const World& world) const {
    for (const Order& order : inputs[0].orders) {
      const Coord reach = cells(1.5) + isqrt(squared(cells(0.8)) * std::ssize(order.units));
      for (const UnitId unit : order.units) {
        EXPECT_LE(distance(world.units().at(unit), order.to.at), reach) << "unit " << unit;
        EXPECT_EQ(world.units().height[unit], order.to.height) << "unit " << unit;
      }
    }
  }
};

maps::Map walled(int gap_top, int gap_bottom) {
  maps::Map map{maps::Terrain(80, 64)};
  map.terrain.fill({{40, 0}, {41, 63}}, maps::kCliff);
  map.terrain.fill({{40, gap_top}, {41, gap_bottom}}, maps::kPlain);
  return map;
}

Match building_site() {
  Match match(walled(10, 15));
  match.send(at(6.5, 10.5), 6, 6, at(70.5, 12.5));
  match.inputs[60].edits.push_back({maps::EditKind::Clear, {{40, 36}, {41, 41}}});
  match.inputs[80].edits.push_back({maps::EditKind::Block, {{40, 10}, {41, 15}}});
  return match;
}

Match crossing() {
  Match match(bridge_level().map());
  match.send(at(1.5, 4.5), 5, 6, at(44, 26));
  match.send(at(22, 1), 5, 4, at(24, 27));
  return match;
}

TEST(MeshMatch, ACrowdPassesAGap) {
  Match match(walled(30, 33));
  match.send(at(15.5, 22.5), 10, 20, at(65.5, 32.5));
  match.expect_gathered(match.play(1500));
}

TEST(MeshMatch, UnitsTakeANewGapWhenABuildingShutsTheirs) {
  const Match match = building_site();
  match.expect_gathered(match.play(1200));
}

TEST(MeshMatch, CrowdsCrossOverAndUnderTheBridge) {
  const Match match = crossing();
  match.expect_gathered(match.play(1200));
}

TEST(MeshMatch, UnitsOnTheBridgeAndUnderItDoNotCollide) {
  Match match(bridge_level().map());
  match.send(at(18, 16, 4), 1, 1, at(30, 16, 4));
  match.send(at(24, 10), 1, 1, at(24, 22));
  Coord nearest = kCell;
  match.expect_gathered(match.play(100, [&](const UnitsView& units) {
    nearest = std::min(nearest, distance(units.at(0), units.at(1)));
    EXPECT_EQ(units.y[0], cells(16));
    EXPECT_EQ(units.x[1], cells(24));
  }));
  EXPECT_LT(nearest, cells(0.2));
}

TEST(MeshMatch, AGroupTakesATeleporter) {
  maps::Map map = walled(0, -1);
  map.links.push_back({at(20.5, 50.5), at(60.5, 50.5)});
  Match match(map);
  match.send(at(10.5, 10.5), 4, 4, at(70.5, 10.5));
  match.expect_gathered(match.play(1200));
}

TEST(MeshMatch, AGroupDropsFromACliff) {
  LevelMaker level;
  level.floor(at(10, 0), at(30, 20)).box(0, 0, 10, 20, 3).drop(at(10, 15, 3), at(11, 15));
  Match match(level.map());
  match.send(at(2, 2, 3), 3, 3, at(25, 5));
  match.expect_gathered(match.play(400));
}

TEST(MeshMatch, HasTheSameHashOnSevenThreadsAndAfterLoading) {
  for (Match match : {building_site(), crossing()}) {
    match.setup.path_budget = 1500;  // so that saves fall inside searches and repairs
    World alone = World::create(match.setup).value();
    World other = World::create(match.setup, {.threads = 7}).value();
    while (alone.tick() < 200) {
      match.step(alone);
      match.step(other);
      ASSERT_EQ(alone.hash(), other.hash()) << "tick " << alone.tick();
      if (alone.tick() % 20 < 3)
        other = World::load(match.setup, other.save(), {.threads = 7}).value();
    }
  }
}

}  // namespace
}  // namespace tickmarch::sim
