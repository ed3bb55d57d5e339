#include "tickmarch/server/game/match/map_cache.h"

#include <gtest/gtest.h>

#include <array>
#include <thread>

#include "tickmarch/sim/base/thread_pool.h"

namespace tickmarch::server {
namespace {

Result<MapCache::Map> plain_from(MapCache& cache, int width) {
  sim::Setup setup{.unit_types = {{}}};
  setup.map.terrain = maps::Terrain(width, 100);
  sim::ThreadPool threads(1);
  return cache.get(setup, threads);
}

TEST(MapCache, ThreadsThatAskAtOnceGetOneMap) {
  MapCache cache;
  std::array<MapCache::Map, 4> maps;
  {
    std::vector<std::jthread> threads;
    threads.reserve(maps.size());
    for (MapCache::Map& map : maps)
      threads.emplace_back([&] { map = plain_from(cache, 1000).value(); });
  }
  EXPECT_EQ(std::ranges::count(maps, plain_from(cache, 1000).value()), maps.size());
  EXPECT_NE(plain_from(cache, 999).value(), maps[0]);
}

TEST(MapCache, DropsTheLongestUnwantedOfTheMapsThatNobodyUses) {
  MapCache cache(std::size_t{25} * 100);
  const MapCache::Map in_use = plain_from(cache, 100).value();
  const auto ask = [&](int width) { return std::weak_ptr(plain_from(cache, width).value()); };
  const std::array maps = {ask(10), ask(11), ask(12)};
  ask(10);
  ask(13);
  EXPECT_FALSE(maps[0].expired());
  EXPECT_TRUE(maps[1].expired());
  EXPECT_FALSE(maps[2].expired());
  EXPECT_EQ(plain_from(cache, 100).value(), in_use);
}

TEST(MapCache, OnceCancelledItPreparesNothingMore) {
  MapCache cache;
  ASSERT_TRUE(plain_from(cache, 10));
  cache.cancel();
  EXPECT_TRUE(plain_from(cache, 10));
  EXPECT_FALSE(plain_from(cache, 11));
}

}  // namespace
}  // namespace tickmarch::server
