// Every unit as the fog needs it, in buckets by where it stands. It is kept up to date by comparing
// positions, and records in which buckets each team's units have stirred.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "tickmarch/server/game/fog/viewshed.h"
#include "tickmarch/sim/world/world.h"

namespace tickmarch::server {

// How far a unit sees, and how far it detects cloaked ones.
struct Senses {
  Coord sight = 0, detection = 0;
};

struct Viewer {
  std::uint32_t slot = 0;
  Coord height = 0;
  std::int16_t x = 0, y = 0;  // the cell that it looks from, and is seen in
  std::uint8_t radius = 0;    // of its sight, in cells
  sim::TeamId team = 0;       // 0 for a neutral structure, which sees nothing
  std::uint8_t level = 0;     // as Viewshed::level_at() has it
  bool flies : 1 = false, structure : 1 = false, cloaked : 1 = false;
  std::uint8_t detection : 5 = 0;  // in cells, and at most `radius`

  Cell cell() const { return {x, y}; }
};

class Viewers {
 public:
  static constexpr int kBucketShift = 4;

  // Keeps a reference to the viewshed.
  Viewers(const sim::World& world, const Viewshed& viewshed);

  // A stowed unit is left out.
  void add(const sim::World& world, std::uint32_t slot, Senses senses);
  void remove(std::uint32_t slot);  // if it is there
  bool has(std::uint32_t slot) const {
    return slot < homes_.size() && homes_[slot].bucket != kNoBucket;
  }
  // Call it when the viewshed has new levels for these cells.
  void levels_changed(CellRect cells);
  // Finds the units that have moved to another cell, or on a level to another height.
  void follow(const sim::World& world);

  // The longest sight of any type, or of any unit so far, in cells.
  int reach() const { return reach_; }
  const Viewer& operator[](std::uint32_t slot) const {
    return buckets_[homes_[slot].bucket].viewers[homes_[slot].index];
  }
  // Calls visit(viewers, has_structures) for each bucket that has some of the cells.
  template <class Visit>
  void for_buckets(CellRect cells, Visit visit) const {
    const int right = std::min(cells.high.x >> kBucketShift, across_ - 1);
    const int bottom = std::min(cells.high.y >> kBucketShift, down_ - 1);
    for (int y = std::max(cells.low.y, 0) >> kBucketShift; y <= bottom; ++y) {
      for (int x = std::max(cells.low.x, 0) >> kBucketShift; x <= right; ++x) {
        const Bucket& bucket = buckets_[y * across_ + x];
        visit(std::span(bucket.viewers), bucket.structure_count != 0);
      }
    }
  }

  // The units that the last follow() found, in several lists.
  std::uint32_t moved_list_count() const { return static_cast<std::uint32_t>(parts_.size()); }
  std::span<const Viewer> moved(std::uint32_t list) const { return parts_[list].moved; }
  // Calls visit(cells, teams) for each bucket in which units of those teams have come, moved or
  // gone since the last call.
  template <class Visit>
  void take_stirred(Visit visit) {
    for (const std::uint32_t id : stirred_) {
      const Cell low{static_cast<int>(id) % across_ << kBucketShift,
                     static_cast<int>(id) / across_ << kBucketShift};
      constexpr int kLast = (1 << kBucketShift) - 1;
      visit(CellRect{low, {low.x + kLast, low.y + kLast}}, stirred_teams_[id]);
      stirred_teams_[id] = 0;
    }
    stirred_.clear();
  }

 private:
  static constexpr std::uint32_t kNoBucket = UINT32_MAX;

  struct Bucket {
    std::vector<Viewer> viewers;
    std::uint32_t structure_count = 0;
  };
  struct Home {
    std::uint32_t bucket = kNoBucket, index = 0;
  };
  // What one job of follow() found.
  struct alignas(64) Part {
    std::vector<Viewer> moved;
    std::vector<Viewer> leavers;  // those of them that belong in another bucket
  };

  std::uint32_t bucket_of(const Viewer& viewer) const {
    return (viewer.y >> kBucketShift) * across_ + (viewer.x >> kBucketShift);
  }
  void locate(Viewer& viewer, Place place) const;
  void insert(const Viewer& viewer);
  void stir(const Viewer& viewer);
  std::size_t list_moved(const sim::UnitsView& units, std::uint32_t begin, std::uint32_t end,
                         std::span<std::uint32_t> slots) const;
  void relocate(const sim::UnitsView& units, std::span<const std::uint32_t> slots, Part& part);

  const Viewshed& viewshed_;
  Cell last_cell_;
  int across_, down_;
  int reach_ = 0;
  bool on_level_;
  std::vector<Bucket> buckets_;
  std::vector<std::uint16_t> stirred_teams_;  // by bucket
  std::vector<std::uint32_t> stirred_;        // the buckets for which that is not 0
  // By slot. The place is where the unit was when it was last located.
  std::vector<Home> homes_;
  std::vector<Coord> x_, y_, height_;
  std::vector<Part> parts_;
};

}  // namespace tickmarch::server
