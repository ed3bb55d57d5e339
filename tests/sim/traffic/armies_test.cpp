// Armies that are in each other's way, or that must queue. Most scenes are played twice, with and
// without traffic, and each on both graphs at different tick rates.
#include <gtest/gtest.h>

#include <algorithm>
#include <functional>

#include "tickmarch/maps/bounds.h"
#include "tickmarch/maps/formats/obj.h"
#include "tickmarch/maps/navmesh/bake.h"
#include "tickmarch/tests/sim/support/scene.h"

namespace tickmarch::sim {
namespace {

using Staging = std::function<void(Scene&)>;

class Traffic : public testing::TestWithParam<Graph> {
 protected:
  static Scene stage(const Staging& staging, const MovementTuning& tuning = {}) {
    Scene scene(140, 100);
    scene.setup.graph = GetParam();
    scene.setup.ticks_per_second = GetParam() == Graph::Grid ? 20 : 30;
    scene.setup.tuning = tuning;
    staging(scene);
    if (GetParam() == Graph::Navmesh) {
      EXPECT_TRUE(maps::bake(scene.setup.map, profiles_of(scene.setup)));
    }
    return scene;
  }

  // Plays until every order has ended, and returns the seconds that it took.
  static double play(Scene& scene) {
    const int rate = scene.setup.ticks_per_second;
    do {
      scene.step();
    } while (std::ranges::any_of(
                 scene.world().units().path_state,
                 [](PathState state) { return state != PathState::WaitingForDestination; }) &&
             scene.world().tick() < 150U * rate);
    return static_cast<double>(scene.world().tick()) / rate;
  }

  // The time with traffic, over that without.
  static double time_ratio(const Staging& staging) {
    Scene with = stage(staging), without = stage(staging, {.avoid_traffic = 0});
    const double ratio = play(with) / play(without);
    EXPECT_EQ(with.event_count(EventKind::GaveUp), 0);
    return ratio;
  }

