// Makes small scenes at random, and judges whether the units in one got where they were sent.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "tickmarch/sim/world/world.h"

namespace tickmarch::sim {

struct RandomScene {
  struct TimedOrder {
    Tick tick;
    Order order;
  };

  Setup setup;
  std::vector<TimedOrder> orders;  // no unit is in two
};

// Lanes, dead ends, links, trees or a crossing, on either graph and at one of four tick rates. Up
// to four groups of mixed types go to opposed or neighbouring goals, or into corners and dead ends.
// Idle friends stand in their way, and a few enemies stand where there is room to go round them.
RandomScene random_scene(std::uint64_t seed);

// Plays the scene, and returns the first broken promise, or nothing. The promises are:
// - Each unit that can reach its goal arrives, within kSlowestArrival times the sum of its free
//   walk and its queue. Its queue is the longest free walk of any other unit, and a second for each
//   unit in the scene.
// - It arrives within its order's gathering radius, or at a packed crowd that reaches in that far.
// - Within kTicksToRest of the end of the last order, all stand still. That is in ticks because the
//   contact solver undoes a share of each overlap a tick, whatever the tick rate.
inline constexpr int kSlowestArrival = 3;
inline constexpr Tick kTicksToRest = 200;
std::string play_and_judge(const RandomScene& scene,
                           const std::function<void(const World&)>& after_step = {},
                           const Execution& execution = {});

}  // namespace tickmarch::sim
