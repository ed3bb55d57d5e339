#include <gtest/gtest.h>

#include <atomic>
#include <cstdlib>
#include <new>

#include "tickmarch/maps/navmesh/bake.h"
#include "tickmarch/maps/random.h"
#include "tickmarch/sim/base/thread_pool.h"
#include "tickmarch/sim/world/prepared_map.h"
#include "tickmarch/tests/sim/support/scene.h"

namespace {
std::atomic<std::size_t> allocation_count = 0, allocated_bytes = 0;
}  // namespace

// Not inlined, or g++ takes the free() for a mismatch.
[[gnu::noinline]] void* operator new(std::size_t size, const std::nothrow_t&) noexcept {
  ++allocation_count;
  allocated_bytes += size;
  return std::malloc(size == 0 ? 1 : size);
}
[[gnu::noinline]] void* operator new(std::size_t size) {
  if (void* memory = operator new(size, std::nothrow)) return memory;
  throw std::bad_alloc();
}
[[gnu::noinline]] void operator delete(void* memory) noexcept { std::free(memory); }
[[gnu::noinline]] void operator delete(void* memory, std::size_t) noexcept { std::free(memory); }

namespace tickmarch::sim {
namespace {

TEST(World, ASteadyTickAllocatesNothing) {
  Scene scene(200, 64);
  const Group army = scene.spawn_block({4, 4}, 40, 40);
  scene.spawn_block({4, 56}, 100, 4, 2);
  scene.move(army, point(170, 24));
  const std::size_t at_start = allocation_count;
  scene.step(300);  // lists grow until the march has found its shape
  const std::size_t warmed_up = allocation_count;
  ASSERT_GT(warmed_up, at_start);
  for (int tick = 0; tick < 100; ++tick) scene.world().step({});
  EXPECT_EQ(allocation_count, warmed_up);
}

TEST(PreparedMap, AClonePaysOnlyForThePartOfTheMapThatItsEditsChange) {
  for (const Graph graph : {Graph::Grid, Graph::Navmesh}) {
    Scene scene(512, 512);
    Random random(1);
    for (int rock = 0; rock < 1200; ++rock) {
      const Cell low{random.below(508), random.below(508)};
      scene.fill(low, {low.x + 3, low.y + 3});
    }
    scene.setup.graph = graph;
    ASSERT_TRUE(graph == Graph::Grid || maps::bake(scene.setup.map, profiles_of(scene.setup)));
    ThreadPool threads(1);
    const auto map = PreparedMap::prepare(scene.setup, threads).value();
    // What a navigator holds of its own is what a clone of it has to copy.
    const auto own_bytes = [](const Navigator& navigator) {
      const std::size_t before = allocated_bytes;
      const std::unique_ptr<Navigator> copy = navigator.clone();
      return allocated_bytes - before;
    };
    const std::unique_ptr<Navigator> team = map->navigator().clone();
    const auto bytes_after_building = [&](int side) {
      for (int at = 0; at < squared(side / 16); ++at) {
        const Cell low{at % (side / 16) * 16 + 5, at / (side / 16) * 16 + 5};
        team->edit({maps::EditKind::Block, {low, {low.x + 2, low.y + 2}}});
      }
      team->repair(kUnlimitedWork);
      return own_bytes(*team);
    };
    const std::size_t untouched = own_bytes(*team), base = bytes_after_building(64);
    const std::size_t everywhere = bytes_after_building(512);
    EXPECT_LT(untouched, everywhere / 50);
    EXPECT_LT(base, everywhere / 10);
  }
}

}  // namespace
}  // namespace tickmarch::sim
