// Spends each tick's path budget on searches, and on repairing the nav graphs.
//
// The budget counts work, never time. It is shared among the players by max-min fairness: each gets
// the same, and what one leaves goes to the others. Within one player the unit that has waited
// longest goes first. A search that the budget cuts short goes on in the next tick. Together these
// bound the wait of every request; docs/movement.md has the bound.
//
// It does not know what a route is for: finished searches go to a callback.
#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <functional>
#include <span>
#include <vector>

#include "tickmarch/sim/base/thread_pool.h"
#include "tickmarch/sim/nav/nav_graphs.h"
#include "tickmarch/sim/queue/pending_requests.h"
#include "tickmarch/sim/queue/search_job.h"

namespace tickmarch::sim {

// What it costs to take in one unit's order and to guess its first steps.
inline constexpr Work kNewcomerWork = 200;
// The same for each further unit of a group.
inline constexpr Work kGroupNewcomerWork = 20;
// A larger group is searched for in parts, so that no tick has to hand out routes to all of it.
inline constexpr std::size_t kMostUnitsInARequest = 4096;

class RequestQueue {
 public:
  // Gets each finished job, and may take its routes.
  using Deliver = std::function<void(SearchJob&)>;

  RequestQueue(const Units& units, NavGraphs& graphs);

  void resize(UnitId unit_count) {
    pending_.resize(unit_count);
    if (unit_count > kMostUnitsInARequest) by_tile_.reserve(unit_count);
  }

  // The units, all of one player, share one search, or one for each kMostUnitsInARequest of them.
  // It replaces what any of them waits for, unless that search has begun: it then finishes, so that
  // a stream of orders cannot keep any from ending.
  void submit(const Query& query, std::span<const UnitId> units, Tick now, Blockers blockers = {});
  void cancel(UnitId unit) { pending_.remove(unit); }
  // False if the unit has been given another request, or none, since the job began.
  bool still_wanted(const SearchJob::Member& member) const {
    return pending_.ticket(member.unit) == member.ticket;
  }

  // Counts work that was done for the player elsewhere toward its share of this tick.
  void charge(PlayerId player, Work work) { accounts_[player].used += work; }
  // Units that have just joined the line have cost work that cannot wait, such as a guess each. So
  // that a burst of orders does not make one tick dearer than the next, this charges it to their
  // players, and returns the sum. Call it before serve(), with the whole tick's budget.
  Work charge_newcomers(Work budget, Tick now);
  // Repairs the graph and searches. It can pass the budget by kMaxStepWork for each player, which
  // the following ticks pay back.
  Work serve(Work budget, Tick now, ThreadPool& threads, const Deliver& deliver);

  std::uint32_t depth() const;
  Tick oldest_wait(Tick now) const;
  // See PathStats::waits. `now` is the tick that has not been served yet.
  std::vector<std::uint64_t> waits(PlayerId player, Tick now) const;

  static void fields(auto& self, auto& archive) {
    archive(self.pending_, self.debt_, self.searches_turn_);
    for (auto& account : self.accounts_) {
      archive(account.used, account.charged_until, account.running);
      for (const std::uint32_t job : account.running) archive(account.jobs[job % kJobsPerPlayer]);
    }
  }
  // After the fields were loaded, and the graph restored.
  void restore();

 private:
  // How many of one player's searches run side by side. Not tied to the number of threads, since
  // it decides which search the budget runs out on.
  static constexpr std::uint32_t kJobsPerPlayer = 16;

  // One player's searches, and its use of the budget.
  struct Account {
    Work used = 0;           // of this tick's share
    Tick charged_until = 0;  // the tick after it last paid for newcomers
    std::array<SearchJob, kJobsPerPlayer> jobs;
    std::vector<std::uint32_t> running;  // indices into jobs, oldest first
    std::vector<std::uint64_t> waits;
  };
  // The work that one job may do in one round of parallel searches.
  struct Slice {
    PlayerId player;
    SearchJob* job;
    Work work;  // allowed, and then spent
  };

  bool any_running() const;
  bool wants_work(PlayerId player, bool may_start) const;
  void plan_round(Work left, Tick now, bool may_start);
  void plan_slices(PlayerId player, Work share, bool may_start);
  Work run_round(Tick now, ThreadPool& threads, const Deliver& deliver);
  void close_accounts();

  const Units& units_;
  NavGraphs& graphs_;
  std::deque<SearchPool> pools_;  // by graph
  PendingRequests pending_;
  std::array<Account, kMaxPlayers + 1> accounts_;
  Work debt_ = 0;               // by which earlier ticks passed their budget
  bool searches_turn_ = false;  // a repair has just ended, so searches go before the next

  // Scratch.
  std::vector<Slice> round_;
  KeySort by_tile_;
  std::vector<UnitId> part_;
};

}  // namespace tickmarch::sim
