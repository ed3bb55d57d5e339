#pragma once

#include <cstdint>
#include <memory>
#include <type_traits>

#include "tickmarch/maps/geometry.h"
#include "tickmarch/sim/base/bit_set.h"

namespace tickmarch::sim {

// Where a body's centre cannot be for units that will not move, in a square window of the map.
class Blockers {
 public:
  Blockers() = default;
  Blockers(Cell corner, int side_cells);

  bool empty() const { return side_cells_ == 0; }
  Cell corner() const { return corner_; }
  int side_cells() const { return side_cells_; }
  bool in_window(Vec2 point) const;

  // Before it is copied. `radii` is the sum of the blocker's and the walker's.
  void add(Vec2 centre, Coord radii);
  bool covers(Vec2 point) const;
  // A body that is pressed against a blocker may still leave it.
  bool allow_line(Vec2 from, Vec2 to, std::int64_t& work) const;

  static void fields(auto& self, auto& archive) {
    archive(self.corner_, self.side_cells_, self.least_reach_);
    if constexpr (std::remove_cvref_t<decltype(archive)>::kKeepsDetail) {
      if (self.empty()) return;
      if constexpr (!std::is_const_v<std::remove_reference_t<decltype(self)>>)
        self.covered_ = std::make_shared<BitSet>();
      archive(*self.covered_);
    }
  }

 private:
  static constexpr int kSampleShift = kCellShift - 1;  // two samples a cell

  Vec2 origin() const { return {corner_.x * kCell, corner_.y * kCell}; }

  Cell corner_;
  std::int32_t side_cells_ = 0;
  Coord least_reach_ =
      INT32_MAX;  // of any blocker: enough to leave one, and too little to cross it
  std::shared_ptr<BitSet> covered_;  // each unit of a detour holds a copy
};

}  // namespace tickmarch::sim
