// What the engine itself tells clients and replays of each unit and player, beside the mode's
// fields. Each is a column of whole numbers, in which 0 is the usual value.
#pragma once

#include <cstddef>
#include <cstdint>

#include "tickmarch/server/mode.h"

namespace tickmarch::server {

// These are plain enums because they are indices. The wire and replays carry them, so add only at
// the end.
enum UnitStatus : std::uint8_t {
  // 0 while it faces the way that it moves, or last moved. Else 1 + an angle in 256ths of a turn,
  // from +x toward +y.
  kFacingStatus,
  kFlagsStatus,
  kSpeedStatus,      // 0 for its type's
  kSightStatus,      // 0 for its type's, and else 1 + its sight
  kDetectionStatus,  // the range
  kCarrierStatus,    // 1 + the id of the unit that it is stowed in, which wraps kNoUnit to 0
  kOpenToStatus,     // of a gate: game::Teams
  kUnitStatusCount,
};
inline constexpr std::int32_t kCloakedFlag = 1, kFrozenFlag = 2, kStowedFlag = 4;

enum PlayerStatus : std::uint8_t {
  kAlliesStatus,     // game::Teams, without its own
  kSightFromStatus,  // the teams that share their sight with its team
  kControlsStatus,   // bit n for each player n that shares control with it
  kPlayerStatusCount,
};

// An effect as the engine has taken it: each end has its place, whether or not it has a unit.
struct ShownEffect {
  game::Effect effect;
  game::Teams teams = 0;  // that get it under fog
};

inline constexpr std::size_t kMaxEffectsInTick = 4096;

}  // namespace tickmarch::server
