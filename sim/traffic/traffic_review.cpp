#include "tickmarch/sim/traffic/traffic_review.h"

#include <algorithm>
#include <numeric>
#include <tuple>
#include <utility>

namespace tickmarch::sim {

TrafficReview::TrafficReview(TeamId team, Work allowance, const Setup& setup,
                             const NavGraphs& graphs, const Units& units, OrderQueues& orders,
                             Mover& mover, UnitTrace& trace, Armies& armies)
    : team_(team),
      allowance_(allowance),
      setup_(setup),
      navigator_(graphs[graphs.id_of_team(team)]),
      orders_(orders),
      armies_(armies),
      period_(std::max<Tick>(setup.ticks_in(ArmyRouter::kReviewMs), 1)),
      survey_(team, setup.map.terrain, units, armies),
      router_(team, setup, navigator_, units, orders, mover, trace, armies, survey_) {}

bool TrafficReview::begin_tick(Tick now) {
  credit_ = std::min(credit_ + allowance_, most_credit());
  return stage_ != Stage::Idle || armies_.has_recruits(team_) || may_begin(now) ||
         is_holding_too_long(now);
}

// A new army brings the review forward only while the team has work to spare.
bool TrafficReview::may_begin(Tick now) const {
  return stage_ == Stage::Idle && !armies_.of(team_).empty() &&
         (now >= next_tick_ ? credit_ >= 0 : has_new_army_ && credit_ >= most_credit() / 2);
}

// What a review decides is good only until the next, so nobody is held while there is none.
bool TrafficReview::is_holding_too_long(Tick now) const {
  return now >= next_tick_ + period_ &&
         std::ranges::any_of(armies_.of(team_), [](const Army& army) {
           return army.is_paced || !army.centre_line.empty();
         });
}

void TrafficReview::advance(Tick now) {
  Work work = 0;
  has_new_army_ |= armies_.enlist_recruits(team_, now, work);
  if (may_begin(now)) begin(now);
  if (is_holding_too_long(now)) {
    for (Army& army : armies_.of(team_)) {
      armies_.drop_former_members(army);
      router_.release(army);
    }
  }
  const Work slice = has_new_army_ ? std::max(slice_, hurried_slice()) : slice_;
  while (stage_ != Stage::Idle && work < slice && navigator_.ready()) take_step(now, work);
  credit_ -= work;
}

// A review should be over in half of the period, if it takes as much work as the last did.
void TrafficReview::begin(Tick now) {
  constexpr Work kLeastSlice = 12'000;
  slice_ = std::max(std::exchange(routine_work_, 0) * 2 / period_, kLeastSlice);
  if (std::exchange(has_new_army_, false)) {
    slice_ = std::max(slice_, hurried_slice());
    for (Army& army : armies_.of(team_)) army.quiet_until = 0;
  }
  next_tick_ = now + period_;
  std::erase_if(armies_.of(team_), [](const Army& army) { return army.members.empty(); });
  go_on_to(Stage::FindWays);
}

void TrafficReview::go_on_to(Stage stage) {
  stage_ = stage;
  cursor_ = 0;
}

void TrafficReview::take_step(Tick now, Work& work) {
  std::vector<Army>& armies = armies_.of(team_);
  const bool may_search = work < credit_;
  Work spent = 0;
  switch (stage_) {
    case Stage::FindWays:
      if (cursor_ == armies.size() || !may_search) return go_on_to(Stage::EnterStanding);
      spent = router_.find_way(armies[cursor_++], now);
      break;
    case Stage::EnterStanding:
      if (survey_.enter_standing(cursor_, spent)) go_on_to(Stage::EnterArmies);
      break;
    case Stage::EnterArmies:
      if (cursor_ == armies.size()) return order_turns();
      spent = armies_.drop_former_members(armies[cursor_]);
      survey_.enter(cursor_++, now, spent);
      break;
    case Stage::Decide:
      if (cursor_ == turns_.size()) {
        survey_.clear();
        return go_on_to(Stage::Idle);
      }
      spent = router_.decide(turns_[cursor_++], now, may_search);
      break;
    case Stage::Idle:
      break;
  }
  work += spent;
  routine_work_ += std::min(spent, hurried_slice());
}

// The smaller of two armies gives way, or else the one with the newer order.
void TrafficReview::order_turns() {
  const std::vector<Army>& armies = armies_.of(team_);
  turns_.resize(armies.size());
  std::iota(turns_.begin(), turns_.end(), 0);
  std::ranges::sort(turns_, {}, [&](std::uint32_t index) {
    return std::tuple(armies[index].members.size(), orders_[armies[index].group].priority, index);
  });
  go_on_to(Stage::Decide);
}

}  // namespace tickmarch::sim