  // How many of the units crossed x = 70 between these two values of y.
  static int count_passing(const Scene& scene, UnitId first, UnitId count, double top,
                           double bottom) {
    int passed = 0;
    for (UnitId unit = first; unit < first + count; ++unit) {
      const std::vector<Vec2>& track = scene.track(unit);
      const auto crossing = std::ranges::adjacent_find(
          track, [](Vec2 a, Vec2 b) { return (a.x < cells(70)) != (b.x < cells(70)); });
      passed += crossing != track.end() && crossing->y > cells(top) && crossing->y < cells(bottom)
                    ? 1
                    : 0;
    }
    return passed;
  }
};

// A wall across the map at x = 70, with gaps that begin at these values of y.
void build_wall(Scene& scene, int thickness, int gap_width, std::initializer_list<int> gaps) {
  const int left = 70 - thickness / 2, right = left + thickness - 1;
  scene.fill({left, 0}, {right, 99});
  for (const int y : gaps) scene.fill({left, y}, {right, y + gap_width - 1}, '.');
}

void crossing(Scene& scene) {
  scene.move(scene.spawn_block({25, 40}, 20, 20), point(110, 50));
  scene.move(scene.spawn_block({60, 5}, 20, 20), point(70, 86));
}

void three_gaps(Scene& scene) {
  build_wall(scene, 2, 3, {34, 49, 64});
  scene.move(scene.spawn_block({30, 40}, 24, 20), point(105, 50));
}

void two_bridges(Scene& scene) {
  build_wall(scene, 16, 4, {40, 53});
  scene.move(scene.spawn_block({25, 35}, 14, 14), point(115, 42));
  scene.move(scene.spawn_block({100, 35}, 14, 14), point(20, 42));
}

void one_bridge(Scene& scene) {
  build_wall(scene, 16, 8, {46});
  scene.move(scene.spawn_block({20, 40}, 20, 20), point(120, 50));
  scene.move(scene.spawn_block({100, 40}, 20, 20), point(20, 50));
}

TEST_P(Traffic, ArmiesThatCrossPassBehindEachOtherOrWait) { EXPECT_LT(time_ratio(crossing), 0.85); }

TEST_P(Traffic, AnArmyWithNoRoomToGoRoundWaitsAtACrossroads) {
  Scene scene = stage([](Scene& staged) {
    for (const int x : {0, 78}) {
      for (const int y : {0, 58}) staged.fill({x, y}, {x + 61, y + 41});
    }
    staged.move(staged.spawn_block({25, 43}, 20, 14), point(120, 50));
    staged.move(staged.spawn_block({63, 5}, 14, 20), point(70, 88));
    staged.execution.traced_unit = 400;
  });
  EXPECT_LT(play(scene), 45);
  EXPECT_EQ(
      std::ranges::count(scene.world().unit_trace(), TraceKind::WaitedForArmy, &TraceEvent::kind),
      1);
  // Neither was dragged into the other's road.
  for (UnitId unit = 280; unit < 560; ++unit) {
    const auto [left, right] = std::ranges::minmax(scene.track(unit), {}, &Vec2::x);
    ASSERT_TRUE(left.x > cells(60) && right.x < cells(80)) << unit;
  }
}

TEST_P(Traffic, OpposedArmiesBothMoveOver) {
  Scene scene = stage([](Scene& staged) {
    staged.move(staged.spawn_block({10, 40}, 20, 20), point(120, 50));
    staged.move(staged.spawn_block({110, 40}, 20, 20), point(20, 50));
  });
  EXPECT_LT(play(scene), 38);
  // Each had its middle at y = 50, and was 20 wide.
  EXPECT_GT(count_passing(scene, 0, 400, 50, 100), 360);
  EXPECT_GT(count_passing(scene, 400, 400, 0, 50), 360);
  EXPECT_EQ(count_passing(scene, 0, 800, 22, 78), 800);
}

TEST_P(Traffic, OpposedArmiesTakeDifferentBridges) {
  Scene scene = stage(two_bridges);
  play(scene);
  EXPECT_EQ(std::abs(count_passing(scene, 0, 196, 40, 44) - count_passing(scene, 196, 196, 40, 44)),
            196);
}

TEST_P(Traffic, OpposedArmiesShareTheOnlyBridgeAndKeepRight) {
  Scene scene = stage(one_bridge);
  scene.execution.traced_unit = 0;
  EXPECT_LT(play(scene), 62);
  EXPECT_GT(count_passing(scene, 0, 400, 49.5, 54), 340);
  EXPECT_GT(count_passing(scene, 400, 400, 46, 50.5), 340);
  EXPECT_EQ(
      std::ranges::count(scene.world().unit_trace(), TraceKind::KeptToOneSide, &TraceEvent::kind),
      1);
}

TEST_P(Traffic, OpposedArmiesPassOnAWindingRoadWithoutStopping) {
  Scene scene = stage([](Scene& staged) {
    staged.fill({45, 0}, {48, 74});
    staged.fill({45, 89}, {139, 99});
    staged.fill({70, 25}, {73, 88});
    staged.move(staged.spawn_block({10, 40}, 20, 20), point(110, 60));
    staged.move(staged.spawn_block({100, 50}, 20, 20), point(20, 45));
  });
  EXPECT_LT(play(scene), 75);
  for (const UnitId first : {0U, 400U}) {
    double walked = 0;
    for (UnitId unit = first; unit < first + 400; ++unit) {
      const std::vector<Vec2>& track = scene.track(unit);
      for (int second = 0, rate = scene.setup.ticks_per_second; second < 30; ++second)
        walked += in_cells(distance(track[second * rate], track[(second + 1) * rate]));
    }
    EXPECT_GT(walked / 400 / 30, 3) << first;  // of 4 cells a second
  }
}

TEST_P(Traffic, AnArmyUsesTheWholeWidthRoundABend) {
  EXPECT_LT(time_ratio([](Scene& scene) {
              scene.fill({68, 0}, {71, 79});
              scene.move(scene.spawn_block({30, 20}, 30, 40), point(105, 35));
            }),
            0.92);
}

TEST_P(Traffic, FastUnitsAreNotLedIntoTheWallOfAHairpin) {
  Scene scene = stage([](Scene& staged) {
    staged.fill({0, 8}, {69, 8});
    staged.fill({0, 24}, {139, 99});
    const std::uint8_t racer = staged.add_type({"racer", cells(0.4), cells(30)});
    staged.move(staged.spawn_block({5, 0}, 40, 7, 1, racer), point(15, 17));
  });
  EXPECT_LT(play(scene), 25);
}

TEST_P(Traffic, NobodyTurnsBackAfterTheLinkAtWhichItWasJammed) {
  Scene scene = stage([](Scene& staged) {
    build_wall(staged, 20, 0, {});
    staged.setup.map.links = {{{point(55.5, 30.5)}, {point(100.5, 30.5)}}};
    const std::uint8_t racer = staged.add_type({"racer", cells(0.4), cells(16)});
    staged.move(staged.spawn_block({20, 22}, 14, 14, 1, racer), point(128, 30));
  });
  play(scene);
  EXPECT_EQ(scene.event_count(EventKind::Arrived), 196);
  for (UnitId unit = 0; unit < 196; ++unit) {
    EXPECT_TRUE(std::ranges::none_of(scene.track(unit), [](Vec2 at) {
      return at.x > cells(70) && at.x < cells(94);
    })) << unit;
  }
}

TEST(TrafficOnALevel, AnArmyClimbsASwitchbackToTheDeckAboveIt) {
  Scene scene(52, 16);
  scene.setup.graph = Graph::Navmesh;
  scene.setup.map = maps::parse_obj(
                        "v 0 0 0\nv 0 0 16\nv 40 0 16\nv 40 0 0\nf 1 2 3 4\n"       // the ground
                        "v 40 0 3\nv 48 2 3\nv 48 2 0\nf 4 5 6 7\n"                 // a ramp
                        "v 48 2 7\nv 52 2 7\nv 52 2 0\nf 7 8 9 10\n"                // a landing
                        "v 40 4 4\nv 40 4 7\nv 48 2 4\nf 11 12 8 13\n"              // a ramp
                        "v 0 4 0\nv 0 4 16\nv 40 4 16\nv 40 4 0\nf 14 15 16 17\n",  // the deck
                        "")
                        .value();
  scene.move(scene.spawn_block({8, 1}, 20, 12), point(8, 8)).to.height = cells(4);
  ASSERT_TRUE(maps::bake(scene.setup.map, profiles_of(scene.setup)));
  scene.step(1'600);
  EXPECT_EQ(scene.event_count(EventKind::Arrived), 240);
  EXPECT_NEAR(scene.world().units().height[0], cells(4), cells(0.5));
}

TEST_P(Traffic, ALargeArmySplitsBetweenGapsAndEndsAsOneBody) {
  Scene scene = stage(three_gaps);
  play(scene);
  for (const int y : {34, 49, 64}) EXPECT_GT(count_passing(scene, 0, 480, y, y + 3), 100) << y;
  double sum = 0;
  for (UnitId unit = 0; unit < 480; ++unit) sum += scene.cells_from(unit, point(105, 50));
  EXPECT_LT(sum / 480, 8.5);  // a packed disc has 6.1
  EXPECT_LT(time_ratio(three_gaps), 0.8);
}

TEST_P(Traffic, SplittingCanBeTurnedOff) {
  Scene scene = stage(three_gaps, {.split_armies = 0});
  play(scene);
  EXPECT_EQ(count_passing(scene, 0, 480, 49, 52), 480);
}

TEST_P(Traffic, AnArmyGoesRoundParkedFriendsAndLeavesThemAlone) {
  Scene scene = stage([](Scene& staged) {
    staged.move(staged.spawn_block({10, 46}, 8, 8), point(125, 50));
    staged.spawn_block({55, 37}, 30, 30, 1, Scene::kSoldier, 0.9);
  });
  EXPECT_LT(play(scene), 35);
  int moved = 0;
  for (UnitId unit = 64; unit < 964; ++unit) moved += scene.cells_walked(unit) > 0.5 ? 1 : 0;
  EXPECT_LT(moved, 30);
}

TEST_P(Traffic, ASmallGroupQueuesAndDoesNotWanderOff) {
  Scene scene = stage([](Scene& staged) {
    build_wall(staged, 6, 3, {20, 90});
    staged.move(staged.spawn_block({48, 12}, 15, 15), point(110, 15));
    staged.move(staged.spawn_block({38, 19}, 5, 4), point(95, 32));
  });
  play(scene);
  EXPECT_EQ(count_passing(scene, 225, 20, 20, 23), 20);
}

TEST_P(Traffic, NobodyFlipsBetweenWays) {
  for (const Staging staging : {crossing, three_gaps, two_bridges}) {
    for (const UnitId unit : {5U, 390U}) {
      Scene scene = stage(staging);
      scene.execution.traced_unit = unit;
      play(scene);
      EXPECT_LE(std::ranges::count_if(scene.world().unit_trace(),
                                      [](const TraceEvent& event) {
                                        return event.kind == TraceKind::Bypassed ||
                                               event.kind == TraceKind::SplitOff;
                                      }),
                1);
    }
  }
}

TEST_P(Traffic, UnitsThatDoNotFitTheOtherGapsKeepToTheWideOne) {
  Scene scene = stage([](Scene& staged) {
    build_wall(staged, 2, 2, {36, 48, 50, 62});
    Group army = staged.spawn_block({30, 40}, 20, 20);
    const std::uint8_t tank = staged.add_type({"tank", cells(1.4), cells(3)});
    for (const UnitId unit : staged.spawn_block({22, 40}, 2, 6, 1, tank, 3.5)) army.push_back(unit);
    staged.move(army, point(105, 50));
  });
  play(scene);
  EXPECT_EQ(scene.event_count(EventKind::Arrived), 412);
  EXPECT_LT(count_passing(scene, 0, 400, 48, 52), 330);
  EXPECT_EQ(count_passing(scene, 400, 12, 48, 52), 12);
}

TEST_P(Traffic, APartWhoseGapIsBuiltOnFindsAnother) {
  Scene scene = stage(three_gaps);
  scene.step(30);
  scene.edit(maps::EditKind::Block, {69, 34}, {70, 36});
  EXPECT_LT(play(scene), 60);
  EXPECT_EQ(scene.event_count(EventKind::Arrived), 480);
}

TEST_P(Traffic, ALongQueuePassesFasterThanACrowdThatPresses) {
  EXPECT_LT(time_ratio([](Scene& scene) {
              build_wall(scene, 2, 4, {48});
              scene.move(scene.spawn_block({22, 30}, 40, 40), point(112, 50));
            }),
            0.95);
}

TEST_P(Traffic, AnArmyIsNotMeteredThroughACrackBesideARock) {
  Scene scene = stage([](Scene& staged) {
    staged.fill({60, 52}, {80, 99});
    staged.fill({68, 47}, {71, 50});
    staged.move(staged.spawn_block({15, 55}, 20, 20), point(120, 65));
  });
  EXPECT_LT(play(scene), 50);  // the crack alone would take 85 s
}

TEST_P(Traffic, AQueueAtAGapThatEnemiesHoldGivesUp) {
  Scene scene = stage([](Scene& staged) {
    build_wall(staged, 2, 3, {49});
    staged.move(staged.spawn_block({40, 40}, 20, 20), point(105, 50));
    staged.order(OrderKind::Hold, staged.spawn_block({69, 49}, 2, 3, 2));
  });
  scene.step(120 * scene.setup.ticks_per_second);
  EXPECT_GT(scene.event_count(EventKind::GaveUp), 380);
}

TEST_P(Traffic, AQueueGoesOnToAGoalThatIsOpenedMeanwhile) {
  Scene scene = stage([](Scene& staged) {
    build_wall(staged, 2, 3, {49});
    staged.fill({95, 35}, {125, 65});
    staged.fill({97, 37}, {123, 63}, '.');
    staged.move(staged.spawn_block({30, 43}, 14, 14), point(110, 50));
  });
  scene.step(60);
  scene.edit(maps::EditKind::Clear, {124, 45}, {125, 55});
  play(scene);
  EXPECT_LT(scene.cells_from(0, point(110, 50)), 13);
  EXPECT_LT(scene.cells_from(195, point(110, 50)), 13);
}

TEST_P(Traffic, AnArmySplitsBetweenTheGapsOfASlantingWall) {
  EXPECT_LT(time_ratio([](Scene& scene) {
              for (int y = 0; y < 100; ++y) {
                if (y < 32 || y > 72 || (y - 32) % 18 > 4) scene.fill({119 - y, y}, {121 - y, y});
              }
              scene.move(scene.spawn_block({25, 8}, 24, 24), point(105, 78));
            }),
            0.9);
}

TEST_P(Traffic, OpposedArmiesCloseUpToPassInAValley) {
  EXPECT_LT(time_ratio([](Scene& scene) {
              scene.fill({0, 34}, {139, 99});
              scene.move(scene.spawn_block({8, 7}, 20, 20), point(122, 17));
              scene.move(scene.spawn_block({112, 7}, 20, 20), point(18, 17));
            }),
            0.85);
}

TEST_P(Traffic, EnemiesChangeNoRoute) {
  const auto track_beside = [](bool enemy_crosses) {
    Scene scene = stage([&](Scene& staged) {
      staged.move(staged.spawn_block({10, 40}, 10, 10), point(120, 45));
      const Group enemy = staged.spawn_block({60, enemy_crosses ? 5 : 85}, 10, 10, 2);
      if (enemy_crosses) staged.move(enemy, point(65, 90));
    });
    scene.step(5 * scene.setup.ticks_per_second);
    return scene.track(0);
  };
  EXPECT_EQ(track_beside(true), track_beside(false));
}

TEST_P(Traffic, AJamIsLedOnlyRoundTheEnemiesThatItsTeamSees) {
  // They stand beyond the gap, and nobody touches them in the time.
  const auto places_with = [](Cell enemies, bool are_seen) {
    Scene scene = stage([&](Scene& staged) {
      build_wall(staged, 2, 3, {49});
      staged.move(staged.spawn_block({52, 42}, 16, 16), point(115, 50));
      staged.order(OrderKind::Hold, staged.spawn_block(enemies, 5, 7, 2));
    });
    scene.step();
    std::vector<std::uint16_t> seen_by(256, team_bit(1));
    seen_by.resize(256 + 35, are_seen ? UINT16_MAX : team_bit(2));
    for (int tick = 0; tick < 3 * scene.setup.ticks_per_second; ++tick)
      scene.world().step({}, seen_by);
    std::vector<Vec2> places(256);
    for (UnitId unit = 0; unit < 256; ++unit) places[unit] = scene.at(unit);
    return places;
  };
  EXPECT_EQ(places_with({83, 47}, false), places_with({130, 5}, false));
  EXPECT_NE(places_with({83, 47}, true), places_with({130, 5}, true));
}

TEST(ManyArmies, ThoseThatHaveNewOrdersDoNotUseUpATeamsLimit) {
  Scene scene(256, 160);
  std::vector<Group> squads;
  squads.reserve(200);
  for (int i = 0; i < 200; ++i)
    squads.push_back(scene.spawn_block({4 + i % 10 * 24, 2 + i / 10 * 8}, 4, 4));
  for (const Coord ahead : {cells(16), cells(15)}) {
    for (const Group& squad : squads) scene.move(squad, scene.at(squad[5]) + Vec2{ahead, 0});
    scene.step(ahead == cells(16) ? 3 : 40);
  }
  // The last squad to be enlisted is an army, so its way is in the forecast.
  const Cell before_it = cell_of(scene.at(squads.back()[5]) + point(3, 0));
  EXPECT_TRUE(std::ranges::any_of(scene.world().traffic_costs(1), [&](const TrafficCost& cost) {
    return cost.forward != Vec2{} && maps::overlap(cost.cells, {before_it, before_it});
  }));
}

TEST_P(Traffic, ALoadedCopyOnOtherThreadsCarriesOnAlike) {
  for (const Staging staging : {crossing, three_gaps, two_bridges, one_bridge}) {
    Scene scene = stage(staging);
    scene.step();
    for (int round = 0; round < 12; ++round) {
      World copy = World::load(scene.setup, scene.world().save(), {.threads = 2}).value();
      EXPECT_FALSE(copy.traffic_costs(1).empty());  // looking must change nothing
      for (int tick = 0; tick < 33; ++tick) {
        scene.step();
        copy.step({});
      }
      ASSERT_EQ(copy.hash().parts, scene.world().hash().parts) << round;
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Graphs, Traffic, testing::Values(Graph::Grid, Graph::Navmesh),
                         [](const auto& graph) {
                           return graph.param == Graph::Grid ? "Grid" : "Navmesh";
                         });

}  // namespace
}  // namespace tickmarch::sim
