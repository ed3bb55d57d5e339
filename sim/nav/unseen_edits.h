// The edits that one team has not seen yet. They reach the team's nav graph as they come into
// sight. Edits that cancel each other while unseen are dropped, so they never show.
//
// They are indexed by area, so an edit costs nothing while the team's sight stays away from it.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <type_traits>
#include <vector>

#include "tickmarch/maps/bounds.h"
#include "tickmarch/maps/terrain.h"
#include "tickmarch/sim/base/pool.h"

namespace tickmarch::sim {

class UnseenEdits {
 public:
  // `of_structure` says that a Vacate opens what one Block of the same cells has closed.
  void add(const maps::Edit& edit, bool of_structure = true);
  // Moves to `found`, oldest first, each edit that is seen and each older one that lies under it.
  // It asks only about the edits that touch `newly_seen`, or were added since the last call.
  void take_seen(std::span<const CellRect> newly_seen,
                 const std::function<bool(CellRect)>& sees_any, std::vector<maps::Edit>& found);

  static void fields(auto& self, auto& archive) {
    if constexpr (!std::remove_cvref_t<decltype(archive)>::kWholeState) {
      archive(self.digest_);
    } else {
      std::vector<maps::Edit> edits = self.oldest_first();
      archive(edits);
      if constexpr (!std::is_const_v<std::remove_reference_t<decltype(self)>>) self.assign(edits);
    }
  }

 private:
  struct Entry {
    maps::Edit edit;
    std::uint64_t number = 0;     // rises with each entry; 0 once it is removed
    std::uint32_t older = kNone;  // the next in its chain
  };

  void add_piece(const maps::Edit& piece, bool of_structure);
  void insert(const maps::Edit& piece);
  // Removes each entry that overlaps the cells, and for which removes(entry) returns true.
  template <class Removes>
  void remove_over(CellRect cells, Removes removes);
  std::vector<maps::Edit> oldest_first() const;
  void assign(std::span<const maps::Edit> edits);

  // A spatial hash, by the square of the map in which an edit begins: the newest entry of each
  // chain. It is empty until the first edit.
  std::vector<std::uint32_t> newest_;
  Pool<Entry> entries_;
  std::uint64_t last_number_ = 0;
  std::uint64_t digest_ = 0;  // the sum of the edits' hashes
  // The entries that take_seen() has not asked about.
  std::vector<std::uint32_t> added_;
  std::vector<Entry> taken_;  // scratch
};

}  // namespace tickmarch::sim
