#include "tickmarch/tools/bench/march_peer.h"

#include "tickmarch/maps/generate/generate.h"
#include "tickmarch/tools/cli/cpu_time.h"

namespace tickmarch::tools {

Result<CrowdScene> march_of(int units, int map_side, std::uint64_t seed) {
  const Result<maps::Map> map = maps::generate_map({.size = map_side, .players = 4, .seed = seed});
  return map ? march_scene(*map, units, seed) : fail(map.error());
}

TickCost cost_of_march(const CrowdScene& scene) {
  sim::World world = sim::World::create(scene.setup).value();
  TickCost cost;
  for (sim::Tick tick = 0; tick < scene.ticks; ++tick) {
    const CpuTimer timer;
    world.step(scene.input(tick));
    cost.add(timer.elapsed_ms(), scene.ticks);
  }
  return cost;
}

}  // namespace tickmarch::tools
