#include "tickmarch/sim/path/grid/smoothing.h"

#include <algorithm>
#include <span>

namespace tickmarch::sim::grid {
namespace {

// These bound the work of one corner.
constexpr int kMaxPointsAhead = 64;
constexpr Coord kMaxShortcut = 768 * kCell;
constexpr int kTriesToPullIn = 3;
constexpr Coord kSlack = 2 * kCell;  // how far a corner may stand off from the obstacle it rounds

// Finds the next corner of a smoothed route.
class CornerFinder {
 public:
  struct Corner {
    Vec2 at;
    int replaces;  // how many rough points; 0 if even the first is out of sight
  };

  // `rough` holds the points after `anchor`, up to the next hop.
  CornerFinder(const GridCollider& collider, Vec2 anchor, std::span<const Waypoint> rough,
               Work& work)
      : collider_(collider), anchor_(anchor), rough_(rough), work_(work) {}

  Corner find() {
    // Exponential search: double the stride until a point is out of sight, then bisect.
    int seen = 0, hidden = static_cast<int>(rough_.size());
    const int count = hidden;
    for (int stride = 1; seen + 1 < hidden; stride *= 2) {
      const int probe = hidden == count ? std::min(seen + stride, count - 1) : (seen + hidden) / 2;
      (can_skip_to(probe) ? seen : hidden) = probe;
    }
    if (seen == 0 && !collider_.can_walk(anchor_, point(0), work_)) return {point(0), 0};
    return {hidden == count ? point(seen) : pulled_in(point(seen), point(hidden)), seen + 1};
  }

 private:
  Vec2 point(int index) const { return rough_[index].place.at; }
  std::int64_t cost(Vec2 from, Vec2 to) const {
    return collider_.obstacles().cost(from, to, distance(from, to), work_);
  }

  bool can_skip_to(int index) {
    const ObstacleMap& obstacles = collider_.obstacles();
    const Vec2 to = point(index);
    const Coord span = distance(anchor_, to);
    const auto hit = span > kMaxShortcut
                         ? std::nullopt
                         : obstacles.cast_circle(anchor_, to, span, collider_.radius(), work_);
    if (!hit && span <= kMaxShortcut) {
      const std::int64_t direct = obstacles.cost(anchor_, to, span, work_);
      if (direct == std::int64_t{span} * obstacles.least_factor() || direct <= rough_cost(index)) {
        return true;
      }
    }
    obstacle_ = hit;
    return false;
  }

  // The cost along the rough route to a point. Each leg has a little added for rounding, so that
  // points in a straight line are always skipped.
  std::int64_t rough_cost(int index) {
    for (; costed_ <= index; ++costed_) {
      const Vec2 from = costed_ == 0 ? anchor_ : point(costed_ - 1);
      rough_costs_[costed_] = (costed_ == 0 ? 0 : rough_costs_[costed_ - 1]) +
                              cost(from, point(costed_)) + maps::kMaxFactor;
    }
    return rough_costs_[index];
  }

  // Bisects the rough leg from `seen` to `hidden`, for the last point visible from the anchor.
  Vec2 last_in_sight(Vec2 seen, Vec2 hidden) {
    const ObstacleMap& obstacles = collider_.obstacles();
    while (obstacle_ && !within(seen, hidden, kCell) &&
           std::abs(cross(seen - anchor_, hidden - anchor_)) >
               std::int64_t{distance(anchor_, hidden)} * kSlack) {
      const Vec2 middle = seen + scaled(hidden - seen, 1, 2);
      const Coord span = distance(anchor_, middle);
      if (const auto hit =
              obstacles.cast_circle(anchor_, middle, span, collider_.radius(), work_)) {
        obstacle_ = hit;
        hidden = middle;
      } else if (obstacles.uniform() ||
                 cost(anchor_, middle) <= cost(anchor_, seen) + cost(seen, middle)) {
        seen = middle;
      } else {
        break;
      }
    }
    return seen;
  }

  // The last point in sight may lie well past the obstacle that hides the next. Turning as soon as
  // the obstacle is passed is shorter.
  Vec2 pulled_in(Vec2 seen, Vec2 hidden) {
    seen = last_in_sight(seen, hidden);
    const Vec2 way = seen - anchor_;
    const Coord span = length(way);
    if (span < 2 * kCell) return seen;
    std::int64_t along = span / 2;
    if (obstacle_) along = dot(centre_of(*obstacle_) - anchor_, way) / span + kCell;
    along = std::max<std::int64_t>(along, kCell);
    for (int tries = 0; tries < kTriesToPullIn && along < span - kCell; ++tries) {
      const Vec2 turn = anchor_ + scaled(way, along, span);
      const auto onward = collider_.line_cost(turn, hidden, work_);
      if (onward &&
          (collider_.obstacles().uniform() || *onward <= cost(turn, seen) + cost(seen, hidden))) {
        return turn;
      }
      along += (span - along) / (kTriesToPullIn + 1 - tries);
    }
    return seen;
  }

  const GridCollider& collider_;
  Vec2 anchor_;
  std::span<const Waypoint> rough_;
  Work& work_;
  std::optional<Cell> obstacle_;  // what hid the nearest hidden point; none if costly ground did
  int costed_ = 0;
  std::array<std::int64_t, kMaxPointsAhead> rough_costs_;
};

}  // namespace

Work smooth(const GridCollider& collider, Route& route, std::uint32_t wanted) {
  std::vector<Waypoint>& points = route.points;
  if (points.empty()) return 0;
  Work work = 1;
  std::size_t kept = std::max<std::size_t>(route.final_count, 1), next = kept;
  while (kept < wanted && next < points.size()) {
    if (points[next].by_link != 0) {
      points[kept++] = points[next++];
      continue;
    }
    const std::size_t limit = std::min(points.size(), next + kMaxPointsAhead);
    std::size_t end = next + 1;
    while (end < limit && points[end].by_link == 0) ++end;
    work += 8;
    const Vec2 anchor = points[kept - 1].place.at;
    const std::span<const Waypoint> rough(&points[next], end - next);
    const bool overlapping = kept == 1 && !collider.fits(anchor, work);
    auto corner =
        CornerFinder(overlapping ? collider.with_tolerance() : collider, anchor, rough, work)
            .find();
    if (corner.replaces == 0) {
      // Rounding may leave the leg slightly inside a wall. Any deeper, and an edit has blocked it.
      if (!collider.with_tolerance().can_walk(anchor, corner.at, work)) break;
      corner.replaces = 1;
    }
    next += corner.replaces;
    // The start may be pressed into a wall, but a corner must be where the whole unit fits.
    if (overlapping && !(collider.fits(corner.at, work) &&
                         collider.with_tolerance().can_walk(anchor, corner.at, work))) {
      corner.at = points[next - 1].place.at;
    }
    points[kept++] = {{corner.at}};
  }
  points.erase(points.begin() + static_cast<std::ptrdiff_t>(kept),
               points.begin() + static_cast<std::ptrdiff_t>(next));
  route.final_count = static_cast<std::uint32_t>(kept);
  return work + static_cast<Work>(std::min<std::size_t>(points.size() / 16, kMaxStepWork / 4));
}

}  // namespace tickmarch::sim::grid
