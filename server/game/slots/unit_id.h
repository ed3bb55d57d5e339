// Packs a slot and its generation into a game::UnitId. game::slot_of() is the inverse.
#pragma once

#include <cstdint>

#include "tickmarch/server/mode.h"
#include "tickmarch/sim/world/world.h"

namespace tickmarch::server {

inline constexpr int kSlotBits = 20;
static_assert(game::slot_of(game::kNoUnit) == (1U << kSlotBits) - 1);

constexpr game::UnitId id_of(std::uint32_t slot, std::uint16_t generation) {
  return slot | game::UnitId{generation} << kSlotBits;
}

constexpr game::UnitId id_of(const sim::UnitsView& units, std::uint32_t slot) {
  return id_of(slot, units.generation[slot]);
}

}  // namespace tickmarch::server
