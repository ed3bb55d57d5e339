// How far places are from each other on foot, for a skirmish bot: round the buildings that its team
// knows of, and through links. It takes no account of units, or of how wide the walker is.
//
// A clear straight line answers at once. Otherwise A* runs from the start until the goal is
// settled, and goes on from there for the next question about the same start.
//
// Searches are spread over ticks. An attempt at a decision gets one slice of work. If that runs
// out, the bot discards what it decided and makes the same attempt in the next tick. That gets the
// earlier answers from memory, and the search goes on where it stopped.
#pragma once

#include <algorithm>
#include <functional>
#include <tuple>

#include "tickmarch/server/modes/bots/home_field.h"

namespace tickmarch::server::bots {

// One end of a walk. A walk to a structure ends on whichever side is best, and the cost counts on
// from there to its middle.
struct Site {
  Vec2 at;
  int size = 0;  // of a structure, in cells

  friend bool operator==(Site, Site) = default;
};

inline Site site_of(const Entity& entity) { return {entity.at, entity.unit_type->size}; }

class Walks {
 public:
  static constexpr std::int64_t kAnyLength = INT32_MAX;
  static constexpr int kMostCellsEachThink = 1 << 17, kSearchedInSlice = 1 << 13;

  // Whether walks lead out from the first site or in to it. They differ because of one-way links.
  enum class Way : std::uint8_t { Out, In };

  struct Start {
    Cell cell;
    int size = 0;
    Way way = Way::Out;

    friend bool operator==(Start, Start) = default;
    static void fields(auto& self, auto& archive) { archive(self.cell, self.size, self.way); }
  };

  struct Question {
    Site start, goal;
    std::int64_t limit = 0;
    Way way = Way::Out;

    friend bool operator==(const Question&, const Question&) = default;
  };

  struct Answer {
    Question question;
    Key cost;

    static void fields(auto& self, auto& archive) {
      auto& [start, goal, limit, way] = self.question;
      remember(archive, start, goal, limit, way, self.cost);
    }
  };

  // What it holds in the middle of a thought, between two attempts.
  struct Thought {
    struct Reached {
      std::uint32_t index, cost, is_settled;
    };
    struct Open {
      std::uint32_t total, index;
    };

    int cells_left = 0;
    std::vector<Answer> answers;
    std::optional<Start> start;
    Cell goal;
    std::vector<Reached> reached;
    std::vector<Open> open;

    static void fields(auto& self, auto& archive) {
      remember(archive, self.cells_left, self.answers, self.start, self.goal, self.reached,
               self.open);
    }
  };

  // It keeps references to the blackboard and the field.
  Walks(const Blackboard& now, const maps::Costs& costs, const HomeField& from_home);

  // Takes in the structures as they are now, and renews the allowance of cells to search. Once that
  // is spent, a walk that is not known to be impossible is guessed, mostly from the straight line.
  void begin_think();
  Thought thought() const;
  // For new walks, once the blackboard has its units. False if it does not fit the map.
  bool resume(const Thought& saved);
  // For a choice in which a guess will do: it searches only until the thought has taken this many
  // cells in all.
  void search_at_most(int cells) { reserve_ = kMostCellsEachThink - cells; }
  // Renews the work that the attempts of one tick may do.
  void begin_slice() { slice_left_ = kSearchedInSlice; }
  // False if the slice ran out, so that the answers since the last call were not all sound.
  bool end_attempt();

  // In Coords, times the cost of the ground. Nothing if there is no way within `limit`. A place
  // where nobody can stand, such as that of an aircraft over a cliff, counts as the ground beside
  // it.
  Key cost(Site start, Site goal, std::int64_t limit = kAnyLength, Way way = Way::Out);

  // The nearest cell within a few where one can stand, or only one that can be reached from home.
  std::optional<Cell> ground_near(Vec2 at, bool from_home_only = false) const;

