// What a skirmish keeps for a later version of itself, beyond its fields and its units' orders.
// Saves hold these bytes, so the structs here must stay as they are: to keep more, raise kFormat
// and read the new lists after the old ones.
#pragma once

#include "tickmarch/server/modes/skirmish/state.h"

namespace tickmarch::skirmish {

static_assert(sizeof(Shot) == 28 && sizeof(FatalHit) == 16 && sizeof(CutCell) == 24 &&
                  sizeof(Job) == 20,
              "saves have these as they are; give the old ones other names, and convert");

struct Saved {
  static constexpr std::uint32_t kFormat = 1;

  struct Unit {
    UnitId id = kNoUnit;
    Job job;
    Tick reloaded_at = 0, done_at = kNever;
    std::int32_t unbuilt_ticks = 0;
    game::Teams open_to = 0;
    std::uint16_t is_locked = 0;
    std::uint16_t is_steered = 0;  // by its AI, or by the mode that has heard of its own order
  };
  struct Player {
    std::int32_t had_vital = 0, unseen_kills = 0, unseen_score = 0;
  };

  Saved() = default;
  explicit Saved(const State& state);
  void keep(game::Keeper& keeper);

  std::vector<Unit> units;
  std::array<Player, sim::kMaxPlayers + 1> players{};
  std::vector<Shot> shots;
  std::vector<FatalHit> fatal_hits;
  std::vector<CutCell> cut_cells;
};

// After every unit has been registered. What was saved may be anything.
void recall(Context& ctx, const Saved& saved);

}  // namespace tickmarch::skirmish
