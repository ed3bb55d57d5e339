// What is done in a crush, where the passes that share out overlaps are not enough.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "tickmarch/sim/move/agents/agents.h"
#include "tickmarch/sim/move/kernels/kernels.h"

namespace tickmarch::sim {

// Stops the units whose steps would take them too deep into others, then those who counted on them
// to move on, and so on. That puts a hard limit on overlaps.
class PenetrationLimit {
 public:
  // On any thread, for one run of agents.
  static void find(const Kernels& kernels, const Agents::Field& steps, Contacts& contacts,
                   std::uint32_t begin, std::uint32_t end);
  // After find() on every run. Each round stops all that it found at once, so their order is no
  // matter.
  void stop(const Kernels& kernels, Agents::Field& steps, std::span<Contacts> runs);

 private:
  std::vector<std::uint32_t> agents_, blocks_;
};

// How a unit that is wedged between others backs out.
struct Escape {
  std::int16_t x = 0, y = 0;  // the direction
  std::uint8_t ticks_left = 0;
  std::uint8_t allowed = 0;  // once for each order, and again after any progress
};

// How far the agent can squeeze in a direction, up to `most`, given its neighbours' steps. It takes
// half of each gap, since the neighbour may be doing the same.
Coord room_toward(const Contacts& contacts, const Agents::Field& steps, std::uint32_t agent,
                  Vec2 direction, Coord most);

}  // namespace tickmarch::sim
