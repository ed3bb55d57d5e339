// How far places are from each other on foot, for a skirmish bot. It knows only the terrain, and
// leaves out buildings, which an army can destroy.
//
// A clear straight line answers at once. Otherwise A* runs from the start until
// the goal is settled, and goes on from there for the next question about the same start.
#pragma once

#include <algorithm>
#include <functional>
#include <tuple>

#include "tickmarch/server/modes/bots/blackboard.h"

namespace tickmarch::server::bots {

class Walks {
 public:
  static constexpr std::int64_t kAnyLength = INT32_MAX;
  static constexpr int kMostCellsEachThink = 1 << 17;

  // The terrain has no buildings. `from_home` has, for each cell, a negative number unless it can
  // be reached from the bot's home, and must outlive this.
  Walks(maps::Terrain terrain, const maps::Costs& costs, std::span<const std::int32_t> from_home)
      : terrain_(std::move(terrain)), costs_(costs), from_home_(from_home) {}

  // Renews the allowance of cells to search. Once that is spent, a walk that is not known to be
  // impossible counts as a straight line.
  void begin_think() { cells_left_ = kMostCellsEachThink; }

  // In Coords, times the cost of the ground. Nothing if there is no way within `limit`. A place
  // where nobody can stand, such as that of an aircraft over a cliff, counts as the ground beside
  // it.
  Key cost(Vec2 from, Vec2 to, std::int64_t limit = kAnyLength);

  // The nearest cell within a few where one can stand, or only one that can be reached from home.
  std::optional<Cell> ground_near(Vec2 at, bool from_home_only = false) const;

  // The element whose walk from there, plus its handicap, is least; null if none can be reached.
  // `place_of` gives an element's place, and a handicap of nullopt skips it.
  template <class Range, class PlaceOf, class Handicap>
  auto nearest(Vec2 from, Range& range, PlaceOf place_of, Handicap handicap) {
    using Pointer = decltype(&*range.begin());
    std::vector<std::tuple<std::int64_t, std::int64_t, Pointer>> candidates;
    for (auto& element : range) {
      if (const Key extra = handicap(element)) {
        const Coord straight = distance(from, std::invoke(place_of, element));
        candidates.emplace_back(straight + *extra, *extra, &element);
      }
    }
    std::ranges::sort(candidates);
    Pointer best = nullptr;
    std::int64_t least = 0;
    for (const auto& [bound, extra, element] : candidates) {
      if (best != nullptr && bound >= least) break;
      const Key walk = cost(from, std::invoke(place_of, *element),
                            best == nullptr ? kAnyLength : least - extra - 1);
      if (walk) best = element, least = *walk + extra;
    }
    return best;
  }
  const Entity* nearest(Vec2 from, const Entities& entities) {
    return nearest(from, entities, &Entity::at, [](const Entity&) { return Key(0); });
  }

 private:
  std::size_t index_of(Cell cell) const { return cell.y * terrain_.width() + cell.x; }
  Cell cell_at(std::uint32_t index) const {
    return {static_cast<int>(index) % terrain_.width(), static_cast<int>(index) / terrain_.width()};
  }
  int factor(Cell cell) const { return terrain_.factor(costs_, cell); }
  bool is_plain_line(Cell from, Cell to) const;
  void restart(Cell start);
  std::int64_t estimate(Cell from) const;
  void head_for(Cell goal);
  void settle_next();

  maps::Terrain terrain_;
  maps::Costs costs_;
  std::span<const std::int32_t> from_home_;
  int cells_left_ = kMostCellsEachThink;

  // Of the search under way. A straight step on plain ground costs 10.
  std::optional<Cell> start_;
  Cell goal_;
  std::vector<std::int32_t> cost_to_;  // by cell
  std::vector<bool> settled_;
  std::vector<std::uint32_t> touched_;                        // the cells that have a cost
  std::vector<std::pair<std::int64_t, std::uint32_t>> open_;  // a heap, by cost plus estimate
};

}  // namespace tickmarch::server::bots
