#pragma once

#include <cstdint>
#include <span>

#include "tickmarch/sim/types.h"

namespace tickmarch::server {

// The units of one view at one tick, as arrays indexed by the view's own slots. The arrays may grow
// from tick to tick, but never shrink.
struct UnitFrame {
  sim::Tick tick = 0;
  std::span<const Coord> x, y, height;
  std::span<const sim::PlayerId> player;  // 0 for an empty slot
  std::span<const std::uint8_t> type;
  std::span<const std::uint16_t> generation;
  std::span<const std::span<const std::int32_t>> fields;  // one for each of the mode's unit_fields
  // The last tick in which any field of the slot changed. Only a view under fog keeps these.
  std::span<const sim::Tick> field_ticks;
  std::span<const std::span<const std::int32_t>> status{};  // one for each UnitStatus
  // No earlier than the last tick in which the slot's status changed.
  std::span<const sim::Tick> status_ticks{};
};

}  // namespace tickmarch::server
