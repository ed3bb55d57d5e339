// Runs the units that are due to act in a tick.
//
// Fighters, which are nearly all of them, plan in parallel from the state as the tick found it. The
// plans are carried out in order of slot. Then those act one by one that share more than a plan can
// hold: workers, buildings, and fighters that need a search or have finished an order.
#pragma once

#include "tickmarch/server/modes/skirmish/state.h"

namespace tickmarch::skirmish {

// It holds only scratch memory.
class Planner {
 public:
  void run(Context& ctx);

 private:
  // One job's run of slots.
  struct alignas(64) Part {
    Scratch scratch;
    std::vector<std::uint32_t> due, unplanned;
    std::vector<Plan> plans;  // without those that were carried out at once
    std::uint64_t ais_hash = 0;
  };
  // The teams that have taken a spot beside some unit in a tick.
  struct Claim {
    Tick tick = kNever;
    game::Teams teams = 0;
  };

  static void plan_part(Context& ctx, Part& part, std::uint32_t begin, std::uint32_t end);
  // False if a friend that planned in the same tick may have chosen the same spot.
  bool claim_spot(const Context& ctx, const UnitAi& ai);

  std::vector<Part> parts_;
  std::vector<Claim> claims_;  // by slot
};

}  // namespace tickmarch::skirmish
