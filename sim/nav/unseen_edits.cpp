#include "tickmarch/sim/nav/unseen_edits.h"

#include <algorithm>

#include "tickmarch/sim/setup.h"

namespace tickmarch::sim {
namespace {

constexpr int kPieceSide = kMaxStructureSize;
constexpr int kChainsAcross = 64;  // on a larger map, far squares share a chain
constexpr CellRect kUndone{{0, 0}, {-1, -1}};

int chain_of(int square_x, int square_y) {
  return square_y % kChainsAcross * kChainsAcross + square_x % kChainsAcross;
}

}  // namespace

// A large edit is cut into pieces, so that a long wall is revealed bit by bit. A structure fits in
// one.
void UnseenEdits::add(const maps::Edit& edit) {
  const auto [low, high] = edit.cells;
  for (int y = low.y; y <= high.y; y += kPieceSide) {
    for (int x = low.x; x <= high.x; x += kPieceSide) {
      add_piece(
          {edit.kind,
           {{x, y}, {std::min(x + kPieceSide - 1, high.x), std::min(y + kPieceSide - 1, high.y)}}});
    }
  }
}

void UnseenEdits::complete_index() {
  if (older_.empty()) newest_.assign(kChainsAcross * kChainsAcross, 0);
  while (older_.size() < edits_.size()) {
    const Cell low = edits_[older_.size()].cells.low;
    std::uint32_t& newest = newest_[chain_of(low.x / kPieceSide, low.y / kPieceSide)];
    older_.push_back(newest);
    newest = static_cast<std::uint32_t>(older_.size());
  }
}

void UnseenEdits::undo(maps::Edit& edit) {
  edit.cells = kUndone;
  has_undone_ = true;
}

std::vector<maps::Edit> UnseenEdits::without_undone() const {
  std::vector<maps::Edit> edits = edits_;
  std::erase_if(edits, [](const maps::Edit& edit) { return edit.cells == kUndone; });
  return edits;
}

void UnseenEdits::add_piece(const maps::Edit& piece) {
  complete_index();
  const bool clears = piece.kind == maps::EditKind::Clear;
  const auto [low, high] = piece.cells;
  std::uint32_t under = 0;
  for (int y = std::max(0, low.y / kPieceSide - 1); y <= high.y / kPieceSide; ++y) {
    for (int x = std::max(0, low.x / kPieceSide - 1); x <= high.x / kPieceSide; ++x) {
      for (auto n = newest_[chain_of(x, y)]; n > (clears ? 0 : under); n = older_[n - 1]) {
        maps::Edit& edit = edits_[n - 1];
        if (clears && edit.cells == piece.cells) undo(edit);
        if (maps::overlap(edit.cells, piece.cells)) under = std::max(under, n);
      }
    }
  }
  if (under != 0 && edits_[under - 1] == piece) return;
  // What was built and has fallen unseen never shows.
  if (under != 0 && piece.kind == maps::EditKind::Vacate &&
      edits_[under - 1] == maps::Edit{maps::EditKind::Block, piece.cells}) {
    return undo(edits_[under - 1]);
  }
  edits_.push_back(piece);
}

void UnseenEdits::take_seen(const std::function<bool(CellRect)>& sees_any,
                            std::vector<maps::Edit>& found) {
  found.clear();
  std::size_t first_kept = edits_.size();
  for (std::size_t i = edits_.size(); i-- > 0;) {
    const maps::Edit edit = edits_[i];
    if (edit.cells == kUndone) continue;
    const auto covers = [&](const maps::Edit& newer) {
      return maps::overlap(newer.cells, edit.cells);
    };
    if (sees_any(edit.cells) || std::ranges::any_of(found, covers)) {
      found.push_back(edit);
    } else {
      edits_[--first_kept] = edit;
    }
  }
  has_undone_ = false;
  if (first_kept > 0) older_.clear();
  edits_.erase(edits_.begin(), edits_.begin() + static_cast<std::ptrdiff_t>(first_kept));
  std::ranges::reverse(found);
}

}  // namespace tickmarch::sim
