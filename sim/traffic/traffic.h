// The level between a route and a contact: a team's armies foresee each other, the queues that they
// will make and the friends who stand in their way, and go another way, split up, keep to one side
// or wait.
//
// A TrafficReview for each team decides that. Apart from reviews, the JamGuide leads armies through
// the places where they are jammed. The units know nothing of this: they get via points and corners
// from the PathFollower, and pace limits from the Mover.
//
// This class runs all those as parallel jobs, and hands on their results in order. Each team has
// its own budgets, and counts no unit that it cannot see, so no team learns anything of another
// from its routes.
#pragma once

#include <cstdint>
#include <deque>
#include <span>
#include <vector>

#include "tickmarch/sim/traffic/jam_guide.h"
#include "tickmarch/sim/traffic/traffic_cost.h"
#include "tickmarch/sim/traffic/traffic_review.h"

namespace tickmarch::sim {

class Traffic {
 public:
  // Each tick, all teams together may spend on average these parts of Setup::path_budget. They have
  // equal shares, of at most a half.
  static constexpr int kReviewBudgetDivisor = 16, kGuideBudgetDivisor = 6;

  Traffic(const Setup& setup, const NavGraphs& graphs, const Units& units, OrderQueues& orders,
          PathFollower& follower, Mover& mover, const SpatialIndex& index, UnitTrace& trace);

  void resize(UnitId unit_count) { armies_.resize(unit_count); }
  void set_out(UnitId unit) { armies_.set_out(unit); }
  void forget(UnitId unit) { armies_.forget(unit); }
  void react_to_edit(const GraphEdit& edit);
  // Before routes are requested, so that an army takes the right way from its first step.
  // `seen_by` is as for World::step.
  void update(Tick now, ThreadPool& threads, std::span<const std::uint16_t> seen_by);

  // An observation: it changes no state.
  std::vector<TrafficCost> costs(TeamId team, Tick now);

  static void fields(auto& self, auto& archive) {
    archive(self.armies_, self.guide_credits_);
    for (auto& review : self.reviews_) archive(review);
  }

 private:
  // An army whose turn it is to be guided.
  struct Guided {
    TeamId team;
    std::size_t index;
    std::uint32_t id = 0;
    std::vector<Jam> jams;
    Work work = 0;
  };

  void choose_armies_to_guide(TeamId team, Tick now);
  void find_jams(ThreadPool& threads);
  void hand_on_results(Tick now);

  const Setup& setup_;
  const NavGraphs& graphs_;
  const Units& units_;
  const OrderQueues& orders_;
  PathFollower& follower_;
  Work guide_allowance_ = 0;  // for a team, in a tick

  Armies armies_;
  std::deque<TrafficReview> reviews_;  // team 1's first
  std::array<Work, kMaxPlayers + 1> guide_credits_{};

  // Scratch.
  JamFinder jam_finder_;
  JamGuide jam_guide_;
  std::vector<Guided> guided_;
  std::vector<Jam*> jams_;
  std::vector<TrafficReview*> advancing_;
};

}  // namespace tickmarch::sim
