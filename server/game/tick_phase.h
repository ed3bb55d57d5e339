// Lets a caller that has a clock time the parts of a tick. The simulation itself has none.
#pragma once

#include <cstdint>
#include <functional>

namespace tickmarch::server {

enum class TickPart : std::uint8_t { Orders, World, Fog, Mode, Recording, Views, Replication };

// Called as each part begins.
using TickWatch = std::function<void(TickPart)>;

inline void begin_part(const TickWatch& watch, TickPart part) {
  if (watch) watch(part);
}

}  // namespace tickmarch::server
