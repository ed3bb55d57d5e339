#pragma once

#include <cstdint>
#include <vector>

#include "tickmarch/maps/terrain.h"
#include "tickmarch/sim/setup.h"

namespace tickmarch::sim {

constexpr std::uint16_t team_bit(TeamId team) {
  return static_cast<std::uint16_t>((1U << team) >> 1);
}

inline constexpr int kGenerations = 4096;

// All that enters the simulation in one tick. Edits apply before orders.
struct TickInput {
  std::vector<Order> orders;
  std::vector<maps::Edit> edits;

  friend bool operator==(const TickInput&, const TickInput&) = default;
};

}  // namespace tickmarch::sim
