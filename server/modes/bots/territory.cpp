#include "tickmarch/server/modes/bots/territory.h"

#include <algorithm>
#include <utility>

#include "tickmarch/maps/bounds.h"
#include "tickmarch/sim/setup.h"

namespace tickmarch::server::bots {
namespace {

constexpr int kSectorCells = 12;
constexpr int kSitesTried = 60;
constexpr std::size_t kSectorsCompared = 64;  // on foot, for one scout
constexpr int kMostCellsForScouts = 1 << 14;

int sectors_along(int cells) { return cells / kSectorCells + 1; }

std::size_t sector_count(const net::MatchInfo& match) {
  return static_cast<std::size_t>(sectors_along(match.width)) * sectors_along(match.height);
}

}  // namespace

bool Territory::Memory::fits(const Blackboard& now) const {
  const auto is_on_map = [&](Cell cell) { return now.contains(cell); };
  const auto is_sound = [&](const Sector& sector) {
    return is_on_map(cell_of(sector.spot)) && std::min(sector.seen_s, sector.sent_s) >= kNeverSeen;
  };
  return is_on_map(cell_of(home.at)) && home.size >= 0 && home.size <= sim::kMaxStructureSize &&
         std::ranges::all_of(field.queue, is_on_map) &&
         std::ranges::max(field.costs) <= maps::kMaxFactor &&
         sectors.size() == sector_count(now.match) && std::ranges::all_of(sectors, is_sound);
}

Territory::Territory(const Blackboard& now, Memory memory)
    : width_(now.match.width),
      height_(now.match.height),
      sectors_across_(sectors_along(width_)),
      home_(memory.home),
      field_(now, std::move(memory.field)),
      sectors_(std::move(memory.sectors)),
      walks_(now, field_.memory().costs, field_) {}

Territory::Territory(const Blackboard& now, Site home, const maps::Costs& costs)
    : width_(now.match.width),
      height_(now.match.height),
      sectors_across_(sectors_along(width_)),
      home_(home),
      field_(now, cell_of(home.at), costs),
      sectors_(sector_count(now.match)),
      walks_(now, costs, field_) {
  survey();
}

void Territory::survey() {
  const auto middle_of = [](int along) {
    return (along - along % kSectorCells + kSectorCells / 2) * kCell;
  };
  for (const Cell cell : field_.spread()) {
    const Vec2 middle{middle_of(cell.x), middle_of(cell.y)}, here = centre_of(cell);
    Vec2& spot = sectors_[sector_of(here)].spot;
    if (spot == Vec2{} || length_squared(here - middle) < length_squared(spot - middle))
      spot = here;
  }
}

bool Territory::end_attempt() {
  const bool succeeded = walks_.end_attempt();
  for (; !sent_.empty(); sent_.pop_back()) {
    if (!succeeded) sent_.back().first->sent_s = sent_.back().second;
  }
  return succeeded;
}

std::size_t Territory::sector_of(Vec2 at) const {
  const Cell cell = cell_of(at);
  return std::clamp(cell.y, 0, height_ - 1) / kSectorCells * sectors_across_ +
         std::clamp(cell.x, 0, width_ - 1) / kSectorCells;
}

Vec2 Territory::toward(Vec2 goal, int steps) const {
  if (steps_to(goal) < 0) return home_.at;
  constexpr std::array<Vec2, 4> kWays = {{{kCell, 0}, {0, kCell}, {-kCell, 0}, {0, -kCell}}};
  for (int left = steps_to(goal); left > steps; --left) {
    const Vec2* back = min_by(kWays, [&](Vec2 way) {
      return steps_to(goal + way) == left - 1 ? Key(length_squared(goal + way - home_.at)) : Key();
    });
    if (back == nullptr) return home_.at;  // only a link leads here
    goal = goal + *back;
  }
  return goal;
}

void Territory::mark_explored(const Blackboard& now) {
  for (const Entities* own : {&now.workers, &now.fighters, &now.buildings}) {
    for (const Entity& entity : *own) sectors_[sector_of(entity.at)].seen_s = now.seconds;
  }
  for (const Entities* clues : {&now.mines, &now.enemy_buildings}) {
    for (const Entity& clue : *clues) {
      for (int i = 0; i < 9; ++i) {
        const Vec2 way = scaled({i % 3 - 1, i / 3 - 1}, std::int64_t{kSectorCells} * kCell, 1);
        sectors_[sector_of(clue.at + way)].likely = true;
      }
    }
  }
}

bool Territory::has_seen(Vec2 at) const { return sectors_[sector_of(at)].seen_s != kNeverSeen; }

bool Territory::all_explored() const {
  return is_surveyed() && std::ranges::all_of(sectors_, [](const Sector& sector) {
           return sector.spot == Vec2{} || std::max(sector.seen_s, sector.sent_s) != kNeverSeen;
         });
}

Vec2 Territory::next_to_explore(const Blackboard& now, Vec2 from) {
  constexpr int kForgottenAfterS = 900;
  struct Candidate {
    Sector* sector;
    std::int64_t handicap;
    std::pair<std::int64_t, const Sector*> by_air;  // no two are equal
  };
  std::vector<Candidate> candidates;  // a heap of the best so far, with the worst on top
  for (Sector& sector : sectors_) {
    if (sector.spot == Vec2{}) continue;
    const int age_s =
        std::min(now.seconds - std::max(sector.seen_s, sector.sent_s), kForgottenAfterS);
    const std::int64_t handicap = std::int64_t{sector.likely ? -2 : -1} * age_s * kCell;
    const Vec2 way = sector.spot - from;
    const decltype(Candidate::by_air) by_air{handicap + std::max(std::abs(way.x), std::abs(way.y)),
                                             &sector};
    if (candidates.size() == kSectorsCompared) {
      if (by_air >= candidates.front().by_air) continue;
      std::ranges::pop_heap(candidates, {}, &Candidate::by_air);
      candidates.pop_back();
    }
    candidates.push_back({&sector, handicap, by_air});
    std::ranges::push_heap(candidates, {}, &Candidate::by_air);
  }
  std::ranges::sort(candidates, {}, &Candidate::by_air);
  walks_.search_at_most(kMostCellsForScouts);
  const Candidate* best = walks_.nearest(
      {from}, candidates, [](const Candidate& one) { return Site{one.sector->spot}; },
      [](const Candidate& one) { return Key(one.handicap); });
  walks_.search_at_most(Walks::kMostCellsEachThink);
  if (best == nullptr) return home_.at;
  sent_.emplace_back(best->sector, std::exchange(best->sector->sent_s, now.seconds));
  return best->sector->spot;
}

bool Territory::is_clear(const Blackboard& now, std::uint8_t type, Vec2 site, int margin) const {
  const auto [low, high] = maps::grown(sim::footprint_of(now.rules.types[type], site), margin);
  for (int y = low.y; y <= high.y; ++y) {
    for (int x = low.x; x <= high.x; ++x) {
      if (steps_to(centre_of({x, y})) < 0 || now.costs(type)[now.terrain[y * width_ + x]] == 0)
        return false;
    }
  }
  const bool depot = now.rules.traits[type].depot;
  for (const Entities* standing :
       {&now.buildings, &now.mines, &now.allied_buildings, &now.enemy_buildings}) {
    for (const Entity& other : *standing) {
      // Workers need the ground between mines and depots.
      const int gap = !depot && (other.traits->gold > 0 || other.traits->depot) ? 2 + margin : 2;
      const Vec2 apart = sim::half_size_of(now.rules.types[type]) +
                         sim::half_size_of(*other.unit_type) + Vec2{gap * kCell, gap * kCell};
      if (std::abs(other.at.x - site.x) < apart.x && std::abs(other.at.y - site.y) < apart.y)
        return false;
    }
  }
  return true;
}

std::optional<Vec2> Territory::find_site(const Blackboard& now, std::uint8_t type, Site anchor,
                                         int least_cells, int most_cells, int margin) {
  const Cell size = sim::size_of(now.rules.types[type]);
  const Vec2 to_middle{size.x % 2 * kCell / 2, size.y % 2 * kCell / 2};
  for (int tried = 0; tried < kSitesTried; ++tried) {
    const int cells = least_cells + (most_cells - least_cells) * tried / kSitesTried;
    const Vec2 way{now.random.between(-kCell, kCell), now.random.between(-kCell, kCell)};
    const Cell cell = cell_of(anchor.at + with_length(way, cells * kCell) +
                              Vec2{kCell / 2, kCell / 2} - to_middle);
    const Vec2 site = Vec2{cell.x * kCell, cell.y * kCell} + to_middle;
    const std::int64_t longest_walk = std::int64_t{cells + most_cells} * kCell;
    if (is_clear(now, type, site, margin) && walks_.cost(anchor, {site}, longest_walk)) return site;
  }
  return std::nullopt;
}

}  // namespace tickmarch::server::bots
