#include "tickmarch/sim/stuck/stuck_detector.h"

#include <algorithm>

namespace tickmarch::sim {

using Verdict = ProgressCheck::Verdict;

void StuckDetector::new_group(GroupId group, Tick now) {
  if (group >= groups_.size()) groups_.resize(group + 1);
  groups_[group] = {.progress_tick = now};
}

void StuckDetector::new_goal(UnitId unit) {
  units_[unit] = {};
  stalled_ticks_[unit] = 0;
}

bool StuckDetector::in_a_queue(UnitId unit, GroupId group, Tick now) const {
  return detours(unit) <= tuning_.max_detours / 2 &&
         now - groups_[group].progress_tick < setup_.ticks_in(tuning_.queue_memory_ms);
}

bool StuckDetector::take_detour_turn(UnitId unit, GroupId group, Tick now) {
  Tick& next_turn = groups_[group].next_detour_tick;
  if (!stalled_for(unit, tuning_.detour_after_ms) || now < next_turn ||
      detours(unit) >= tuning_.max_detours) {
    return false;
  }
  next_turn = now + setup_.ticks_in(tuning_.detour_interval_ms);
  return true;
}

ProgressCheck StuckDetector::check(UnitId unit, const ProgressSample& sample, Tick now) {
  UnitProgress& progress = units_[unit];
  if (sample.free_pace < kShortestStep) {  // it has been told to wait
    new_leg(unit);
    stalled_ticks_[unit] = 0;
    excuse(sample.group, now);
    return {};
  }
  const Coord free_walk = sample.free_pace * static_cast<Coord>(tuning_.progress_check_ticks);
  ProgressCheck check{.held_up = progress.last - sample.to_go < free_walk / 2};
  progress.last = sample.to_go;
  if (progress.best_on_leg == kFar) {
    progress.best_on_leg = sample.to_go;
  } else if (sample.to_go <= progress.best_on_leg - std::min(kCell / 4, free_walk / 2)) {
    progress.best_on_leg = sample.to_go;
    check.verdict = got_nearer(unit, sample, check.held_up, now);
  } else if (check.held_up) {
    check.verdict = stalled(unit, sample, now);
  }
  return check;
}

Verdict StuckDetector::got_nearer(UnitId unit, const ProgressSample& sample, bool held_up,
                                  Tick now) {
  UnitProgress& progress = units_[unit];
  stalled_ticks_[unit] = 0;
  if (!held_up && (!sample.toward_goal || sample.to_go < progress.best_ever)) {
    groups_[sample.group].progress_tick = now;
  }
  // A unit can gain on each of many routes and still get nowhere. So the stuck timer is reset only
  // when it is nearer its goal than ever before.
  if (!sample.toward_goal || sample.to_go > progress.best_ever - kCell / 2) return Verdict::None;
  progress.best_ever = sample.to_go;
  progress.stuck_timer = progress.detours = 0;
  return Verdict::NewBest;
}

Verdict StuckDetector::stalled(UnitId unit, const ProgressSample& sample, Tick now) {
  UnitProgress& progress = units_[unit];
  const GroupProgress& group = groups_[sample.group];
  const Tick elapsed = tuning_.progress_check_ticks;
  if (sample.giving_way) excuse(sample.group, now);
  if (!sample.turning) {
    stalled_ticks_[unit] =
        static_cast<std::uint16_t>(std::min<Tick>(stalled_ticks_[unit] + elapsed, UINT16_MAX));
  }
  const bool excused =
      (!sample.alone && in_a_queue(unit, sample.group, now)) || sample.turning || sample.giving_way;
  const int contagion = group.gave_up_tick > group.progress_tick ? tuning_.give_up_contagion : 1;
  const std::uint32_t before = progress.stuck_timer;
  progress.stuck_timer += elapsed * (excused ? 1 : tuning_.queue_patience * contagion);

  const auto limit = [&](int ms) { return setup_.ticks_in(ms) * tuning_.queue_patience; };
  if (progress.stuck_timer >= limit(tuning_.give_up_ms)) return Verdict::GiveUp;
  const Tick period = limit(tuning_.retry_ms);
  if (progress.stuck_timer / period == before / period) return Verdict::Stalled;
  // Detours come first, since what is in the way may be others who are just as stuck, such as an
  // enemy in a narrow passage.
  return progress.detours < tuning_.max_detours / 2 ? Verdict::TryDetour : Verdict::TryNewRoute;
}

}  // namespace tickmarch::sim
