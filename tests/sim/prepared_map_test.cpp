#include "tickmarch/sim/world/prepared_map.h"

#include <gtest/gtest.h>

#include <thread>

#include "tickmarch/maps/navmesh/bake.h"
#include "tickmarch/sim/base/thread_pool.h"
#include "tickmarch/tests/sim/support/chaos.h"

namespace tickmarch::sim {
namespace {

sim::Setup setup_on(Graph graph, Work budget = kDefaultPathBudget) {
  sim::Setup setup = chaos_setup(3, 100, budget);
  setup.graph = graph;
  EXPECT_TRUE(graph == Graph::Grid || maps::bake(setup.map, profiles_of(setup)));
  return setup;
}

std::shared_ptr<const PreparedMap> prepared(const sim::Setup& setup, int thread_count = 1) {
  ThreadPool threads(thread_count);
  return PreparedMap::prepare(setup, threads).value();
}

std::vector<StateHash> hashes_of(const sim::Setup& setup, std::uint64_t seed,
                                 const Execution& execution) {
  World world = World::create(setup, execution).value();
  std::vector<StateHash> hashes;
  for (Tick tick = 0; tick < 150; ++tick) {
    if (execution.map && tick == 70) world = World::load(setup, world.save(), execution).value();
    world.step(chaos_input(setup, seed, tick));
    hashes.push_back(world.hash());
  }
  return hashes;
}

TEST(PreparedMap, WorldsThatShareOneOnDifferentThreadsPlayAsIfEachHadItsOwn) {
  for (const Graph graph : {Graph::Grid, Graph::Navmesh}) {
    const sim::Setup setup = setup_on(graph);
    const Execution sharing{.map = prepared(setup, 3)};
    std::array<std::vector<StateHash>, 3> played;
    {
      std::vector<std::jthread> threads;
      threads.reserve(played.size());
      for (std::size_t seed = 0; seed < played.size(); ++seed)
        threads.emplace_back([&, seed] { played[seed] = hashes_of(setup, seed, sharing); });
    }
    for (std::size_t seed = 0; seed < played.size(); ++seed)
      EXPECT_TRUE(played[seed] == hashes_of(setup, seed, {})) << seed;
  }
}

TEST(PreparedMap, ServesOtherUnitsAndTeamsButNoOtherMapOrSize) {
  const sim::Setup setup = setup_on(Graph::Grid);
  const Execution execution{.map = prepared(setup)};
  const auto serves = [&](auto change) {
    sim::Setup other = setup;
    change(other);
    return World::create(other, execution).has_value();
  };
  EXPECT_TRUE(serves([](sim::Setup& other) {
    other.units.resize(5);
    other.team_graphs = true;
    other.unit_types[0].speed *= 2;
  }));
  EXPECT_FALSE(serves([](sim::Setup& other) { other.map.terrain.set({9, 9}, '7'); }));
  EXPECT_FALSE(serves([](sim::Setup& other) { other.map.links.pop_back(); }));
  EXPECT_FALSE(serves([](sim::Setup& other) { other.unit_types[0].radius *= 2; }));
  EXPECT_FALSE(serves([](sim::Setup& other) { other.movement_classes[0].costs['H'] = 5; }));
  EXPECT_FALSE(serves([](sim::Setup& other) { other.ticks_per_second = 0; }));
}

TEST(PreparedMap, PreparingCanBeCancelled) {
  const std::stop_source stop;
  stop.request_stop();
  for (const Graph graph : {Graph::Grid, Graph::Navmesh}) {
    ThreadPool threads(2);
    const auto map = PreparedMap::prepare(setup_on(graph), threads, stop.get_token());
    ASSERT_FALSE(map);
    EXPECT_EQ(map.error(), "preparing the map was cancelled");
  }
}

// What a navigator answers for some pairs of places, with the work that it spends.
std::vector<std::int64_t> answers_of(const Navigator& navigator, const sim::Setup& setup) {
  std::vector<std::int64_t> answers;
  const std::unique_ptr<Search> search = navigator.make_search();
  for (std::size_t i = 0; i + 1 < setup.units.size(); i += 5) {
    const auto profile = static_cast<ProfileId>(i / 5 % profiles_of(setup).size());
    const Place from = setup.units[i].place;
    Work work = 0;
    const Place goal = navigator.nearest_reachable(profile, from, setup.units[i + 1].place, work);
    answers.push_back(navigator.line_cost(profile, from, goal, work).value_or(-1));
    search->begin(profile, {&from, 1}, goal);
    answers.push_back(work + search->advance(kUnlimitedWork));
    answers.push_back(search->route(0).cost);
  }
  return answers;
}

TEST(Navigator, ACloneOutlivesItsOriginalAndSeesNoneOfItsLaterEdits) {
  for (const Graph graph : {Graph::Grid, Graph::Navmesh}) {
    const sim::Setup setup = setup_on(graph);
    const std::unique_ptr<Navigator> twin = prepared(setup)->navigator().clone();
    std::unique_ptr<Navigator> current = prepared(setup)->navigator().clone();
    const std::vector<std::int64_t> at_first = answers_of(*twin, setup);
    Random random(1);
    for (int round = 0; round < 30; ++round) {
      const Cell low{random.below(50), random.below(50)};
      const maps::Edit edit{static_cast<maps::EditKind>(round % 2), {low, {low.x + 9, low.y + 3}}};
      const Work some = 1 + random.below(5000);
      for (Navigator* navigator : {twin.get(), current.get()}) {
        navigator->edit(edit);
        navigator->repair(some);
      }
      const std::unique_ptr<Navigator> original = std::exchange(current, current->clone());
      original->edit({maps::EditKind::Block, {{0, 20}, {55, 22}}});
      original->repair(kUnlimitedWork);
      ASSERT_EQ(current->repair(kUnlimitedWork), twin->repair(kUnlimitedWork));
      ASSERT_EQ(answers_of(*current, setup), answers_of(*twin, setup)) << "round " << round;
    }
    EXPECT_NE(answers_of(*twin, setup), at_first);
  }
}

}  // namespace
}  // namespace tickmarch::sim
