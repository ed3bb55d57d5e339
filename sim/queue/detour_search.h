#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "tickmarch/sim/path/common/min_heap.h"
#include "tickmarch/sim/path/navigator.h"
#include "tickmarch/sim/queue/blockers.h"

namespace tickmarch::sim {

// A way round units that will not move. They are not in the navigator's graph, since they come
// and go too often; this is A* over the cells of their window, with the navigator's line checks.
class DetourSearch final : public Search {
 public:
  // Both must outlive it. The start nearest to `held_up` gets a route if it has any.
  DetourSearch(const Navigator& navigator, const Blockers& blockers, Coord radius, Vec2 held_up);

  void begin(ProfileId profile, std::span<const Place> starts, Place goal) override;
  Work advance(Work budget) override;
  bool done() const override { return phase_ == Phase::Done; }
  Route& route(std::size_t start_index) override { return routes_[start_index]; }

 private:
  enum class Phase : std::uint8_t { Attach, Flood, Trace, Done };
  static constexpr std::int32_t kUnseen = INT32_MAX;
  struct Node {
    std::int32_t cost = kUnseen;  // to the goal, in sixteenths of a cell
    std::int32_t toward_goal = -1;
    Coord height = 0;
    std::uint16_t starts_waiting = 0;
    bool settled = false, in_pen = false;
  };

  Place place_of(std::int32_t node) const;
  std::optional<std::int64_t> line_cost(Place from, Place to, Work& work) const;
  std::optional<std::int64_t> step_cost(Place here, Place& there, Work& work) const;
  std::int32_t attach(Place place, Work& work);
  void reach(std::int32_t node, std::int32_t cost, std::int32_t toward_goal);
  Work attach_next();
  void explore_pen(Work& work);
  Work settle_next();
  Work begin_trace();
  Work trace_next();

  const Navigator& navigator_;
  const Blockers& blockers_;
  int side_;
  Vec2 first_node_, held_up_;

  Phase phase_ = Phase::Done;
  ProfileId profile_ = 0;
  Place goal_;
  std::vector<Place> starts_;
  std::vector<std::int32_t> start_nodes_;
  CellRect start_bounds_;
  std::size_t unsettled_starts_ = 0, held_up_start_ = 0;
  std::int64_t dearest_estimate_ = 0;  // the flood goes no further
  std::vector<Node> nodes_;
  MinHeap open_;
  // A second flood goes forward from the start that is held up, until it meets the first. If it
  // runs out before that, the unit is shut in, and the rest of the window need not be searched.
  std::vector<std::int32_t> pen_;
  std::size_t pen_explored_ = 0;
  bool shut_in_ = false;

  std::vector<Route> routes_;
  std::size_t traced_count_ = 0;
  // The way of the start in hand. The route's last point sees way_[seen_], and not way_[hidden_].
  std::vector<Place> way_;
  std::size_t seen_ = 0, hidden_ = 0;
};

}  // namespace tickmarch::sim
