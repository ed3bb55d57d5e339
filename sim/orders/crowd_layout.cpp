#include "tickmarch/sim/orders/crowd_layout.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstdlib>
#include <functional>
#include <utility>

#include "tickmarch/sim/base/key_sort.h"
#include "tickmarch/sim/path/grid/steps.h"

namespace tickmarch::sim {
namespace {

// The sum of squared radii that a cell holds, when bodies cover two thirds of it.
constexpr std::int32_t kRoomInACell = kCell * kCell * 215 / 1000;
// Where a crowd grows back along its way, those who come later press it tighter. If it had no more
// room there, the last would stop short of it.
constexpr std::int32_t kRoomInAnExtension = kCell * kCell * 240 / 1000;
// The units that find no plot in a crowd that needs more gather round it.
constexpr std::int64_t kMostPlots = 1 << 17;
constexpr Coord kUnreached = INT32_MAX, kLongestWalk = 1 << 29;
// A cell search takes about this many times as long as the work that it counts.
constexpr Work kSearchWeight = 2;

// How much longer a walk in eight directions is than the straight line.
Coord octile_excess(Vec2 way) {
  const auto [shorter, longer] = std::minmax({std::abs(way.x), std::abs(way.y)});
  return longer + static_cast<Coord>(std::int64_t{shorter} * 53 / 128) - length(way);
}

}  // namespace

void CrowdLayout::clear() {
  radius_ = reach_ = 0;
  area_ = vacated_area_ = 0;
  has_entry_ = false;
  plots_.clear();
  free_.clear();
  begin({});
}

void CrowdLayout::begin(const Task& task) {
  task_ = task;
  progress_ = {};
  progress_.nodes.reserve(task.size + task.size / 4);
}

void CrowdLayout::reset(PlayerId owner, const Body& body, Place middle, std::int64_t area,
                        Coord furthest) {
  clear();
  middle_ = middle.at;
  owner_ = owner;
  profile_ = body.profile;
  radius_ = body.radius;
  area_ = area;
  const auto wanted = static_cast<std::int32_t>(std::min(area / kRoomInACell + 1, kMostPlots));
  plots_.reserve(wanted);
  make_buckets(wanted);
  begin({Task::Kind::Ground, middle, wanted, wanted, furthest});
}

void CrowdLayout::add_entry(std::uint32_t plot) {
  has_entry_ = true;
  begin({Task::Kind::Depths, plots_[plot].place, static_cast<std::int32_t>(plots_.size())});
}

void CrowdLayout::extend(std::uint32_t entry, std::int64_t area) {
  const auto wanted = static_cast<std::int32_t>(
      std::min(shortfall(area) / kRoomInACell + 1, kMostPlots - std::ssize(plots_)));
  area_ = area + vacated_area_;
  if (wanted == 0) return;
  if (std::ssize(plots_) + wanted > 2 * std::ssize(buckets_))
    make_buckets(std::ssize(plots_) + wanted);
  begin(
      {Task::Kind::Extension, plots_[entry].place, wanted, wanted, 0, plots_[entry].depth, reach_});
}

Work CrowdLayout::work_for_a_tick() const {
  constexpr Work kWorkForAPlot = 40 * kSearchWeight, kTicksForASearch = 10;
  return std::max(task_.size * kWorkForAPlot / kTicksForASearch, kMaxStepWork);
}

Work CrowdLayout::advance(const Navigator& navigator, Work budget) {
  if (!is_busy()) return 0;
  const std::function<std::int64_t(Vec2)> steering = [&](Vec2 at) { return estimate(at); };
  const CellSearch::Query query{.from = task_.from, .limit = kLongestWalk, .estimate = &steering};
  CellSearch search(navigator, profile_, radius_, {});
  const bool has_begun = !progress_.buckets.empty();
  search.resume(query, std::move(progress_));
  if (!has_begun) search.begin(query);
  do {
    const std::optional<CellSearch::Step> step = search.next();
    if (!step || !take_step(*step, search)) return kSearchWeight * search.work() + end_task();
  } while (kSearchWeight * search.work() < budget);
  progress_ = search.suspend();
  return kSearchWeight * search.work();
}

std::int64_t CrowdLayout::estimate(Vec2 at) const {
  // Without this, a crowd in the open would be an octagon.
  if (task_.kind == Task::Kind::Ground) return -octile_excess(at - middle_);
  const bool is_inside = plot_in(cell_of(at)) != kNone;
  if (task_.kind == Task::Kind::Depths) return is_inside ? 0 : kLongestWalk;
  if (is_inside && !within(at, task_.from.at, 2 * kCell)) return kLongestWalk;
  return 2 * std::max(distance(middle_, at) - distance(middle_, task_.from.at), 0);
}

// Returns whether the search goes on.
bool CrowdLayout::take_step(const CellSearch::Step& step, CellSearch& search) {
  const auto cost = static_cast<Coord>(step.cost);
  // Of two floors above each other, the plot is on the one that was found first.
  const std::uint32_t known = plot_in(cell_of(step.place.at));
  if (task_.kind == Task::Kind::Depths) {
    if (known == kNone) return true;
    Plot& plot = plots_[known];
    // What lies beyond is nearer to another entry too.
    if (plot.depth < cost && std::abs(plot.place.height - step.place.height) < kCell)
      search.prune();
    plot.depth = std::min(plot.depth, cost);
    return true;
  }
  if (task_.kind == Task::Kind::Ground) {
    if (!within(middle_, step.place.at, task_.furthest)) return false;
    if (known == kNone) add_plot(step.place, kUnreached);
  } else {
    if (known != kNone) return true;
    // The new plots get shallower the further they are from the entry and from the middle.
    add_plot(step.place, task_.depth - static_cast<Coord>(step.cost + step.estimate));
  }
  reach_ = std::max(reach_, task_.reach + cost);
  return --task_.wanted > 0;
}

Work CrowdLayout::end_task() {
  if (task_.kind == Task::Kind::Ground) {
    area_ = std::min(area_, std::int64_t{task_.size - task_.wanted} * kRoomInACell);
  } else {
    list_free_plots();
  }
  begin({});
  return std::ssize(plots_);
}

void CrowdLayout::list_free_plots() {
  KeySort by_depth;
  for (std::uint32_t index = 0; index < plots_.size(); ++index) {
    const Plot& plot = plots_[index];
    if (plot.room > 0 && plot.depth != kUnreached)
      by_depth.add(KeySort::signed_key(plot.depth), index);
  }
  free_.clear();
  for (const KeySort::Item item : by_depth.sort()) free_.push_back(item.value);
}

std::size_t CrowdLayout::bucket_of(Cell cell) const {
  const int mask = (1 << side_shift_) - 1;
  return (cell.y & mask) << side_shift_ | (cell.x & mask);
}

void CrowdLayout::make_buckets(std::int64_t plot_count) {
  side_shift_ = static_cast<int>(std::bit_width(static_cast<unsigned>(isqrt(plot_count))));
  buckets_.assign(std::size_t{1} << 2 * side_shift_, kNone);
  for (std::uint32_t index = 0; index < plots_.size(); ++index) {
    Plot& plot = plots_[index];
    plot.same_bucket = std::exchange(buckets_[bucket_of(cell_of(plot.place.at))], index);
  }
}

void CrowdLayout::add_plot(Place place, Coord depth) {
  const auto index = static_cast<std::uint32_t>(plots_.size());
  const std::int32_t room = task_.kind == Task::Kind::Extension ? kRoomInAnExtension : kRoomInACell;
  plots_.push_back(
      {place, depth, room, std::exchange(buckets_[bucket_of(cell_of(place.at))], index)});
}

std::uint32_t CrowdLayout::plot_in(Cell cell) const {
  if (plots_.empty()) return kNone;
  std::uint32_t plot = buckets_[bucket_of(cell)];
  while (plot != kNone && cell_of(plots_[plot].place.at) != cell) plot = plots_[plot].same_bucket;
  return plot;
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
  const std::int64_t last_plot = area / kRoomInACell;
  for (std::ptrdiff_t i = std::ssize(free_) - 1; i >= 0; i -= 1 + tries++ / kTriesAtOneStride) {
    const Plot& plot = plots_[free_[i]];
    std::int64_t worth = std::int64_t{plot.depth} * 2;
    if (worth <= most) break;
    if (free_[i] > last_plot) worth -= 4 * std::int64_t{reach_};
    if (worth <= most) continue;
    if (most != INT64_MIN && length_squared(plot.place.at - from) >= squared(worth - most))
      continue;
    most = worth - distance(from, plot.place.at);
    best = free_[i];
  }
  work += tries;
  return best;
}

void CrowdLayout::take(std::uint32_t plot, Coord radius, Work& work) {
  const Cell middle = cell_of(plots_[plot].place.at);
  std::int64_t needed = squared(radius);
  std::size_t filled = 0;
  const auto take_from = [&](std::uint32_t index) {
    ++work;
    if (index == kNone || plots_[index].room == 0) return;
    const auto share =
        static_cast<std::int32_t>(std::min<std::int64_t>(needed, plots_[index].room));
    needed -= share;
    plots_[index].room -= share;
    if (plots_[index].room == 0 && plots_[index].depth != kUnreached) ++filled;
  };
  for (int ring = 0; ring <= 2 + radius * 3 / 2 / kCell; ++ring) {
    for (int y = -ring; y <= ring; ++y) {
      for (int x = -ring; x <= ring && needed > 0; x += std::abs(y) == ring ? 1 : 2 * ring) {
        take_from(plot_in({middle.x + x, middle.y + y}));
      }
    }
  }
  // Plots are given out from near the back of the list, so only that part needs to be gone through.
  const auto has_no_room = [&](std::uint32_t index) { return plots_[index].room == 0; };
  auto from = free_.end();
  while (filled != 0 && from != free_.begin()) filled -= has_no_room(*--from) ? 1 : 0;
  work += (free_.end() - from) / 4;
  free_.erase(std::remove_if(from, free_.end(), has_no_room), free_.end());
}

}  // namespace tickmarch::sim
