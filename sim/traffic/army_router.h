// Decides what one army does about the traffic ahead. It compares keeping its way with waiting and
// with the BypassPlanner's ways, and carries out the best.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "tickmarch/sim/traffic/bypass_dispatcher.h"
#include "tickmarch/sim/traffic/queue_meter.h"
#include "tickmarch/sim/traffic/traffic_survey.h"

namespace tickmarch::sim {

class ArmyRouter {
 public:
  // What it decides holds for this long.
  static constexpr int kReviewMs = 1'000;

  ArmyRouter(TeamId team, const Setup& setup, const Navigator& navigator, const Units& units,
             OrderQueues& orders, Mover& mover, UnitTrace& trace, Armies& armies,
             TrafficSurvey& survey);

  // Both return the work spent. The first measures the army's way, if it needs a new one.
  Work find_way(Army& army, Tick now);
  Work decide(std::size_t index, Tick now, bool may_search);
  // Ends the army's waiting, queueing and keeping to one side.
  void release(Army& army);
  // For the units that are to go another way.
  std::vector<Dispatch>& dispatches() { return dispatches_; }

 private:
  BypassDispatcher dispatcher();
  void choose(std::size_t index, bool may_search);
  WayFinder finder_for(const Army& army);
  Coord max_extra_length(const Army& army) const;
  std::int32_t min_gain() const {
    return static_cast<std::int32_t>(setup_.ticks_in(tuning_.min_gain_ms));
  }
  bool is_worth_waiting(const Army& army, const Forecast::Wait& wait) const;
  bool may_bypass(const Army& army, const Column& column, const Forecast& forecast) const;
  void take_bypass(std::size_t index, BypassPlan plan, const Forecast& forecast);
  void draw_centre_line(Army& army, const Forecast& forecast);
  void run_queue(Army& army, const Column& column, const Forecast& forecast);
  void lift_pace_limits(Army& army);
  // `other` is the column of the army that hinders it, if one does.
  void trace(const Army& army, TraceKind kind, Hindrance hindrance, std::uint32_t other);

  TeamId team_;
  const Setup& setup_;
  const MovementTuning& tuning_ = setup_.tuning;
  const Navigator& navigator_;
  const Units& units_;
  OrderQueues& orders_;
  Mover& mover_;
  UnitTrace& trace_;
  Armies& armies_;
  TrafficSurvey& survey_;

  // For one call.
  Tick now_ = 0;
  Work work_ = 0;
  QueueMeter meter_;
  std::unique_ptr<Search> search_;
  std::vector<Dispatch> dispatches_;
};

}  // namespace tickmarch::sim
