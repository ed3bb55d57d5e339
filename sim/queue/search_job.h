// One path request while it is being searched, and the pool that lends it a Search.
#pragma once

#include <cstdint>
#include <memory>
#include <mutex>
#include <vector>

#include "tickmarch/sim/base/key_sort.h"
#include "tickmarch/sim/nav/nav_graphs.h"
#include "tickmarch/sim/queue/blockers.h"
#include "tickmarch/sim/units.h"

namespace tickmarch::sim {

// What each unit after the first adds to a search: for finding its region, and for taking its route
// and its first corners.
inline constexpr Work kMemberWork = 80;

// Units of one request that stand in the same tile, 8 cells square and on one floor, share a route.
inline std::uint32_t start_tile(Place place) {
  constexpr int kTileShift = kCellShift + 3;
  static_assert(maps::kMaxMapSide * kCell >> kTileShift <= 1 << 9);
  return static_cast<std::uint32_t>((place.height / kFloorGap & 1023) << 18 |
                                    (place.at.y >> kTileShift) << 9 | place.at.x >> kTileShift);
}

// How many routes the units of one request get from its one search.
enum class Sharing : std::uint32_t {
  Nearby,  // one for each cluster of units that stand together
  None,    // one each
  All,     // one, from Query::start; as Nearby for units that are cut off from there
};

// What a request asks for. The nav graph is that of the units' owner.
struct Query {
  ProfileId profile = 0;
  Sharing sharing = Sharing::Nearby;
  Place start, goal;  // of a detour, the start is where a unit was held up
};

// Lends out searches of one nav graph. The last returned is the first lent, since its memory is
// still in the cache.
class SearchPool {
 public:
  explicit SearchPool(const Navigator& navigator) : navigator_(navigator) {}

  const Navigator& navigator() const { return navigator_; }
  std::unique_ptr<Search> borrow();
  void give_back(std::unique_ptr<Search> search);

 private:
  const Navigator& navigator_;
  std::mutex mutex_;
  std::vector<std::unique_ptr<Search>> spare_;
};

// A request that has left the queue and is being searched. Members that are cut off from each other
// can get to different places, so it makes one search for each region that they are in.
class SearchJob {
 public:
  struct Member {
    UnitId unit;
    std::uint32_t ticket;  // tells whether the unit has asked for something else since
    Tick since;            // when it began to wait
    Place place;           // where it was when the job began
    std::uint32_t start;   // index of its route, once the job is done
  };

  // Once the query, blockers and members are set.
  void prepare(const Units& units);
  Work advance(Work budget, SearchPool& pool);
  // After loading: repeats the search as far as it had got.
  void restore(SearchPool& pool);

  bool done() const { return done_; }
  std::size_t route_count() const { return starts_.size(); }
  Route& route(std::size_t start) { return routes_[start]; }

  static void fields(auto& self, auto& archive) {
    archive(self.graph, self.query, self.blockers, self.members, self.radius_, self.spent_);
  }

  NavGraphId graph = 0;
  Query query;
  Blockers blockers;  // if any, it is a detour round them
  std::vector<Member> members;

 private:
  Work step(Work budget, SearchPool& pool);
  void locate_member(const Navigator& navigator);
  void choose_starts(const Navigator& navigator);
  Work begin_search(SearchPool& pool);
  void end_search(SearchPool& pool);

  Coord radius_ = 0;
  Work spent_ = 0;

  // Repeating the work brings these back.
  std::vector<std::uint32_t> regions_;  // by member, as far as they are known
  Work owed_ = 0;                       // before the next member is located
  std::vector<Place> starts_;
  std::vector<std::uint32_t> region_ends_;  // indices into starts_, the last first
  std::uint32_t first_start_ = 0;           // of the region that is being searched
  bool done_ = false;
  std::unique_ptr<Search> search_;
  std::vector<Route> routes_;
  KeySort clusters_;
};

}  // namespace tickmarch::sim
