// The other half of game::slot_of().
#pragma once

#include "tickmarch/net/types.h"
#include "tickmarch/server/mode.h"
#include "tickmarch/sim/world/world.h"

namespace tickmarch::server {

// Without fog, clients get the simulation's own ids.
static_assert(game::slot_of(game::kNoUnit) == net::slot_of(net::kNoUnit));

constexpr game::UnitId id_of(std::uint32_t slot, std::uint16_t generation) {
  return slot | game::UnitId{generation} << net::kSlotBits;
}

constexpr game::UnitId id_of(const sim::UnitsView& units, std::uint32_t slot) {
  return id_of(slot, units.generation[slot]);
}

}  // namespace tickmarch::server
