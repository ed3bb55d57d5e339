// The ground that a group will stand on at its goal, and the order in which it fills.
//
// The ground is the cells nearest to the goal by walking, as many as the group needs. So it is a
// disc in the open, and takes the shape of the walls elsewhere. A cell's depth is the walk to it
// from where the group comes in. The deepest cells are given out first, so that nobody stops in the
// way of those behind, and a choke is the last place to fill.
//
// Finding the ground, measuring depths from an entry and adding ground are each a search over the
// cells. One runs at a time, and advance() carries it on within a budget.
#pragma once

#include <cstdint>
#include <vector>

#include "tickmarch/sim/base/pool.h"
#include "tickmarch/sim/path/queries/cell_search.h"
#include "tickmarch/sim/units.h"

namespace tickmarch::sim {

// The radius of a packed crowd whose squared radii add up to `area`.
inline Coord crowd_radius(std::int64_t area) { return isqrt(area * 5 / 3); }

// A move promises to leave its units this near to its goal, if there is room.
inline Coord gathering_radius(std::int64_t area) { return kCell * 3 / 2 + 2 * isqrt(area); }

class CrowdLayout {
 public:
  // One cell. It holds a share of a large unit, or several small ones.
  struct Plot {
    Place place;
    Coord depth;
    std::int32_t room;  // what is left, as a sum of squared radii
    std::uint32_t same_bucket = kNone;
  };

  void clear();
  // Each of these three begins a search, and the last two need a layout that is not busy.
  //
  // Finds ground for the owner's units like `body`, whose squared radii add up to `area`. It stops
  // at the first cell that is more than `furthest` from the middle.
  void reset(PlayerId owner, const Body& body, Place middle, std::int64_t area, Coord furthest);
  // Units come in at that plot. Nothing can be given out until the first such search has ended.
  void add_entry(std::uint32_t plot);
  // For a layout that is full, though the crowd now has this `area`: adds ground behind that entry.
  void extend(std::uint32_t entry, std::int64_t area);
  // Returns the work spent. Ending a search is one step, whose cost follows the number of plots.
  Work advance(const Navigator& navigator, Work budget);
  bool is_busy() const { return task_.kind != Task::Kind::None; }
  // Whether reset() has found all its ground.
  bool has_ground() const { return !is_blank() && task_.kind != Task::Kind::Ground; }
  // The pace at which the search ends well before a crowd of this size can gather.
  Work work_for_a_tick() const;

  // A unit that had room here has left the group.
  void vacate(Coord radius) { vacated_area_ += squared(radius); }

  // How much of a crowd of that area it has no ground for.
  std::int64_t shortfall(std::int64_t area) const { return area + vacated_area_ - area_; }
  bool is_mostly_vacated() const { return 2 * vacated_area_ > area_; }
  Coord unit_radius() const { return radius_; }
  PlayerId owner() const { return owner_; }
  bool is_blank() const { return radius_ == 0; }
  bool has_entry() const { return has_entry_; }
  bool is_full() const { return free_.empty(); }
  // How far from the middle the furthest plot lies, by walking.
  Coord reach() const { return reach_; }
  const Plot& operator[](std::uint32_t plot) const { return plots_[plot]; }
  // The plot in that cell, or else in one beside it, or kNone.
  std::uint32_t plot_near(Vec2 at) const;
  // The next plot on the way back to an entry, or kNone.
  std::uint32_t shallower(std::uint32_t plot) const;

  // The plot that a unit at that place should take: one that is deep, and not far out of its way.
  // If it can, it stays on the ground that a crowd of that `area` would cover. The layout must not
  // be full.
  std::uint32_t choose(Vec2 from, std::int64_t area, Work& work) const;
  // Sets aside room for a unit, in that plot and those round it.
  void take(std::uint32_t plot, Coord radius, Work& work);

  static void fields(auto& self, auto& archive) {
    archive(self.middle_, self.profile_, self.radius_, self.reach_, self.has_entry_, self.area_,
            self.vacated_area_, self.used_tick, self.owner_, self.task_);
    if constexpr (std::remove_cvref_t<decltype(archive)>::kWholeState) {
      archive(self.plots_, self.free_, self.buckets_, self.side_shift_, self.progress_);
    }
  }

  Tick used_tick = 0;  // when a unit last looked for a plot here

 private:
  // The search that is under way.
  struct Task {
    enum class Kind : std::uint32_t { None, Ground, Depths, Extension };
    Kind kind = Kind::None;
    Place from;
    std::int32_t size = 0;       // how many plots it is expected to cover
    std::int32_t wanted = 0;     // how many more it is to add
    Coord furthest = 0;          // from the middle, for Ground
    Coord depth = 0, reach = 0;  // of its entry and of the layout when it began, for Extension
  };

  void begin(const Task& task);
  std::int64_t estimate(Vec2 at) const;
  bool take_step(const CellSearch::Step& step, CellSearch& search);
  Work end_task();
  std::size_t bucket_of(Cell cell) const;
  void make_buckets(std::int64_t plot_count);
  void add_plot(Place place, Coord depth);
  std::uint32_t plot_in(Cell cell) const;
  void list_free_plots();

  Vec2 middle_;
  PlayerId owner_ = 0;
  ProfileId profile_ = 0;
  Coord radius_ = 0, reach_ = 0;
  bool has_entry_ = false;
  std::int64_t area_ = 0, vacated_area_ = 0;  // that it was laid out for, and that has left since
  std::vector<Plot> plots_;                   // from the middle outward
  std::vector<std::uint32_t> free_;           // the plots that have room, with the deepest last
  // A square grid that repeats over the map, with a linked list of the plots in each of its cells.
  std::vector<std::uint32_t> buckets_;
  int side_shift_ = 0;
  Task task_;
  CellSearch::Progress progress_;
};

}  // namespace tickmarch::sim
