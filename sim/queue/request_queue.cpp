#include "tickmarch/sim/queue/request_queue.h"

#include <algorithm>
#include <utility>

namespace tickmarch::sim {
namespace {

// Longer waits are counted as this.
constexpr Tick kLongestCountedWait = 100'000;

void count_wait(std::vector<std::uint64_t>& waits, Tick ticks, std::uint64_t times = 1) {
  ticks = std::min(ticks, kLongestCountedWait);
  if (waits.size() <= ticks) waits.resize(ticks + 1);
  waits[ticks] += times;
}

}  // namespace

RequestQueue::RequestQueue(const Units& units, NavGraphs& graphs) : units_(units), graphs_(graphs) {
  for (NavGraphId id = 0; id < graphs.size(); ++id) pools_.emplace_back(graphs[id]);
}

void RequestQueue::submit(const Query& query, std::span<const UnitId> units, Tick now,
                          Blockers blockers) {
  const PlayerId player = units_.player[units.front()];
  if (units.size() <= kMostUnitsInARequest)
    return pending_.add(player, query, std::move(blockers), units, now);
  // Neighbours go in the same part, so that they still share routes.
  by_tile_.clear();
  for (const UnitId unit : units) by_tile_.add(start_tile(units_.place(unit)), unit);
  const std::span<const KeySort::Item> sorted = by_tile_.sort();
  for (std::size_t i = 0; i < sorted.size(); ++i) {
    part_.push_back(sorted[i].value);
    if (part_.size() < kMostUnitsInARequest && i + 1 < sorted.size()) continue;
    pending_.add(player, query, blockers, part_, now);
    part_.clear();
  }
}

// A player pays only if none of its line was waiting when it last paid. No request is then held up
// twice, however often units leave the line and join it again.
Work RequestQueue::charge_newcomers(Work budget, Tick now) {
  pending_.sort_newcomers(now);
  Work asking = 0, total = 0;
  for (PlayerId player = 1; player <= kMaxPlayers; ++player)
    asking += wants_work(player, true) ? 1 : 0;
  for (PlayerId player = 1; player <= kMaxPlayers; ++player) {
    Account& account = accounts_[player];
    if (pending_.empty(player) || pending_.since(pending_.oldest(player)) < account.charged_until)
      continue;
    // A quarter of its share is left for searches.
    const Work most = std::max<Work>(budget / asking * 3 / 4 - account.used, 0);
    const auto [units, requests] = pending_.newcomers(player);
    const Work work =
        std::min(requests * kNewcomerWork + (units - requests) * kGroupNewcomerWork, most);
    if (work == 0) continue;
    account.charged_until = now + 1;
    account.used += work;
    total += work;
  }
  return total;
}

Work RequestQueue::serve(Work budget, Tick now, ThreadPool& threads, const Deliver& deliver) {
  pending_.sort_newcomers(now);
  const Work available = budget - debt_;
  Work left = available;
  while (left > 0) {
    // The graph cannot change under a search, so those under way finish first.
    const bool may_start = graphs_.up_to_date() || searches_turn_;
    if (!may_start && !any_running()) {
      left -= graphs_.repair(left);
      searches_turn_ = !graphs_.mid_repair();
      continue;
    }
    plan_round(left, now, may_start);
    searches_turn_ = false;
    if (round_.empty() && graphs_.up_to_date()) {
      left -= graphs_.improve(left);
      break;
    }
    left -= run_round(now, threads, deliver);
  }
  debt_ = std::max<Work>(-left, 0);
  close_accounts();
  return available - left;
}

bool RequestQueue::any_running() const {
  return std::ranges::any_of(accounts_, [](const Account& a) { return !a.running.empty(); });
}

bool RequestQueue::wants_work(PlayerId player, bool may_start) const {
  return !accounts_[player].running.empty() || (may_start && !pending_.empty(player));
}

// Water-filling: raises every player that wants work to the same total for the tick.
void RequestQueue::plan_round(Work left, Tick now, bool may_start) {
  round_.clear();
  std::array<PlayerId, kMaxPlayers> players{};
  std::size_t count = 0;
  for (Tick i = 0; i < kMaxPlayers; ++i) {
    const auto player = static_cast<PlayerId>(1 + (i + now) % kMaxPlayers);
    if (!wants_work(player, may_start)) continue;
    // An insertion sort by work used. Ties go to each player in turn.
    std::size_t place = count++;
    for (; place > 0 && accounts_[players[place - 1]].used > accounts_[player].used; --place) {
      players[place] = players[place - 1];
    }
    players[place] = player;
  }
  Work pot = left, level = 0;
  for (std::size_t i = 0; i < count && (i == 0 || accounts_[players[i]].used < level); ++i) {
    pot += accounts_[players[i]].used;
    level = (pot + static_cast<Work>(i)) / static_cast<Work>(i + 1);
  }
  for (std::size_t i = 0; i < count; ++i) {
    const Work share = std::min(level - accounts_[players[i]].used, left);
    if (share <= 0) break;
    plan_slices(players[i], share, may_start);
    left -= share;
  }
}

void RequestQueue::plan_slices(PlayerId player, Work share, bool may_start) {
  Account& account = accounts_[player];
  const auto wanted =
      static_cast<std::size_t>(std::clamp<Work>(share / (2 * kMaxStepWork), 1, kJobsPerPlayer));
  // Jobs that run side by side end together, so no more begin than the share has members' work for.
  const auto work_for_members = [&](std::uint32_t index) {
    return (std::ssize(account.jobs[index].members) - 1) * kMemberWork;
  };
  Work room = share;
  for (const std::uint32_t index : account.running) room -= work_for_members(index);
  for (std::uint32_t index = 0;
       may_start && room > 0 && account.running.size() < wanted && !pending_.empty(player);
       ++index) {
    if (std::ranges::find(account.running, index) != account.running.end()) continue;
    pending_.pop(player, account.jobs[index]);
    account.jobs[index].graph = graphs_.id_of(player);
    account.jobs[index].prepare(units_);
    account.running.push_back(index);
    room -= work_for_members(index);
  }
  // Jobs that run side by side each leave room for an overrun, so that together they keep to the
  // share.
  const auto jobs = static_cast<Work>(std::min(wanted, account.running.size()));
  const Work each = jobs == 1 ? share : share / jobs - kMaxStepWork;
  for (Work i = 0; i < jobs; ++i)
    round_.push_back({player, &account.jobs[account.running[i]], each});
}

Work RequestQueue::run_round(Tick now, ThreadPool& threads, const Deliver& deliver) {
  threads.run(static_cast<std::uint32_t>(round_.size()), [&](std::uint32_t i) {
    SearchJob& job = *round_[i].job;
    round_[i].work = job.advance(round_[i].work, pools_[job.graph]);
  });
  Work spent = 0;
  for (const Slice& slice : round_) {
    Account& account = accounts_[slice.player];
    account.used += slice.work;
    spent += slice.work;
    if (!slice.job->done()) continue;
    std::erase(account.running, slice.job - account.jobs.data());
    for (const SearchJob::Member& member : slice.job->members) {
      count_wait(account.waits, now - member.since + 1);
    }
    deliver(*slice.job);
  }
  return spent;
}

// Whoever overran its share starts the next tick that much behind the others who still wait.
void RequestQueue::close_accounts() {
  Work least = kUnlimitedWork;
  for (PlayerId player = 1; player <= kMaxPlayers; ++player) {
    if (wants_work(player, true)) least = std::min(least, accounts_[player].used);
  }
  for (Account& account : accounts_) {
    account.used = std::clamp<Work>(account.used - least, 0, kMaxStepWork);
  }
}

std::uint32_t RequestQueue::depth() const {
  std::size_t count = pending_.request_count();
  for (const Account& account : accounts_) count += account.running.size();
  return static_cast<std::uint32_t>(count);
}

Tick RequestQueue::oldest_wait(Tick now) const {
  Tick since = now;
  for (PlayerId player = 1; player <= kMaxPlayers; ++player) {
    if (!pending_.empty(player)) since = std::min(since, pending_.since(pending_.oldest(player)));
    for (const std::uint32_t job : accounts_[player].running) {
      for (const SearchJob::Member& member : accounts_[player].jobs[job].members) {
        since = std::min(since, member.since);
      }
    }
  }
  return now - since;
}

std::vector<std::uint64_t> RequestQueue::waits(PlayerId player, Tick now) const {
  std::vector<std::uint64_t> waits;
  for (PlayerId owner = 1; owner <= kMaxPlayers; ++owner) {
    if (player != 0 && owner != player) continue;
    const Account& account = accounts_[owner];
    for (Tick ticks = 0; ticks < account.waits.size(); ++ticks) {
      count_wait(waits, ticks, account.waits[ticks]);
    }
    for (const std::uint32_t job : account.running) {
      for (const SearchJob::Member& member : account.jobs[job].members) {
        count_wait(waits, now - member.since);
      }
    }
    for (UnitId unit = pending_.oldest(owner); unit != kNone; unit = pending_.next(unit))
      count_wait(waits, now - pending_.since(unit));
  }
  return waits;
}

void RequestQueue::restore() {
  for (Account& account : accounts_) {
    for (const std::uint32_t job : account.running)
      account.jobs[job].restore(pools_[account.jobs[job].graph]);
  }
}

}  // namespace tickmarch::sim
