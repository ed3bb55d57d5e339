#include "tickmarch/sim/path/queries/cell_search.h"

#include <algorithm>

#include "tickmarch/sim/path/grid/node_grid.h"
#include "tickmarch/sim/path/grid/steps.h"
#include "tickmarch/sim/path/path_result.h"

namespace tickmarch::sim {
namespace {

constexpr std::size_t kFewestBuckets = 256;
constexpr Work kNodeWork = 8;

std::pair<int, int> row_and_column(Vec2 at) { return {cell_of(at).y, cell_of(at).x}; }
std::pair<int, int> entrance_of(const maps::Link* link) { return row_and_column(link->from.at); }

}  // namespace

CellSearch::CellSearch(const Navigator& navigator, ProfileId profile, Coord radius,
                       std::span<const maps::Link> links)
    : navigator_(navigator),
      profile_(profile),
      offset_(grid::Footprint(std::max(radius, 1)).offset) {
  for (const maps::Link& link : links) links_.push_back(&link);
  std::ranges::stable_sort(links_, {}, entrance_of);
}

void CellSearch::begin(const Query& query) {
  query_ = query;
  work_ = 0;
  unexpanded_ = kNoNode;
  nodes_.clear();
  open_.clear();
  buckets_.assign(kFewestBuckets, kNoNode);
  const Place outside = navigator_.nearest_reachable(profile_, query.from, query.from, work_);
  join(outside, distance(query.from.at, outside.at));
}

CellSearch::Progress CellSearch::suspend() {
  return {unexpanded_, std::move(nodes_), std::move(buckets_), std::move(open_)};
}

void CellSearch::resume(const Query& query, Progress progress) {
  query_ = query;
  work_ = 0;
  unexpanded_ = progress.unexpanded;
  nodes_ = std::move(progress.nodes);
  buckets_ = std::move(progress.buckets);
  open_ = std::move(progress.open);
}

std::optional<CellSearch::Step> CellSearch::next() {
  if (unexpanded_ != kNoNode) expand(nodes_[std::exchange(unexpanded_, kNoNode)]);
  while (!open_.empty()) {
    std::ranges::pop_heap(open_, std::greater<>());
    const std::uint32_t index = open_.back().second;
    open_.pop_back();
    if (std::exchange(nodes_[index].closed, true)) continue;
    unexpanded_ = index;
    return nodes_[index];
  }
  return std::nullopt;
}

std::size_t CellSearch::bucket_of(Vec2 at) const {
  const Cell cell = cell_of(at);
  const std::uint64_t key =
      std::uint64_t{static_cast<std::uint32_t>(cell.y)} << 16 ^ static_cast<std::uint32_t>(cell.x);
  return (key * 0x9E37'79B9'7F4A'7C15 >> 32) & (buckets_.size() - 1);
}

// The oldest node that matches, so that the answer does not depend on the order in a bucket.
std::uint32_t CellSearch::find(Place place) const {
  std::uint32_t found = kNoNode;
  for (std::uint32_t i = buckets_[bucket_of(place.at)]; i != kNoNode; i = nodes_[i].same_bucket) {
    const Place other = nodes_[i].place;
    if (other.at == place.at && std::abs(other.height - place.height) < kCell) found = i;
  }
  return found;
}

std::uint32_t CellSearch::add(Place place) {
  const auto link_in = [&](std::uint32_t index) {
    nodes_[index].same_bucket = std::exchange(buckets_[bucket_of(nodes_[index].place.at)], index);
  };
  const auto count = static_cast<std::uint32_t>(nodes_.size());
  if (count == buckets_.size()) {
    buckets_.assign(4 * buckets_.size(), kNoNode);
    for (std::uint32_t index = 0; index < count; ++index) link_in(index);
  }
  const std::int64_t estimate = query_.estimate != nullptr ? (*query_.estimate)(place.at) : 0;
  nodes_.push_back({{{place, INT64_MAX}, estimate}, kNoNode, false});
  link_in(count);
  return count;
}

void CellSearch::expand(Reached here) {
  work_ += kNodeWork;
  const Cell cell = cell_of(here.place.at);
  for (int step = 0; step < 8; ++step) walk(here.place, grid::stepped(cell, step), here.cost);
  for (const maps::Link* link :
       std::ranges::equal_range(links_, row_and_column(here.place.at), {}, entrance_of)) {
    const auto approach = navigator_.line_cost(profile_, here.place, link->from, work_);
    if (approach) join(link->to, here.cost + *approach + hop_cost(*link));
  }
}

void CellSearch::join(Place from, std::int64_t cost) {
  const Cell cell = cell_of(from.at);
  walk(from, cell, cost);
  for (int step = 0; step < 8; ++step) walk(from, grid::stepped(cell, step), cost);
}

void CellSearch::walk(Place from, Cell cell, std::int64_t so_far) {
  const Vec2 at = point_in(cell);
  if (length_squared(at - query_.avoid) < squared(query_.avoid_radius)) return;
  const Place to = navigator_.slide(profile_, from, at);
  if (to.at != at) return;
  std::uint32_t index = find(to);
  const std::int64_t to_beat = index == kNoNode ? INT64_MAX : nodes_[index].cost;
  // No step costs less than its length.
  if (index != kNoNode && (nodes_[index].closed || to_beat <= so_far + distance(from.at, at)))
    return;
  const auto leg = navigator_.line_cost(profile_, from, to, work_);
  if (!leg || so_far + *leg > query_.limit || so_far + *leg >= to_beat) return;
  if (index == kNoNode) index = add(to);
  Node& node = nodes_[index];
  node.place = to;
  node.cost = so_far + *leg;
  if (node.cost + node.estimate > query_.limit) return;
  // Steps in eight directions are up to a twelfth longer than the straight line that an estimate
  // measures. Without the weight, the search would try every one of many equal ways.
  open_.emplace_back(node.cost + node.estimate + node.estimate / 12, index);
  std::ranges::push_heap(open_, std::greater<>());
}

}  // namespace tickmarch::sim
