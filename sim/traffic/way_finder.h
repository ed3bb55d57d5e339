// Runs the searches that traffic needs, at once and outside the request queue, and counts their
// work.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "tickmarch/sim/traffic/way.h"

namespace tickmarch::sim {

// Where an army must pass on its way: no place, one, or two with a straight line between them.
using ViaPoints = std::vector<Place>;

class WayFinder {
 public:
  // The most that one search may cost. A dearer one finds nothing.
  static constexpr Work kMaxSearchWork = 200'000;

  // The navigator must be ready. `search` is one of its own, or null, and is kept for the next
  // user.
  WayFinder(const Navigator& navigator, std::unique_ptr<Search>& search, ProfileId profile,
            Coord radius, Work& work)
      : navigator_(navigator), search_(search), profile_(profile), radius_(radius), work_(work) {}

  // That place, if a unit can stand there and can walk there from `from`.
  std::optional<Place> reachable(Place from, Place place) const;
  bool can_walk_straight(Place from, Place to) const;

  // One search gives a route from each start to the goal, or as near to it as they can come. A
  // route has no points if there is none.
  std::vector<Route> routes_to(std::span<const Place> starts, Place goal);
  // The same from one start to each end. Routes that take a link are left out.
  std::vector<Route> routes_from(Place start, std::span<const Place> ends);
  // From the first via point to the goal, given the route from the last.
  static Route with_first_via(const ViaPoints& via, Route from_last);
  // From the first via point to the goal. It has no points if a unit at `from` cannot go that way.
  Route onward_from(Place from, const ViaPoints& via, Place goal);

  // Whether an army of that width could walk past the section only through it. If not, the gap is
  // just a crack beside a rock, round which units can flow.
  bool is_only_gap(const Section& section, Coord width) const;
  // Moves the beginning of a route back by `run_up`, if a unit can walk from there.
  void begin_earlier(Route& route, Vec2 run_up) const;

  // `before` ends where `onward` begins, and may be empty.
  Way measure(Route before, const Route& onward, Coord width) const;
  // The same, but the two are smoothed as one, so the way need not touch the point where they meet.
  Way measure_taut(Route before, const Route& onward, Coord width) const;

  // It has no sections if there is no such way.
  Way way_by(Place start, const ViaPoints& via, Place goal, Coord width);

  Work& work() const { return work_; }

 private:
  const Navigator& navigator_;
  std::unique_ptr<Search>& search_;
  ProfileId profile_;
  Coord radius_;
  Work& work_;
};

}  // namespace tickmarch::sim
