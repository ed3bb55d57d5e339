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
  starts_.clear();
  if (query.sharing == Sharing::All) {
    starts_.push_back(query.start);
    for (Member& member : members) member.start = 0;
    return;
  }
  // A cluster is the members in one tile of one floor, with no blocker between. Its first member's
  // place is its start.
  constexpr int kTileShift = kCellShift + 3, kIndexBits = 24;
  clusters_.clear();
  for (std::uint32_t i = 0; i < members.size(); ++i) {
    const Place place = units.place(members[i].unit);
    const std::uint64_t tile = (place.at.x >> kTileShift) << 20 | (place.at.y >> kTileShift) << 10 |
                               (place.height / kFloorGap & 1023);
    clusters_.push_back((query.sharing == Sharing::None ? i : tile) << kIndexBits | i);
  }
  std::ranges::sort(clusters_);
  for (std::size_t i = 0; i < clusters_.size(); ++i) {
    Member& member = members[clusters_[i] & ((1 << kIndexBits) - 1)];
    const Place place = units.place(member.unit);
    Work work = 0;
    if (i == 0 || clusters_[i] >> kIndexBits != clusters_[i - 1] >> kIndexBits ||
        blockers.covers(place.at) || !blockers.allow_line(place.at, starts_.back().at, work)) {
      starts_.push_back(place);
    }
    member.start = static_cast<std::uint32_t>(starts_.size() - 1);
  }
}

Work SearchJob::begin(SearchPool& pool) {
  Work work = 1;
  Place goal = query.goal;
  if (blockers.empty()) {
    search_ = pool.borrow();
    goal = pool.navigator().nearest_reachable(query.profile, starts_.front(), goal, work);
  } else {
    search_ = std::make_unique<DetourSearch>(pool.navigator(), blockers, radius_, query.start.at);
  }
  search_->begin(query.profile, starts_, goal);
  return work;
}

Work SearchJob::advance(Work budget, SearchPool& pool) {
  Work work = search_ ? 0 : begin(pool);
  if (work < budget) work += search_->advance(budget - work);
  spent_ += work;
  done_ = search_->done();
  if (done_) {
    routes_.resize(std::max(routes_.size(), starts_.size()));
    for (std::size_t i = 0; i < starts_.size(); ++i) std::swap(routes_[i], search_->route(i));
    if (blockers.empty()) pool.give_back(std::move(search_));
    search_.reset();
  }
  return work;
}

void SearchJob::restore(SearchPool& pool) {
  if (spent_ != 0) advance(std::exchange(spent_, 0), pool);
}

}  // namespace tickmarch::sim
