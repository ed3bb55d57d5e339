// Navmeshes of grid maps, against slow and plain answers to the same questions.
#include <gtest/gtest.h>

#include <cmath>
#include <limits>
#include <queue>

#include "tickmarch/maps/load/load_map.h"
#include "tickmarch/tests/sim/path/mesh/harness.h"
#include "tickmarch/tests/support/files.h"

namespace tickmarch::sim {
namespace {

using maps::EditKind;
using maps::Terrain;

constexpr double kNever = std::numeric_limits<double>::infinity();

// In cells, from a point to the nearest wall, up to the radius. `square` measures along the axes.
double clearance(const Terrain& terrain, const Profile& profile, double x, double y, bool square) {
  double least = static_cast<double>(profile.radius) / kCell;
  const int reach = profile.radius / kCell + 1;
  for (int row = static_cast<int>(y) - reach; row <= y + reach; ++row) {
    for (int column = static_cast<int>(x) - reach; column <= x + reach; ++column) {
      if (terrain.factor(profile.costs, {column, row}) != 0) continue;
      const double dx = std::max({column - x, x - column - 1, 0.0});
      const double dy = std::max({row - y, y - row - 1, 0.0});
      least = std::min(least, square ? std::max(dx, dy) : std::hypot(dx, dy));
    }
  }
  return least;
}

struct Walked {
  double clearance = kNever;  // as a share of the radius
  double cost = 0;            // in cells
};

Walked walk(const Terrain& terrain, const Profile& profile, Vec2 from, Vec2 to) {
  const double length = std::hypot(to.x - from.x, to.y - from.y) / kCell;
  const int samples = static_cast<int>(length * 20) + 1;
  Walked walked;
  for (int i = 0; i <= samples; ++i) {
    const double x = (from.x + (to.x - from.x) * (1.0 * i / samples)) / kCell;
    const double y = (from.y + (to.y - from.y) * (1.0 * i / samples)) / kCell;
    walked.clearance = std::min(walked.clearance,
                                clearance(terrain, profile, x, y, false) * kCell / profile.radius);
    walked.cost += terrain.factor(profile.costs, {static_cast<int>(x), static_cast<int>(y)}) *
                   length / (samples + 1);
  }
  return walked;
}

// Dijkstra's search for a square unit, on points half a cell apart.
class Oracle {
 public:
  Oracle(const Terrain& terrain, const Profile& profile)
      : width_(2 * terrain.width() + 1), factors_(width_ * (2 * terrain.height() + 1)) {
    for (int i = 0; i < std::ssize(factors_); ++i) {
      const int x = i % width_, y = i / width_;
      if (clearance(terrain, profile, x / 2.0, y / 2.0, true) * kCell < profile.radius) continue;
      for (const int corner : {0, 1, 2, 3}) {
        const Cell touched{(x - corner % 2) / 2, (y - corner / 2) / 2};
        factors_[i] = std::max(factors_[i], terrain.factor(profile.costs, touched));
      }
      open_.push_back(i);
    }
  }

  bool has_room() const { return !open_.empty(); }
  Place any_place(Random& random) const {
    const int index = open_[random.below(static_cast<int>(open_.size()))], row = index / width_;
    return at(index % width_ / 2.0, row / 2.0);
  }
  void search_from(Place goal) {
    costs_.assign(factors_.size(), kNever);
    std::priority_queue<std::pair<double, int>> queue;
    queue.emplace(costs_[index_of(goal)] = 0, index_of(goal));
    while (!queue.empty()) {
      const auto [negated, here] = queue.top();
      queue.pop();
      for (int step = 0; step < 9 && -negated == costs_[here]; ++step) {
        const int dx = step % 3 - 1, dy = (step / 3 - 1) * width_, next = here + dx + dy;
        if (factors_[next] * factors_[here + dx] * factors_[here + dy] == 0) continue;
        const double cost = costs_[here] + factors_[next] * (dx != 0 && dy != 0 ? 0.7071 : 0.5);
        if (cost < costs_[next]) queue.emplace(-(costs_[next] = cost), next);
      }
    }
  }
  double cost(Place start) const { return costs_[index_of(start)]; }

 private:
  int index_of(Place place) const {
    return 2 * place.at.y / kCell * width_ + 2 * place.at.x / kCell;
  }

