// Tells whether a unit is getting anywhere, and when it should try something else or give up.
//
// It is given each walker's distance to go every few ticks. A unit that is held up and gets no
// nearer runs up a stuck timer, which is reset only when the unit is nearer its goal than ever
// before. The times are in MovementTuning.
//
// It reads nothing but the samples, and only returns verdicts: StuckRecovery acts on them.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "tickmarch/sim/orders/order_queues.h"
#include "tickmarch/sim/setup.h"

namespace tickmarch::sim {

// What one check sees of a unit that is walking its route.
struct ProgressSample {
  GroupId group = 0;
  bool alone = true;        // its group has no other member
  Coord to_go = 0;          // along its corridor
  Coord free_pace = 0;      // the step that it would take with nobody in the way
  bool toward_goal = true;  // false on a detour that ends short of the goal
  bool giving_way = false;
  bool turning = false;
};

struct ProgressCheck {
  // From Stalled on, the unit was held up and got no nearer.
  enum class Verdict : std::uint8_t {
    None,
    NewBest,  // it is nearer its goal than ever before
    Stalled,
    TryDetour,
    TryNewRoute,
    GiveUp,
  };

  Verdict verdict = Verdict::None;
  bool held_up = false;  // it has covered less than half of a free walk since the last check
};

class StuckDetector {
 public:
  explicit StuckDetector(const Setup& setup) : setup_(setup), tuning_(setup.tuning) {}

  void resize(UnitId unit_count) { resize_all(unit_count, units_, stalled_ticks_); }

  void new_group(GroupId group, Tick now);
  void new_goal(UnitId unit);
  // The unit's distance to go is measured along another line from here on.
  void new_leg(UnitId unit) { units_[unit].last = units_[unit].best_on_leg = kFar; }
  // The map has changed, so its way may be longer than any that it had before.
  void forget_best(UnitId unit) { units_[unit].best_ever = kFar; }
  // A member has a good reason to wait, which counts as progress for its group.
  void excuse(GroupId group, Tick now) { groups_[group].progress_tick = now; }
  void member_gave_up(GroupId group, Tick now) { groups_[group].gave_up_tick = now; }

  // Once for each walker in every MovementTuning::progress_check_ticks.
  ProgressCheck check(UnitId unit, const ProgressSample& sample, Tick now);
  // For a unit that has walked into one that it cannot push: whether to ask for a detour now.
  bool take_detour_turn(UnitId unit, GroupId group, Tick now);

  // By unit: for how long it has been held up without getting nearer.
  std::span<const std::uint16_t> stalled_ticks() const { return stalled_ticks_; }
  bool stalled_for(UnitId unit, int ms) const {
    return stalled_ticks_[unit] >= setup_.ticks_in(ms);
  }
  // For a unit that is not alone: whether it is in a traffic queue, which is to say that its group
  // is making progress and it only has to wait its turn.
  bool in_a_queue(UnitId unit, GroupId group, Tick now) const;
  // How many detours the unit has tried since it was last nearer than ever.
  int detours(UnitId unit) const { return units_[unit].detours; }
  void set_detours(UnitId unit, int count) { units_[unit].detours = count; }

  static void fields(auto& self, auto& archive) {
    archive(self.units_, self.stalled_ticks_, self.groups_);
  }

 private:
  static constexpr Coord kFar = INT32_MAX;

  struct UnitProgress {
    // Distances to go: at the last check, the least on this leg, and the least on any route.
    Coord last = kFar, best_on_leg = kFar, best_ever = kFar;
    // It gains 1 for a tick in which the unit has an excuse, and else `queue_patience`.
    std::uint32_t stuck_timer = 0;
    std::int32_t detours = 0;
  };
  struct GroupProgress {
    Tick progress_tick = 0;  // when a member last got nearer, or was excused
    Tick gave_up_tick = 0, next_detour_tick = 0;
  };

  ProgressCheck::Verdict got_nearer(UnitId unit, const ProgressSample& sample, bool held_up,
                                    Tick now);
  ProgressCheck::Verdict stalled(UnitId unit, const ProgressSample& sample, Tick now);

  const Setup& setup_;
  const MovementTuning& tuning_;
  std::vector<UnitProgress> units_;
  std::vector<std::uint16_t> stalled_ticks_;
  std::vector<GroupProgress> groups_;
};

}  // namespace tickmarch::sim
