#include "tickmarch/sim/nav/unseen_edits.h"

#include <algorithm>

#include "tickmarch/sim/base/archive.h"
#include "tickmarch/sim/setup.h"

namespace tickmarch::sim {
namespace {

constexpr int kPieceSide = kMaxStructureSize;
constexpr int kChainsAcross = 64;  // on a larger map, far squares share a chain

int chain_of(int square_x, int square_y) {
  return square_y % kChainsAcross * kChainsAcross + square_x % kChainsAcross;
}

std::uint64_t digest_of(const maps::Edit& edit) { return hash_bytes(&edit, sizeof edit, 0); }

// Whether the older edit leaves no trace once the newer one is made.
bool supersedes(const maps::Edit& newer, const maps::Edit& older, bool of_structure) {
  using enum maps::EditKind;
  if (newer.cells != older.cells) return false;
  if (newer.kind == Vacate) return !of_structure && (older.kind == Block || older.kind == Vacate);
  return newer.kind == (older.kind == Paint ? Paint : Clear);
}

}  // namespace

// A large edit is cut into pieces, so that a long wall is revealed bit by bit. A structure fits in
// one.
void UnseenEdits::add(const maps::Edit& edit, bool of_structure) {
  const auto [low, high] = edit.cells;
  for (int y = low.y; y <= high.y; y += kPieceSide) {
    for (int x = low.x; x <= high.x; x += kPieceSide) {
      add_piece(
          {edit.kind,
           {{x, y}, {std::min(x + kPieceSide - 1, high.x), std::min(y + kPieceSide - 1, high.y)}},
           edit.ground},
          of_structure);
    }
  }
}

template <class Removes>
void UnseenEdits::remove_over(CellRect cells, Removes removes) {
  if (entries_.in_use() == 0) return;
  const Cell first{std::max(cells.low.x - kPieceSide + 1, 0) / kPieceSide,
                   std::max(cells.low.y - kPieceSide + 1, 0) / kPieceSide};
  const Cell last{std::min(cells.high.x / kPieceSide, first.x + kChainsAcross - 1),
                  std::min(cells.high.y / kPieceSide, first.y + kChainsAcross - 1)};
  for (int y = first.y; y <= last.y; ++y) {
    for (int x = first.x; x <= last.x; ++x) {
      for (std::uint32_t* link = &newest_[chain_of(x, y)]; *link != kNone;) {
        Entry& entry = entries_[*link];
        if (!maps::overlap(entry.edit.cells, cells) || !removes(entry)) {
          link = &entry.older;
          continue;
        }
        digest_ -= digest_of(entry.edit);
        entry.number = 0;
        entries_.release(*link);
        *link = entry.older;
      }
    }
  }
}

void UnseenEdits::add_piece(const maps::Edit& piece, bool of_structure) {
  Entry under;  // the newest that it overlaps
  remove_over(piece.cells, [&](const Entry& entry) {
    if (supersedes(piece, entry.edit, of_structure)) return true;
    if (entry.number > under.number) under = entry;
    return false;
  });
  if (under.number != 0 && under.edit == piece) return;
  // What was built and has fallen unseen never shows.
  if (under.number != 0 && of_structure && piece.kind == maps::EditKind::Vacate &&
      under.edit == maps::Edit{maps::EditKind::Block, piece.cells}) {
    return remove_over(piece.cells,
                       [&](const Entry& entry) { return entry.number == under.number; });
  }
  insert(piece);
}

void UnseenEdits::insert(const maps::Edit& piece) {
  if (newest_.empty()) newest_.assign(kChainsAcross * kChainsAcross, kNone);
  const Cell low = piece.cells.low;
  std::uint32_t& newest = newest_[chain_of(low.x / kPieceSide, low.y / kPieceSide)];
  const std::uint32_t index = entries_.acquire();
  entries_[index] = {piece, ++last_number_, newest};
  newest = index;
  digest_ += digest_of(piece);
  added_.push_back(index);
}

void UnseenEdits::take_seen(std::span<const CellRect> newly_seen,
                            const std::function<bool(CellRect)>& sees_any,
                            std::vector<maps::Edit>& found) {
  taken_.clear();
  const auto take_over = [&](CellRect cells, auto wanted) {
    remove_over(cells, [&](const Entry& entry) {
      if (!wanted(entry)) return false;
      taken_.push_back(entry);
      return true;
    });
  };
  for (const std::uint32_t index : added_) {
    const Entry added = entries_[index];
    if (added.number == 0 || !sees_any(added.edit.cells)) continue;
    take_over(added.edit.cells, [&](const Entry& entry) { return entry.number == added.number; });
  }
  added_.clear();
  for (const CellRect cells : newly_seen)
    take_over(cells, [&](const Entry& entry) { return sees_any(entry.edit.cells); });
  for (std::size_t next = 0; next < taken_.size();) {
    const Entry newer = taken_[next++];
    take_over(newer.edit.cells, [&](const Entry& entry) { return entry.number < newer.number; });
  }
  std::ranges::sort(taken_, {}, &Entry::number);
  found.clear();
  for (const Entry& entry : taken_) found.push_back(entry.edit);
}

std::vector<maps::Edit> UnseenEdits::oldest_first() const {
  std::vector<Entry> all;
  for (std::uint32_t index = 0; index < entries_.size(); ++index) {
    if (entries_[index].number != 0) all.push_back(entries_[index]);
  }
  std::ranges::sort(all, {}, &Entry::number);
  std::vector<maps::Edit> edits(all.size());
  std::ranges::transform(all, edits.begin(), &Entry::edit);
  return edits;
}

void UnseenEdits::assign(std::span<const maps::Edit> edits) {
  *this = {};
  for (const maps::Edit& edit : edits) insert(edit);
}

}  // namespace tickmarch::sim
