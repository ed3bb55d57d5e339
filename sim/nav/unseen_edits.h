// The edits that one team has not seen yet, oldest first. They reach the team's nav graph as they
// come into sight. Edits that cancel each other while unseen are dropped, so they never show.
#pragma once

#include <functional>
#include <vector>

#include "tickmarch/maps/bounds.h"
#include "tickmarch/maps/terrain.h"

namespace tickmarch::sim {

class UnseenEdits {
 public:
  void add(const maps::Edit& edit);
  // Moves to `found`, oldest first, each edit that is seen and each older one that lies under it.
  void take_seen(const std::function<bool(CellRect)>& sees_any, std::vector<maps::Edit>& found);

  static void fields(auto& self, auto& archive) {
    if constexpr (!std::is_const_v<std::remove_reference_t<decltype(self)>>) {
      self.older_.clear();
    } else if (self.has_undone_) {
      const std::vector<maps::Edit> edits = self.without_undone();
      return archive(edits);
    }
    archive(self.edits_);
  }

 private:
  void add_piece(const maps::Edit& piece);
  void complete_index();
  void undo(maps::Edit& edit);
  std::vector<maps::Edit> without_undone() const;

  std::vector<maps::Edit> edits_;  // one that is undone stays, with no cells, until take_seen()
  bool has_undone_ = false;
  // A spatial hash of the edits, by the square of the map in which each begins: the newest in each
  // bucket, and for each edit the next older one. These hold an index plus 1, and 0 ends a chain.
  std::vector<std::uint32_t> newest_, older_;
};

}  // namespace tickmarch::sim
