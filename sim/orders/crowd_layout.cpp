#include "tickmarch/sim/orders/crowd_layout.h"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <functional>
#include <utility>

#include "tickmarch/sim/path/grid/steps.h"
#include "tickmarch/sim/path/queries/cell_search.h"

namespace tickmarch::sim {
namespace {

// The sum of squared radii that a cell holds, when bodies cover two thirds of it.
constexpr std::int32_t kRoomInACell = kCell * kCell * 215 / 1000;
// The units that find no plot in a crowd that needs more gather round it.
constexpr std::int64_t kMostPlots = 1 << 17;
constexpr Coord kUnreached = INT32_MAX, kLongestWalk = 1 << 29;

std::pair<int, int> row_then_column(Cell cell) { return {cell.y, cell.x}; }
std::pair<int, int> order_of(const CrowdLayout::Plot& plot) {
  return row_then_column(cell_of(plot.place.at));
}

// How much longer a walk in eight directions is than the straight line.
Coord octile_excess(Vec2 way) {
  const auto [shorter, longer] = std::minmax({std::abs(way.x), std::abs(way.y)});
  return longer + static_cast<Coord>(std::int64_t{shorter} * 53 / 128) - length(way);
}

}  // namespace

void CrowdLayout::clear() {
  radius_ = reach_ = 0;
  has_entry_ = false;
  plots_.clear();
  free_.clear();
}

void CrowdLayout::reset(const Navigator& navigator, const Body& body, Place middle,
                        std::int64_t area, Coord furthest, Work& work) {
  clear();
  middle_ = middle.at;
  profile_ = body.profile;
  radius_ = body.radius;
  // Without this, a crowd in the open would be an octagon.
  const std::function<std::int64_t(Vec2)> rounding = [&](Vec2 at) {
    return -octile_excess(at - middle.at);
  };
  CellSearch search(navigator, profile_, radius_, {});
  search.begin({.from = middle, .limit = kLongestWalk, .estimate = &rounding});
  const std::int64_t wanted = std::min(area / kRoomInACell + 1, kMostPlots);
  while (std::ssize(plots_) < wanted) {
    const std::optional<CellSearch::Step> step = search.next();
    if (!step || !within(middle.at, step->place.at, furthest)) break;
    plots_.push_back(
        {step->place, kUnreached, kRoomInACell, static_cast<std::int32_t>(plots_.size())});
    reach_ = std::max(reach_, static_cast<Coord>(step->cost));
  }
  work += search.work();
  area_ = std::min(area, std::ssize(plots_) * kRoomInACell);
  vacated_area_ = 0;
  sort_plots();
}

// The new plots get shallower the further they are from the entry and from the middle.
void CrowdLayout::extend(const Navigator& navigator, std::uint32_t entry, std::int64_t area,
                         Work& work) {
  const std::int64_t wanted =
      std::min(shortfall(area) / kRoomInACell + 1, kMostPlots - std::ssize(plots_));
  area_ = area + vacated_area_;
  const Plot from = plots_[entry];
  const Coord rim = distance(middle_, from.place.at);
  const std::function<std::int64_t(Vec2)> keep_outside = [&](Vec2 at) {
    const bool is_inside = plot_in(cell_of(at)) != kNone && !within(at, from.place.at, 2 * kCell);
    return is_inside ? kLongestWalk : 2 * std::max(distance(middle_, at) - rim, 0);
  };
  CellSearch search(navigator, profile_, radius_, {});
  search.begin({.from = from.place, .limit = kLongestWalk, .estimate = &keep_outside});
  std::vector<Plot> added;
  const Coord old_reach = reach_;
  while (std::ssize(added) < wanted) {
    const std::optional<CellSearch::Step> step = search.next();
    if (!step) break;
    if (plot_in(cell_of(step->place.at)) != kNone) continue;
    added.push_back({step->place, from.depth - static_cast<Coord>(step->cost + step->estimate),
                     kRoomInACell, static_cast<std::int32_t>(plots_.size() + added.size())});
    reach_ = std::max(reach_, old_reach + static_cast<Coord>(step->cost));
  }
  work += 2 * search.work() + std::ssize(plots_);
  plots_.insert(plots_.end(), added.begin(), added.end());
  sort_plots();
  list_free_plots();
}

// Of two floors above each other, it keeps the one that was found first.
void CrowdLayout::sort_plots() {
  std::ranges::stable_sort(plots_, {}, order_of);
  plots_.erase(std::ranges::unique(plots_, {}, order_of).begin(), plots_.end());
}

void CrowdLayout::add_entry(const Navigator& navigator, std::uint32_t plot, Work& work) {
  has_entry_ = true;
  const Place entry = plots_[plot].place;
  const std::function<std::int64_t(Vec2)> keep_inside = [&](Vec2 at) {
    return plot_in(cell_of(at)) == kNone ? kLongestWalk : 0;
  };
  CellSearch search(navigator, profile_, radius_, {});
  search.begin({.from = entry, .limit = kLongestWalk, .estimate = &keep_inside});
  while (const std::optional<CellSearch::Step> step = search.next()) {
    const std::uint32_t reached = plot_in(cell_of(step->place.at));
    if (reached == kNone) continue;
    plots_[reached].depth = std::min(plots_[reached].depth, static_cast<Coord>(step->cost));
  }
  work += 2 * search.work();
  list_free_plots();
}

void CrowdLayout::list_free_plots() {
  free_.clear();
  for (std::uint32_t index = 0; index < plots_.size(); ++index) {
    if (plots_[index].room > 0 && plots_[index].depth != kUnreached) free_.push_back(index);
  }
  std::ranges::stable_sort(free_, {}, [&](std::uint32_t index) { return plots_[index].depth; });
}

std::uint32_t CrowdLayout::plot_in(Cell cell) const {
  const auto found = std::ranges::lower_bound(plots_, row_then_column(cell), {}, order_of);
  return found == plots_.end() || cell_of(found->place.at) != cell
             ? kNone
             : static_cast<std::uint32_t>(found - plots_.begin());
}

std::uint32_t CrowdLayout::plot_near(Vec2 at) const {
  std::uint32_t plot = plot_in(cell_of(at));
  for (int step = 0; step < 8 && plot == kNone; ++step) {
    plot = plot_in(grid::stepped(cell_of(at), step));
  }
  return plot;
}

std::uint32_t CrowdLayout::shallower(std::uint32_t plot) const {
  std::uint32_t best = plot;
  std::array<std::uint32_t, 8> beside{};
  for (int step = 0; step < 8; ++step) {
    // A diagonal step must not cut a corner.
    if (step >= 4 && (beside[step % 4] == kNone || beside[(step + 1) % 4] == kNone)) continue;
    beside[step] = plot_in(grid::stepped(cell_of(plots_[plot].place.at), step));
    if (beside[step] != kNone && plots_[beside[step]].depth < plots_[best].depth)
      best = beside[step];
  }
  return best == plot ? kNone : best;
}

// A cell of depth is worth two of walking. So a unit passes by a free plot for one that lies beyond
// it, but does not cross the whole crowd for one that is a little deeper.
std::uint32_t CrowdLayout::choose(Vec2 from, std::int64_t area, Work& work) const {
  constexpr int kTriesAtOneStride = 128;
  std::uint32_t best = free_.back();
  std::int64_t most = INT64_MIN;
  int tries = 0;
  const std::int64_t last_rank = area / kRoomInACell;
  for (std::ptrdiff_t i = std::ssize(free_) - 1; i >= 0; i -= 1 + tries++ / kTriesAtOneStride) {
    const Plot& plot = plots_[free_[i]];
    std::int64_t worth = std::int64_t{plot.depth} * 2;
    if (worth <= most) break;
    if (plot.rank > last_rank) worth -= 4 * std::int64_t{reach_};
    if (worth <= most) continue;
    if (most != INT64_MIN && length_squared(plot.place.at - from) >= squared(worth - most))
      continue;
    most = worth - distance(from, plot.place.at);
    best = free_[i];
  }
  work += tries;
  return best;
}

void CrowdLayout::take(std::uint32_t plot, Coord radius) {
  const Cell middle = cell_of(plots_[plot].place.at);
  std::int64_t needed = squared(radius);
  const auto take_from = [&](std::uint32_t index) {
    if (index == kNone || plots_[index].room == 0) return;
    const auto share =
        static_cast<std::int32_t>(std::min<std::int64_t>(needed, plots_[index].room));
    needed -= share;
    plots_[index].room -= share;
    if (plots_[index].room != 0) return;
    const auto listed = std::find(free_.rbegin(), free_.rend(), index);
    if (listed != free_.rend()) free_.erase(std::next(listed).base());
  };
  for (int ring = 0; ring <= 2 + radius * 3 / 2 / kCell; ++ring) {
    for (int y = -ring; y <= ring; ++y) {
      for (int x = -ring; x <= ring && needed > 0; x += std::abs(y) == ring ? 1 : 2 * ring) {
        take_from(plot_in({middle.x + x, middle.y + y}));
      }
    }
  }
}

}  // namespace tickmarch::sim