  int width_;
  std::vector<int> factors_, open_;
  std::vector<double> costs_;
};

// Returns its cost.
double expect_walkable(const Navigator& navigator, const Terrain& terrain, const Profile& profile,
                       const Route& route) {
  EXPECT_EQ(route.final_count, route.points.size());
  double cost = 0;
  Work work = 0;
  for (std::size_t i = 1; i < route.points.size(); ++i) {
    const Place from = route.points[i - 1].place, to = route.points[i].place;
    const Walked walked = walk(terrain, profile, from.at, to.at);
    EXPECT_GE(walked.clearance, 0.96) << "leg " << i;
    EXPECT_TRUE(navigator.line_cost(0, from, to, work)) << "leg " << i;
    cost += walked.cost;
  }
  return cost;
}

Profile random_profile(Random& random) {
  constexpr std::array kRadii = {0.1, 0.25, 0.4, 0.4, 0.5, 0.7, 1.0, 1.4, 1.5, 2.2};
  Profile profile{random.below(3) == 0 ? maps::amphibious_costs() : maps::land_costs(),
                  cells(kRadii[random.below(kRadii.size())])};
  profile.costs[maps::kSwamp] = static_cast<std::uint8_t>(random.between(1, 5));
  return profile;
}

void compare_with_oracle(const Navigator& navigator, const Terrain& terrain, const Profile& profile,
                         Random& random, std::vector<double>& ratios) {
  Oracle oracle(terrain, profile);
  if (!oracle.has_room()) return;
  const Place goal = oracle.any_place(random);
  oracle.search_from(goal);
  std::vector<Place> starts(random.between(1, 8));
  for (Place& start : starts) start = oracle.any_place(random);
  const auto search = navigator.make_search();
  search->begin(0, starts, goal);
  search->advance(kUnlimitedWork);

  for (std::size_t i = 0; i < starts.size(); ++i) {
    Route& route = search->route(i);
    const double best = oracle.cost(starts[i]);
    Work work = 0;
    const Place nearest = navigator.nearest_reachable(0, starts[i], goal, work);
    // A circle also fits through slanted gaps that a square does not.
    if (best != kNever || profile.radius <= kCell / 2) {
      ASSERT_EQ(route.points.empty(), best == kNever);
      EXPECT_EQ(nearest == goal, best != kNever);
      EXPECT_EQ(navigator.region(0, starts[i]) == navigator.region(0, goal), best != kNever);
    }
    if (route.points.empty()) route = find_route(navigator, starts[i], nearest);
    ASSERT_GE(route.final_count, std::clamp<std::size_t>(route.points.size(), 1, 3));
    navigator.tighten(0, route, UINT32_MAX);
    EXPECT_EQ(route.points.front().place, starts[i]);
    EXPECT_TRUE(route.points.back().place == nearest || route.points.back().place == goal);
    const double cost = expect_walkable(navigator, terrain, profile, route);
    EXPECT_LE(cost, 1.2 * best + 6);
    if (best > 10 && best != kNever) ratios.push_back(cost / best);
  }
}

TEST(MeshOnGrid, AgreesWithDijkstraOnWeightedMapsUnderEdits) {
  std::vector<double> ratios;
  for (int seed = 0; seed < 60 && !HasFailure(); ++seed) {
    Random random(seed);
    const int width = random.between(8, 110), height = random.between(8, 80);
    Terrain terrain = random_terrain(random, width, height);
    const Profile profile = random_profile(random);
    const auto navigator = navigator_for({terrain}, {profile});
    for (int round = 0; round < 6; ++round) {
      SCOPED_TRACE("seed " + std::to_string(seed) + ", round " + std::to_string(round));
      compare_with_oracle(*navigator, terrain, profile, random, ratios);
      for (int edits = random.between(1, 4); edits > 0; --edits) {
        const maps::Edit edit = random_edit(random, terrain);
        terrain.apply(edit);
        navigator->edit(edit);
        navigator->repair(random.below(8000));
      }
      navigator->repair(kUnlimitedWork);
    }
  }
  ASSERT_GT(ratios.size(), 500U);
  double sum = 0;
  for (const double ratio : ratios) sum += ratio;
  EXPECT_LT(sum / static_cast<double>(ratios.size()), 0.99);
}

TEST(MeshOnGrid, LineCostAgreesWithSamplingEvenBeforeARepair) {
  int clear_lines = 0;
  for (int seed = 0; seed < 30; ++seed) {
    Random random(seed);
    Terrain terrain = random_terrain(random, 64, 64);
    const Profile profile = random_profile(random);
    const auto navigator = navigator_for({terrain}, {profile});
    for (int i = 0; i < 200; ++i) {
      if (i % 50 == 49) {
        const maps::Edit edit = random_edit(random, terrain);
        terrain.apply(edit);
        navigator->edit(edit);
      }
      const int reach = i % 2 == 0 ? 5 * kCell : 30 * kCell;
      const Vec2 from{random.below(64 * kCell), random.below(64 * kCell)};
      const Vec2 to{std::max(0, from.x + random.between(-reach, reach)),
                    std::max(0, from.y + random.between(-reach, reach) * (i % 7 != 0))};
      const Walked walked = walk(terrain, profile, from, to);
      Work work = 0;
      const auto cost = navigator->line_cost(0, {from}, {to}, work);
      ASSERT_TRUE(cost ? walked.clearance >= 0.96 : walked.clearance < 1) << seed << " " << i;
      if (!cost) continue;
      ++clear_lines;
      EXPECT_NEAR(static_cast<double>(*cost) / kCell, walked.cost, 0.5);
    }
  }
  EXPECT_GT(clear_lines, 1000);
}

TEST(MeshOnGrid, TakesAGapThatJustFitsAndRefusesOneThatDoesNot) {
  for (const int gap : {1, 2, 3, 4, 7, 15}) {
    for (const int top : {20, 31, 32}) {  // also on the edge of a tile
      Terrain terrain(64, 64);
      terrain.fill({{31, 0}, {32, 63}}, maps::kCliff);
      terrain.fill({{31, top}, {32, top + gap - 1}}, maps::kPlain);
      const auto navigator = navigator_for({terrain}, {land(gap / 2.0), land(gap / 2.0 + 0.01)});
      EXPECT_FALSE(find_route(*navigator, at(10, 10), at(54, 10), 0).points.empty()) << gap;
      EXPECT_TRUE(find_route(*navigator, at(10, 10), at(54, 10), 1).points.empty()) << gap;
    }
  }
}

TEST(MeshOnGrid, DoesNotSlipBetweenDiagonalBlocks) {
  Terrain terrain(70, 70);
  for (int i = 0; i < 70; ++i) terrain.set({i, i}, maps::kCliff);
  const auto navigator = navigator_for({terrain}, {land(0.1)});
  Work work = 0;
  EXPECT_TRUE(find_route(*navigator, at(10.5, 9.5), at(9.5, 10.5)).points.empty());
  const Place nearest = navigator->nearest_reachable(0, at(60, 5), at(20, 40), work);
  EXPECT_GT(nearest.at.x, nearest.at.y);
  EXPECT_LT(distance(nearest.at, at(20, 40).at), cells(15));  // the wall is 14.1 away
}

TEST(MeshOnGrid, AClearingOpensAnOriginalWallAndABlockShutsIt) {
  Terrain terrain(80, 96);
  terrain.fill({{40, 0}, {41, 87}}, maps::kCliff);
  const auto navigator = navigator_for({terrain}, {land()});
  const auto length = [&] {
    return length_in_cells(find_route(*navigator, at(10, 12), at(70, 12)));
  };
  EXPECT_NEAR(length(), 166, 1);
  apply_and_repair(*navigator, {EditKind::Clear, {{40, 36}, {41, 41}}});
  EXPECT_NEAR(length(), 77.7, 1);
  apply_and_repair(*navigator, {EditKind::Block, {{40, 30}, {40, 95}}});
  EXPECT_EQ(length(), 0);
}

TEST(MeshOnGrid, AStartInsideABuildingWalksOutByTheNearestSide) {
  const auto navigator = navigator_for({Terrain(40, 40)}, {land()});
  apply_and_repair(*navigator, {EditKind::Block, {{10, 10}, {19, 19}}});
  const Route route = find_route(*navigator, at(11, 15), at(35, 15));
  ASSERT_GE(route.points.size(), 4U);
  EXPECT_TRUE(within(route.points[1].place.at, at(9.6, 15).at, 8));
  EXPECT_EQ(route.points.back().place, at(35, 15));
}

TEST(MeshOnGrid, TighteningStopsAtALegThatAnEditHasBlocked) {
  Terrain terrain(60, 20);
  for (int i = 1; i <= 5; ++i) {
    terrain.fill({{10 * i, i % 2 * 5}, {10 * i, 14 + i % 2 * 5}}, maps::kCliff);
  }
  const auto navigator = navigator_for({terrain}, {land()});
  const auto search = navigator->make_search();
  search->begin(0, std::array{at(2, 10)}, at(58, 10));
  search->advance(kUnlimitedWork);
  Route& route = search->route(0);
  navigator->edit({EditKind::Block, {{45, 0}, {45, 19}}});
  navigator->tighten(0, route, UINT32_MAX);
  EXPECT_LT(route.points[route.final_count - 1].place.at.x, cells(45));
}

TEST(MeshOnGrid, LinksLeadOneWayAndAreTakenOnlyWhenCheaper) {
  maps::Map map{Terrain(200, 30)};
  map.terrain.fill({{150, 0}, {150, 29}}, maps::kCliff);
  map.terrain.fill({{170, 0}, {170, 29}}, maps::kCliff);
  map.links = {{at(5, 5), at(140, 5)}, {at(145, 20), at(160, 20)}, {at(160, 5), at(190, 5)}};
  const auto navigator = navigator_for(map, {land()});
  const auto hops = [&](Place from, Place to) {
    return std::ranges::count(find_route(*navigator, from, to).points, 1U, &Waypoint::by_link);
  };
  EXPECT_EQ(hops(at(20, 5), at(130, 5)), 1);
  EXPECT_EQ(hops(at(130, 5), at(20, 5)), 0);
  EXPECT_EQ(hops(at(80, 5), at(130, 5)), 0);
  EXPECT_EQ(hops(at(20, 5), at(195, 25)), 3);
  Work work = 0;
  EXPECT_EQ(navigator->nearest_reachable(0, at(20, 5), at(195, 25), work), at(195, 25));
  EXPECT_GT(navigator->nearest_reachable(0, at(195, 25), at(20, 5), work).at.x, cells(171));

  apply_and_repair(*navigator, {EditKind::Block, {{160, 5}, {160, 5}}});
  EXPECT_LT(navigator->nearest_reachable(0, at(20, 5), at(195, 25), work).at.x, cells(170));
  apply_and_repair(*navigator, {EditKind::Clear, {{160, 5}, {160, 5}}});
  EXPECT_EQ(hops(at(20, 5), at(195, 25)), 3);
}

TEST(MeshOnGrid, AGuessLeadsAwayFromTheGoalWhenTheRouteDoes) {
  Terrain terrain(120, 120);
  terrain.fill({{60, 0}, {60, 109}}, maps::kCliff);
  terrain.fill({{10, 30}, {60, 30}}, maps::kCliff);
  const auto navigator = navigator_for({terrain}, {land()});
  EXPECT_LT(navigator->guess(0, at(55, 15), at(70, 15)).at.x, cells(50));
}

TEST(MeshOnGrid, ACostAlongALongCostlySerpentineDoesNotOverflow) {
  Terrain terrain(maps::kMaxMapSide, 255, maps::kHill);
  for (int y = 1; y < 255; y += 2) {
    terrain.fill({{y / 2 % 2, y}, {maps::kMaxMapSide - 2 + y / 2 % 2, y}}, maps::kCliff);
  }
  Profile profile = land();
  profile.costs[maps::kHill] = maps::kMaxFactor;
  const Route route =
      find_route(*navigator_for({terrain}, {profile}), at(0.5, 0.5), at(0.5, 254.5));
  EXPECT_NEAR(length_in_cells(route), 128 * 4095.0, 300);
  EXPECT_NEAR(static_cast<double>(route.cost) / kCell / 16, 128 * 4095.0, 3000);
}

TEST(MeshOnGrid, AUnitThatFitsNowhereHasNoRegionAndNoRoute) {
  const auto navigator = navigator_for({Terrain(3, 1)}, {land(2)});
  Work work = 0;
  EXPECT_EQ(navigator->region(0, at(1, 0.5)), 0U);
  EXPECT_EQ(navigator->nearest_reachable(0, at(1, 0.5), at(2, 0.5), work), at(1, 0.5));
  EXPECT_EQ(navigator->guess(0, at(1, 0.5), at(2, 0.5)), at(1, 0.5));
  EXPECT_TRUE(find_route(*navigator, at(1, 0.5), at(2, 0.5)).points.empty());
}

TEST(MeshOnGrid, IsRightOnPublicMazesRoomsAndNoise) {
  SKIP_WITHOUT_PUBLIC_DATA();
  for (const char* name : {"mazes/maze512-8-0", "rooms/16room_000", "random/random512-35-0"}) {
    SCOPED_TRACE(name);
    const auto map =
        maps::load_map(testing::public_data() / "movingai" / (name + std::string(".map")));
    ASSERT_TRUE(map);
    Random random(1);
    std::vector<double> ratios;
    const auto navigator = navigator_for(*map, {land()});
    for (int i = 0; i < 2; ++i)
      compare_with_oracle(*navigator, map->terrain, land(), random, ratios);
    EXPECT_FALSE(ratios.empty());
  }
}

}  // namespace
}  // namespace tickmarch::sim
