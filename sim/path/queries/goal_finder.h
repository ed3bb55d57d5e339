// Finds which of several goals is nearest on foot, and where the walk reaches it. It tries three
// ways, the cheapest first:
//
// 1. The straight line to the goal that looks nearest. In the open this settles it.
// 2. A CellSearch toward all the goals at once, for a short way round.
// 3. The navigator's own search, to a few places on the edge of each goal that could still win.
//
// The walk that it finds may be a few cells longer than the shortest.
#pragma once

#include <span>
#include <vector>

#include "tickmarch/sim/goal.h"
#include "tickmarch/sim/path/queries/cell_search.h"

namespace tickmarch::sim {

class GoalFinder {
 public:
  // Keeps references to all that it is given. The two searches are only scratch memory to it.
  GoalFinder(const Navigator& navigator, ProfileId profile, std::span<const maps::Link> links,
             CellSearch& cells, Search& search)
      : navigator_(navigator), profile_(profile), links_(links), cells_(&cells), search_(&search) {}
  // For find_in_line() alone. It is cheap to make, so each thread can have its own.
  GoalFinder(const Navigator& navigator, ProfileId profile, std::span<const maps::Link> links)
      : navigator_(navigator), profile_(profile), links_(links) {}

  struct InLine {
    NearestGoal way;  // as find() gives with no work
    bool is_settled;  // no search would better it
  };
  InLine find_in_line(Place from, std::span<const Goal> goals, std::int64_t max_cost);

  // As Game::nearest_goal().
  NearestGoal find(Place from, std::span<const Goal> goals, std::int64_t max_cost, Work max_work);

 private:
  struct Shortcut {
    Vec2 entrance;
    std::int64_t least_rest;  // from taking the link to reaching a goal
  };

  bool is_on_floors() const { return navigator_.walks_on_floors(profile_); }
  Coord least_distance(Vec2 from) const;
  void find_shortcuts();
  std::int64_t least_by_link(Vec2 from) const;
  std::int64_t to_beat() const;
  void offer(std::size_t index, Place place, std::int64_t cost);
  void try_straight(Place from, std::int64_t so_far, std::size_t index);
  // Both return whether they finished within the work.
  bool search_cells(std::int64_t limit);
  bool search_graph();
  void list_edge(const Goal& goal);
  bool search_edge(std::size_t index);
  bool search_route(Place goal);

  const Navigator& navigator_;
  ProfileId profile_;
  std::span<const maps::Link> links_;
  CellSearch* cells_ = nullptr;
  Search* search_ = nullptr;

  // Of the query under way.
  Place from_;
  std::span<const Goal> goals_;
  std::int64_t max_cost_ = 0;
  std::int64_t least_cost_ = 0;  // that any walk could have
  Work max_work_ = 0;
  NearestGoal best_;
  std::vector<Shortcut> shortcuts_;
  std::vector<std::pair<std::int64_t, std::size_t>> by_distance_;  // of the goals
  std::vector<Place> edge_;                                        // the nearest last
};

}  // namespace tickmarch::sim