  // The element whose walk, plus its handicap, is least; null if none can be reached. `site_of`
  // gives an element's site, and a handicap of nullopt skips it.
  template <class Range, class SiteOf, class Handicap>
  auto nearest(Site start, Range& range, SiteOf site_of, Handicap handicap, Way way = Way::Out) {
    using Pointer = decltype(&*range.begin());
    std::vector<std::tuple<std::int64_t, std::int64_t, Pointer>> candidates;
    for (auto& element : range) {
      if (const Key extra = handicap(element))
        candidates.emplace_back(at_least(start.at, site_of(element).at, way) + *extra, *extra,
                                &element);
    }
    std::ranges::sort(candidates);
    Pointer best = nullptr;
    std::int64_t least = 0;
    for (const auto& [bound, extra, element] : candidates) {
      if (best != nullptr && bound >= least) break;
      const Key walk =
          cost(start, site_of(*element), best == nullptr ? kAnyLength : least - extra - 1, way);
      if (walk) best = element, least = *walk + extra;
    }
    return best;
  }
  const Entity* nearest(Site start, const Entities& entities) {
    return nearest(start, entities, site_of, [](const Entity&) { return Key(0); });
  }
  const Site* nearest(Site start, const std::vector<Site>& sites) {
    return nearest(start, sites, std::identity(), [](Site) { return Key(0); });
  }

 private:
  std::uint32_t index_of(Cell cell) const { return now_.index_of(cell); }
  Cell cell_at(std::uint32_t index) const {
    return {static_cast<int>(index) % now_.match.width, static_cast<int>(index) / now_.match.width};
  }
  int factor(Cell cell) const {
    if (!now_.contains(cell)) return 0;
    const std::uint32_t index = index_of(cell);
    return costs_[now_.terrain[index] | (is_built_on_[index] ? maps::kBuiltOn : 0)];
  }
  bool is_homeland(Cell cell) const { return from_home_.steps_to(cell) >= 0; }
  Key measure(const Question& question);
  void spend(int cells) { cells_left_ -= cells, slice_left_ -= cells; }
  std::span<const Hop> hops(Way way) const { return hops_[static_cast<std::size_t>(way)]; }
  std::int64_t guess(Cell from, Cell to, Coord straight) const;
  // No walk between the two is shorter.
  std::int64_t at_least(Vec2 start, Vec2 goal, Way way) const;
  std::int64_t least_from_links(Cell goal, Way way) const;
  // The cells on which a walk to or from the site can end.
  std::vector<Cell> doors_of(Site site) const;
  bool is_plain_line(Cell from, Cell to) const;
  void restart(Start start, std::span<const Cell> doors);
  std::int64_t estimate(Cell from) const;
  void head_for(Cell goal);
  void reach(Cell cell, std::int64_t cost);
  // Returns the cell, unless it was settled before.
  std::optional<Cell> settle_next();

  const Blackboard& now_;
  maps::Costs costs_;
  std::array<std::vector<Hop>, 2> hops_;  // by Way, and sorted by index_of(from); In is reversed
  const HomeField& from_home_;
  std::vector<bool> is_built_on_;        // by cell; a client gets structures only as units
  std::vector<std::uint32_t> built_on_;  // those cells
  int cells_left_ = kMostCellsEachThink, slice_left_ = INT32_MAX;
  int reserve_ = 0;  // of cells_left_

  // Of the attempt under way, and of those that it repeats.
  std::vector<Answer> answers_;
  std::size_t asked_ = 0;
  bool ran_out_ = false;

  // Of the search under way. A straight step on plain ground costs 10.
  std::optional<Start> start_;
  Way way_ = Way::Out;
  Cell goal_;
  std::int64_t by_link_ = 0;  // least_from_links() of the goal
  CellNumbers cost_to_;
  std::vector<bool> settled_;
  std::vector<std::uint32_t> touched_;                        // the cells that have a cost
  std::vector<std::pair<std::int64_t, std::uint32_t>> open_;  // a heap, by cost plus estimate
};

}  // namespace tickmarch::server::bots
