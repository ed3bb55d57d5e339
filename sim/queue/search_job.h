// One path request while it is being searched, and the pool that lends it a Search.
#pragma once

#include <cstdint>
#include <memory>
#include <mutex>
#include <vector>

#include "tickmarch/sim/nav/nav_graphs.h"
#include "tickmarch/sim/queue/blockers.h"
#include "tickmarch/sim/units.h"

namespace tickmarch::sim {

// How many routes the units of one request get from its one search.
enum class Sharing : std::uint32_t {
  Nearby,  // one for each cluster of units that stand together
  None,    // one each
  All,     // one, from Query::start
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

// A request that has left the queue and is being searched.
class SearchJob {
 public:
  struct Member {
    UnitId unit;
    std::uint32_t ticket;  // tells whether the unit has asked for something else since
    Tick since;            // when it began to wait
    std::uint32_t start;   // index of its route
  };

  // Once the query, blockers and members are set: decides which members share a route.
  void prepare(const Units& units);
  Work advance(Work budget, SearchPool& pool);
  // After loading: repeats the search as far as it had got.
  void restore(SearchPool& pool);

  bool done() const { return done_; }
  std::size_t route_count() const { return starts_.size(); }
  Route& route(std::size_t start) { return routes_[start]; }

  static void fields(auto& self, auto& archive) {
    archive(self.graph, self.query, self.blockers, self.members, self.starts_, self.radius_,
            self.spent_);
  }

  NavGraphId graph = 0;
  Query query;
  Blockers blockers;  // if any, it is a detour round them
  std::vector<Member> members;

 private:
  Work begin(SearchPool& pool);

  std::vector<Place> starts_;
  Coord radius_ = 0;
  Work spent_ = 0;

  bool done_ = false;
  std::unique_ptr<Search> search_;
  std::vector<Route> routes_;
  std::vector<std::uint64_t> clusters_;
};

}  // namespace tickmarch::sim
