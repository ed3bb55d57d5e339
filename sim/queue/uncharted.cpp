#include "tickmarch/sim/queue/uncharted.h"

#include <algorithm>

#include "tickmarch/sim/setup.h"

namespace tickmarch::sim {

// A long wall comes to light piece by piece, and a structure as a whole.
void Uncharted::add(const maps::Edit& edit) {
  constexpr int kSide = kMaxStructureSize;
  const auto [low, high] = edit.cells;
  for (int y = low.y; y <= high.y; y += kSide) {
    for (int x = low.x; x <= high.x; x += kSide) {
      add_piece({edit.kind,
                 {{x, y}, {std::min(x + kSide - 1, high.x), std::min(y + kSide - 1, high.y)}}});
    }
  }
}

void Uncharted::add_piece(const maps::Edit& piece) {
  if (piece.kind == maps::EditKind::Clear) {
    std::erase_if(edits_, [&](const maps::Edit& edit) { return edit.cells == piece.cells; });
  }
  const auto under = std::find_if(edits_.rbegin(), edits_.rend(), [&](const maps::Edit& edit) {
    return overlap(edit.cells, piece.cells);
  });
  if (under != edits_.rend() && *under == piece) return;
  // What was built and has fallen unseen never shows.
  if (under != edits_.rend() && piece.kind == maps::EditKind::Vacate &&
      *under == maps::Edit{maps::EditKind::Block, piece.cells}) {
    edits_.erase(std::next(under).base());
    return;
  }
  edits_.push_back(piece);
}

void Uncharted::take_seen(const std::function<bool(CellRect)>& sees_any,
                          std::vector<maps::Edit>& found) {
  found.clear();
  std::size_t first_kept = edits_.size();
  for (std::size_t i = edits_.size(); i-- > 0;) {
    const maps::Edit edit = edits_[i];
    const auto covers = [&](const maps::Edit& newer) { return overlap(newer.cells, edit.cells); };
    if (sees_any(edit.cells) || std::ranges::any_of(found, covers)) {
      found.push_back(edit);
    } else {
      edits_[--first_kept] = edit;
    }
  }
  edits_.erase(edits_.begin(), edits_.begin() + static_cast<std::ptrdiff_t>(first_kept));
  std::ranges::reverse(found);
}

}  // namespace tickmarch::sim
