// A skirmish under fog in which three players give random orders of every kind.
#pragma once

#include <cstdint>

#include "tickmarch/sim/world/world.h"

namespace tickmarch::server {

// The last hash; 0 if too little happened for it to mean anything.
std::uint64_t play_melee(const sim::Execution& execution, bool reload);

}  // namespace tickmarch::server
