// Runs the units that are due to act in a tick.
//
// Fighters, which are nearly all of them, plan in parallel from the state as the tick found it.
// Those that need a search plan again, with one job for each team, since a team shares an allowance
// for those. The plans are then carried out in order. Last, those act one by one that do more than
// a plan can hold: workers, buildings, fighters that have finished an order, and those whose
// targets the mode chooses.
#pragma once

#include "tickmarch/server/modes/skirmish/state.h"

namespace tickmarch::skirmish {

// It holds only scratch memory.
class Planner {
 public:
  void run(Context& ctx);

 private:
  // Of one job.
  struct alignas(64) Part {
    Scratch scratch;
    std::vector<std::uint32_t> due, searching, unplanned;  // slots
    std::vector<Plan> plans;  // without those that were carried out at once
    std::uint64_t ais_hash = 0;
  };
  // The teams that have taken a spot beside some unit in a tick.
  struct Claim {
    Tick tick = kNever;
    game::Teams teams = 0;
  };

  static void find_due(const Context& ctx, Part& part, std::uint32_t begin, std::uint32_t end);
  void plan_searchers(const Context& ctx);
  static void plan_part(const Context& shared, Part& part, bool may_search);
  // False if a friend that planned in the same tick may have chosen the same spot.
  bool claim_spot(const Context& ctx, const UnitAi& ai);

  std::vector<Part> parts_;    // one for each team, and then one for each run of slots
  std::vector<Claim> claims_;  // by slot
};

}  // namespace tickmarch::skirmish
