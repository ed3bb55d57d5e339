// Lets a caller that has a clock time the parts of a tick. The simulation itself has none.
#pragma once

#include <cstdint>
#include <functional>

namespace tickmarch::server {

enum class TickPhase : std::uint8_t { Orders, World, Fog, Mode, Recording, Views, Replication };

// Called as each part begins.
using PhaseCallback = std::function<void(TickPhase)>;

inline void begin_phase(const PhaseCallback& watch, TickPhase part) {
  if (watch) watch(part);
}

}  // namespace tickmarch::server
