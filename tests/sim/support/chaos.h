// A seeded match with a bit of everything: all sizes, classes and orders, links, and edits.
#pragma once

#include <cstdint>

#include "tickmarch/maps/random.h"
#include "tickmarch/sim/world/world.h"

namespace tickmarch::sim {

Setup chaos_setup(std::uint64_t seed, int unit_count, Work path_budget);
// Depends only on the setup, the seed and the tick. Some of its orders are refused.
TickInput chaos_input(const Setup& setup, std::uint64_t seed, Tick tick);
// One step of that input, before which units also join hordes, change their prey, die and come
// back.
void step_with_hordes(World& world, std::uint64_t seed);

}  // namespace tickmarch::sim
