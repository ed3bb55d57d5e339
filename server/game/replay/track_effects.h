// Effects as the track keeps them. Most are between two units, whose places the track has already.
#pragma once

#include <array>
#include <optional>
#include <span>
#include <vector>

#include "tickmarch/server/game/replay/chunks.h"
#include "tickmarch/server/game/status.h"
#include "tickmarch/sim/world/world.h"

namespace tickmarch::server {

inline constexpr std::size_t kMaxEffectsInChunk = 1 << 18;

struct TrackEffect {
  struct End {
    game::UnitId unit = game::kNoUnit;
    std::optional<Place> place;  // none if it is where the unit is
  };

  sim::Tick tick = 0, ticks = 0;
  std::uint16_t kind = 0;
  game::Teams teams = 0;
  std::array<std::int32_t, 4> values{};
  std::array<End, 2> ends;  // the second may have neither a unit nor a place
};

// In both, `units` are those of the effect's tick.
TrackEffect to_track(const ShownEffect& shown, sim::Tick tick, const sim::UnitsView& units);
// Nothing if it needs the place of a slot that does not exist, as only in a damaged file.
std::optional<ShownEffect> from_track(const TrackEffect& effect, const sim::UnitsView& units);

// replay.fbs describes the coding.
Buffer pack_effects(std::span<const TrackEffect> effects, sim::Tick first_tick);
// False if the bytes are malformed.
bool unpack_effects(Bytes bytes, sim::Tick first_tick, std::vector<TrackEffect>& effects);

}  // namespace tickmarch::server
