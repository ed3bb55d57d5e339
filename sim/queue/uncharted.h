// The edits that one team has not seen yet.
#pragma once

#include <functional>
#include <vector>

#include "tickmarch/maps/terrain.h"

namespace tickmarch::sim {

constexpr bool overlap(CellRect a, CellRect b) {
  return a.low.x <= b.high.x && b.low.x <= a.high.x && a.low.y <= b.high.y && b.low.y <= a.high.y;
}

class Uncharted {
 public:
  void add(const maps::Edit& edit);
  // Moves to `found`, oldest first, each edit that is seen and each older one that lies under it.
  void take_seen(const std::function<bool(CellRect)>& sees_any, std::vector<maps::Edit>& found);

  static void fields(auto& self, auto& archive) { archive(self.edits_); }

 private:
  void add_piece(const maps::Edit& piece);

  std::vector<maps::Edit> edits_;
};

}  // namespace tickmarch::sim
