// Lets a caller that has a clock time the phases of a tick. The simulation itself has none.
#pragma once

#include <cstdint>
#include <functional>

namespace tickmarch::server {

enum class TickPhase : std::uint8_t { Orders, World, Fog, Mode, Recording, Views, Replication };

// Called as each phase begins.
using PhaseCallback = std::function<void(TickPhase)>;

inline void begin_phase(const PhaseCallback& on_phase, TickPhase phase) {
  if (on_phase) on_phase(phase);
}

}  // namespace tickmarch::server
