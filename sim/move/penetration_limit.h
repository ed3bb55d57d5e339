// A hard limit on overlaps, for a crush in which the solver's passes are not enough. It stops the
// units whose steps would take them too deep into others, then those that counted on them to move
// on, and so on.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "tickmarch/sim/base/bit_set.h"
#include "tickmarch/sim/move/agents/agents.h"
#include "tickmarch/sim/move/kernels/kernels.h"

namespace tickmarch::sim {

class PenetrationLimit {
 public:
  // On any thread, for one run of agents.
  static void find(const Kernels& kernels, const Agents::Field& steps, Contacts& contacts,
                   std::uint32_t begin, std::uint32_t end);
  // After find() on every run. Each round stops all that it found at once, so their order does not
  // matter.
  void stop(const Kernels& kernels, Agents::Field& steps, std::span<Contacts> runs);

 private:
  std::vector<std::uint32_t> agents_, blocks_;
  BitSet is_listed_;  // in blocks_
};

}  // namespace tickmarch::sim
