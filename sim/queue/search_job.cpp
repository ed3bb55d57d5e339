#include "tickmarch/sim/queue/search_job.h"

#include <algorithm>
#include <utility>

#include "tickmarch/sim/queue/detour_search.h"

namespace tickmarch::sim {

std::unique_ptr<Search> SearchPool::borrow() {
  const std::lock_guard lock(mutex_);
  if (spare_.empty()) return navigator_.make_search();
  std::unique_ptr<Search> search = std::move(spare_.back());
  spare_.pop_back();
  return search;
}

void SearchPool::give_back(std::unique_ptr<Search> search) {
  const std::lock_guard lock(mutex_);
  spare_.push_back(std::move(search));
}

void SearchJob::prepare(const Units& units) {
  done_ = false;
  spent_ = 0;
  radius_ = units.body(members.front().unit).radius;
  for (Member& member : members) member.place = units.place(member.unit);
  regions_.clear();
  starts_.clear();
  first_start_ = 0;
}

Work SearchJob::advance(Work budget, SearchPool& pool) {
  Work work = 0;
  while (work < budget && !done_) work += step(budget - work, pool);
  spent_ += work;
  return work;
}

Work SearchJob::step(Work budget, SearchPool& pool) {
  if (owed_ != 0) {
    const Work paid = std::min(owed_, budget);
    owed_ -= paid;
    return paid;
  }
  if (starts_.empty()) {
    locate_member(pool.navigator());
    owed_ = starts_.empty() ? kMemberWork : 0;
    return 0;
  }
  if (!search_) return begin_search(pool);
  const Work work = search_->advance(budget);
  if (search_->done()) end_search(pool);
  return work;
}

void SearchJob::locate_member(const Navigator& navigator) {
  const bool may_differ = blockers.empty() && (members.size() > 1 || query.sharing == Sharing::All);
  regions_.push_back(may_differ ? navigator.region(query.profile, members[regions_.size()].place)
                                : 0);
  if (regions_.size() == members.size()) choose_starts(navigator);
}

// A cluster is the members in one tile, with no blocker between. Its first member's place is its
// start.
void SearchJob::choose_starts(const Navigator& navigator) {
  clusters_.clear();
  for (std::uint32_t i = 0; i < members.size(); ++i) clusters_.add(start_tile(members[i].place), i);
  clusters_.sort();
  const auto by_region = clusters_.sort_by([&](std::uint32_t i) { return regions_[i]; });
  for_each_run(by_region, [&](std::span<const KeySort::Item> region) {
    const bool all_share = query.sharing == Sharing::All &&
                           navigator.region(query.profile, query.start) == region.front().key;
    starts_.push_back(all_share ? query.start : members[region.front().value].place);
    for (const KeySort::Item& item : region) {
      Member& member = members[item.value];
      Work work = 0;
      if (!all_share && &item != region.data() &&
          (query.sharing == Sharing::None ||
           start_tile(member.place) != start_tile(starts_.back()) ||
           blockers.covers(member.place.at) ||
           !blockers.allow_line(member.place.at, starts_.back().at, work))) {
        starts_.push_back(member.place);
      }
      member.start = static_cast<std::uint32_t>(starts_.size() - 1);
    }
    region_ends_.push_back(static_cast<std::uint32_t>(starts_.size()));
  });
  std::ranges::reverse(region_ends_);
  routes_.resize(std::max(routes_.size(), starts_.size()));
}

Work SearchJob::begin_search(SearchPool& pool) {
  const auto starts = std::span(starts_).first(region_ends_.back()).subspan(first_start_);
  Work work = 1;
  Place goal = query.goal;
  if (blockers.empty()) {
    search_ = pool.borrow();
    goal = pool.navigator().nearest_reachable(query.profile, starts.front(), goal, work);
  } else {
    search_ = std::make_unique<DetourSearch>(pool.navigator(), blockers, radius_, query.start.at);
  }
  search_->begin(query.profile, starts, goal);
  return work;
}

void SearchJob::end_search(SearchPool& pool) {
  for (std::size_t i = 0; first_start_ < region_ends_.back(); ++i)
    std::swap(routes_[first_start_++], search_->route(i));
  region_ends_.pop_back();
  done_ = region_ends_.empty();
  if (blockers.empty()) pool.give_back(std::move(search_));
  search_.reset();
}

void SearchJob::restore(SearchPool& pool) {
  if (spent_ != 0) advance(std::exchange(spent_, 0), pool);
}

}  // namespace tickmarch::sim
