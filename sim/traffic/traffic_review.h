// Reviews one team's traffic, when one of its armies sets out and then every second.
//
// A review measures the armies' ways, and enters the standing units and each army's Forecast in a
// TrafficSurvey. Then the ArmyRouter decides for each army, the smallest first, and the next sees
// what it chose. This is spread over several ticks, so that none of them stands out.
//
// It writes nothing that another team's review reads, so all teams' can run at once.
#pragma once

#include <cstdint>
#include <vector>

#include "tickmarch/sim/traffic/army_router.h"

namespace tickmarch::sim {

class TrafficReview {
 public:
  // `allowance` is the work that it may spend in a tick, on average.
  TrafficReview(TeamId team, Work allowance, const Setup& setup, const NavGraphs& graphs,
                const Units& units, OrderQueues& orders, Mover& mover, UnitTrace& trace,
                Armies& armies);

  // Once a tick. Returns whether advance() has anything to do in it.
  bool begin_tick(Tick now);
  void advance(Tick now);
  // The caller hands these to the PathFollower, and clears the list.
  std::vector<Dispatch>& dispatches() { return router_.dispatches(); }

  static void fields(auto& self, auto& archive) {
    archive(self.stage_, self.cursor_, self.turns_, self.has_new_army_, self.next_tick_,
            self.credit_, self.slice_, self.routine_work_, self.survey_);
  }

 private:
  enum class Stage : std::uint8_t { Idle, FindWays, EnterStanding, EnterArmies, Decide };

  Work most_credit() const { return setup_.path_budget / 2; }
  Work hurried_slice() const { return setup_.path_budget / 32 + 1; }
  bool may_begin(Tick now) const;
  bool is_holding_too_long(Tick now) const;
  void begin(Tick now);
  void take_step(Tick now, Work& work);
  void go_on_to(Stage stage);
  void order_turns();

  TeamId team_;
  Work allowance_;
  const Setup& setup_;
  const Navigator& navigator_;
  const OrderQueues& orders_;
  Armies& armies_;
  Tick period_;

  Stage stage_ = Stage::Idle;
  std::uint32_t cursor_ = 0;          // how far the stage has come
  std::vector<std::uint32_t> turns_;  // the armies' indices, in the order in which they decide
  bool has_new_army_ = false;         // since the last review began
  Tick next_tick_ = 0;
  Work credit_ = most_credit();
  Work slice_ = 0;         // what this review spends in a tick
  Work routine_work_ = 0;  // what it has spent, counting no step as more than a hurried slice
  TrafficSurvey survey_;
  ArmyRouter router_;
};

}  // namespace tickmarch::sim
