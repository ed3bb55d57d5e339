#include "tickmarch/server/game/ground_difference.h"

#include <cstdint>
#include <optional>

namespace tickmarch::server {
namespace {

// Adds an edit for each run of cells in a row that need the same, or lengthens the one just above
// it. `needed` gives a cell's edit without its cells.
void add_runs(const maps::Terrain& from, const maps::Terrain& to, const auto& needed,
              std::vector<maps::Edit>& edits) {
  std::vector<std::size_t> last_at(from.width(), SIZE_MAX);  // by the column at which it begins
  for (int y = 0; y < from.height(); ++y) {
    const auto need_at = [&](int x) { return needed(from.at({x, y}), to.at({x, y})); };
    for (int x = 0; x < from.width(); ++x) {
      const std::optional<maps::Edit> need = need_at(x);
      if (!need) continue;
      const int first = x;
      while (x + 1 < from.width() && need_at(x + 1) == need) ++x;
      maps::Edit* above = last_at[first] != SIZE_MAX ? &edits[last_at[first]] : nullptr;
      if (above != nullptr && above->cells.high == Cell{x, y - 1} && above->kind == need->kind &&
          above->ground == need->ground) {
        ++above->cells.high.y;
      } else {
        last_at[first] = edits.size();
        edits.push_back({need->kind, {{first, y}, {x, y}}, need->ground});
      }
    }
  }
}

}  // namespace

std::vector<maps::Edit> edits_between(const maps::Terrain& from, const maps::Terrain& to) {
  using enum maps::EditKind;
  std::vector<maps::Edit> edits;
  if (from == to) return edits;
  const auto paint = [](maps::Ground was, maps::Ground is) -> std::optional<maps::Edit> {
    if (((was ^ is) & ~maps::kBuiltOn) == 0) return std::nullopt;
    return maps::Edit{Paint, {}, static_cast<maps::Ground>(is & ~maps::kBuiltOn)};
  };
  const auto building = [](maps::Ground was, maps::Ground is) -> std::optional<maps::Edit> {
    if (((was ^ is) & maps::kBuiltOn) == 0) return std::nullopt;
    return maps::Edit{(is & maps::kBuiltOn) != 0 ? Block : Vacate};
  };
  add_runs(from, to, paint, edits);
  add_runs(from, to, building, edits);
  return edits;
}

}  // namespace tickmarch::server
