#include "tickmarch/server/modes/bots/walks.h"

namespace tickmarch::server::bots {
namespace {

constexpr int kStraightStep = 10, kDiagonalStep = 14;
constexpr int kGroundWithinCells = 6;

std::int64_t in_coords(std::int64_t cost) { return cost * kCell / kStraightStep; }

}  // namespace

Key Walks::cost(Vec2 from, Vec2 to, std::int64_t limit) {
  const Coord straight = distance(from, to);
  if (straight > limit) return std::nullopt;
  const std::optional<Cell> start = ground_near(from), goal = ground_near(to);
  if (!start || !goal || (from_home_[index_of(*start)] < 0) != (from_home_[index_of(*goal)] < 0))
    return std::nullopt;
  if (is_plain_line(*start, *goal)) return straight;

  if (start != start_) restart(*start);
  const std::size_t index = index_of(*goal);
  while (!settled_[index]) {
    if (cells_left_ <= 0) return straight;
    if (*goal != goal_) head_for(*goal);
    if (open_.empty() || in_coords(open_.front().first) > limit) return std::nullopt;
    settle_next();
  }
  const std::int64_t walk = std::max<std::int64_t>(straight, in_coords(cost_to_[index]));
  return walk > limit ? Key() : Key(walk);
}

std::optional<Cell> Walks::ground_near(Vec2 at, bool from_home_only) const {
  const Cell middle = cell_of(at);
  for (int ring = 0; ring <= kGroundWithinCells; ++ring) {
    std::optional<Cell> found;
    for (int y = -ring; y <= ring; ++y) {
      for (int x = -ring; x <= ring; x += std::abs(y) == ring ? 1 : 2 * ring) {
        const Cell cell{middle.x + x, middle.y + y};
        if (factor(cell) == 0) continue;
        if (from_home_[index_of(cell)] >= 0) return cell;
        if (!from_home_only) found = cell;
      }
    }
    if (found) return found;
  }
  return std::nullopt;
}

// It steps along the axes only, so that it cannot slip between two corners.
bool Walks::is_plain_line(Cell from, Cell to) const {
  const int across = std::abs(to.x - from.x), down = std::abs(to.y - from.y);
  for (int error = across - down; factor(from) == 1;) {
    if (from == to) return true;
    if (error > 0) {
      from.x += to.x > from.x ? 1 : -1;
      error -= 2 * down;
    } else {
      from.y += to.y > from.y ? 1 : -1;
      error += 2 * across;
    }
  }
  return false;
}

void Walks::restart(Cell start) {
  cost_to_.resize(terrain_.cells().size(), INT32_MAX);
  settled_.resize(cost_to_.size());
  for (const std::uint32_t index : touched_) {
    cost_to_[index] = INT32_MAX;
    settled_[index] = false;
  }
  const auto index = static_cast<std::uint32_t>(index_of(start));
  start_ = goal_ = start;
  cost_to_[index] = 0;
  touched_.assign(1, index);
  open_.assign(1, {0, index});
}

// The octile distance, which never falls by more than a step costs. So a settled cell has its least
// cost, whichever goals the search has headed for.
std::int64_t Walks::estimate(Cell from) const {
  const int across = std::abs(goal_.x - from.x), down = std::abs(goal_.y - from.y);
  return kStraightStep * std::max(across, down) +
         (kDiagonalStep - kStraightStep) * std::min(across, down);
}

void Walks::head_for(Cell goal) {
  goal_ = goal;
  std::erase_if(open_, [&](const auto& entry) { return settled_[entry.second]; });
  for (auto& [total, index] : open_) total = cost_to_[index] + estimate(cell_at(index));
  std::ranges::make_heap(open_, std::greater<>());
  cells_left_ -= static_cast<int>(open_.size() / 8);
}

void Walks::settle_next() {
  std::ranges::pop_heap(open_, std::greater<>());
  const std::uint32_t index = open_.back().second;
  open_.pop_back();
  if (settled_[index]) return;
  settled_[index] = true;
  --cells_left_;
  const std::int32_t so_far = cost_to_[index];
  const Cell here = cell_at(index);
  const auto step = [&](Cell to, int length) {
    const int ground = factor(to);
    if (ground == 0) return false;
    const auto next = static_cast<std::uint32_t>(index_of(to));
    const std::int64_t cost = std::int64_t{so_far} + std::int64_t{length} * ground;
    if (cost >= cost_to_[next]) return true;
    if (cost_to_[next] == INT32_MAX) touched_.push_back(next);
    cost_to_[next] = static_cast<std::int32_t>(cost);
    open_.emplace_back(cost + estimate(to), next);
    std::ranges::push_heap(open_, std::greater<>());
    return true;
  };
  const bool left = step({here.x - 1, here.y}, kStraightStep),
             right = step({here.x + 1, here.y}, kStraightStep);
  for (const int y : {here.y - 1, here.y + 1}) {
    if (!step({here.x, y}, kStraightStep)) continue;
    if (left) step({here.x - 1, y}, kDiagonalStep);
    if (right) step({here.x + 1, y}, kDiagonalStep);
  }
}

}  // namespace tickmarch::server::bots
