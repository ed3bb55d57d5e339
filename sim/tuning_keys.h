// The members of MovementTuning that a rules file or a scenario may set, with their ranges.
//
// A key is kept for ever, and its range may only widen. No value in range overflows at any tick
// rate, and a unit that is near its goal always settles before it would give up.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "tickmarch/sim/tuning.h"

namespace tickmarch::sim {

struct TuningKey {
  // How files write it. A time is in seconds there, and in milliseconds here.
  enum class Kind : std::uint8_t { Time, Count, Switch };

  std::string_view name;
  int MovementTuning::* member;
  Kind kind;
  int low, high;
};

inline constexpr std::array<TuningKey, 8> kTuningKeys = {{
    {"give_up_time", &MovementTuning::give_up_ms, TuningKey::Kind::Time, 5'000, 600'000},
    {"settle_time", &MovementTuning::settle_ms, TuningKey::Kind::Time, 100, 4'000},
    {"avoid_traffic", &MovementTuning::avoid_traffic, TuningKey::Kind::Switch, 0, 1},
    {"split_armies", &MovementTuning::split_armies, TuningKey::Kind::Switch, 0, 1},
    {"bypass_cells", &MovementTuning::bypass_cells, TuningKey::Kind::Count, 0, 256},
    {"bypass_radii", &MovementTuning::bypass_radii, TuningKey::Kind::Count, 0, 16},
    {"min_gain", &MovementTuning::min_gain_ms, TuningKey::Kind::Time, 100, 600'000},
    {"max_wait", &MovementTuning::max_wait_ms, TuningKey::Kind::Time, 0, 600'000},
}};

}  // namespace tickmarch::sim
