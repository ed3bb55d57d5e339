#include <gtest/gtest.h>

#include <atomic>
#include <cstdlib>
#include <new>

#include "tickmarch/tests/sim/support/scene.h"

namespace {
std::atomic<std::size_t> allocation_count = 0;
}  // namespace

// Not inlined, or g++ takes the free() for a mismatch.
[[gnu::noinline]] void* operator new(std::size_t size, const std::nothrow_t&) noexcept {
  ++allocation_count;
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

}  // namespace
}  // namespace tickmarch::sim
