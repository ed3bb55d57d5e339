// A k-d tree of units, for finding the one that an action aims at.
#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "tickmarch/server/mode.h"

namespace tickmarch::training {

// It is filled anew for each step. The first few searches read every point, and only more than
// that make it worth building the tree.
class KdTree {
 public:
  struct Point {
    Vec2 at;
    game::UnitId unit;
  };

  bool empty() const { return points_.empty(); }
  void clear() {
    points_.clear();
    searches_ = 0;
  }
  void add(const Point& point) { points_.push_back(point); }

  // Calls visit(point, squared distance) for each point within `reach`, which is squared too, in no
  // fixed order. The visitor may lower `reach`.
  void search(Vec2 from, const std::int64_t& reach, const auto& visit) {
    if (searches_ < kScans) {
      ++searches_;
      return scan(points_, from, reach, visit);
    }
    if (searches_ == kScans) {
      ++searches_;
      split(points_, true);
      const auto [left, right] = std::ranges::minmax(points_, {}, along(true));
      const auto [top, bottom] = std::ranges::minmax(points_, {}, along(false));
      low_ = {left.at.x, top.at.y};
      high_ = {right.at.x, bottom.at.y};
    }
    const Vec2 nearest{std::clamp(from.x, low_.x, high_.x), std::clamp(from.y, low_.y, high_.y)};
    descend(points_, true, from, nearest - from, reach, visit);
  }

 private:
  static constexpr int kScans = 8;
  static constexpr std::size_t kLeafSize = 16;

  struct Along {
    bool is_x;
    Coord operator()(const Point& point) const { return is_x ? point.at.x : point.at.y; }
  };
  static Along along(bool is_x) { return {is_x}; }

  // The median goes in the middle, between its two subtrees.
  static void split(std::span<Point> points, bool by_x) {
    if (points.size() <= kLeafSize) return;
    const std::size_t middle = points.size() / 2;
    std::ranges::nth_element(points, points.begin() + std::ssize(points) / 2, {}, along(by_x));
    split(points.first(middle), !by_x);
    split(points.subspan(middle + 1), !by_x);
  }

  static void scan(std::span<const Point> points, Vec2 from, const std::int64_t& reach,
                   const auto& visit) {
    for (const Point& point : points) {
      const std::int64_t away = length_squared(point.at - from);
      if (away <= reach) visit(point, away);
    }
  }

  // `gap` leads from `from` to the box that holds these points.
  static void descend(std::span<const Point> points, bool by_x, Vec2 from, Vec2 gap,
                      const std::int64_t& reach, const auto& visit) {
    if (length_squared(gap) > reach) return;
    if (points.size() <= kLeafSize) return scan(points, from, reach, visit);
    const std::size_t middle = points.size() / 2;
    const Coord across = along(by_x)(points[middle]) - (by_x ? from.x : from.y);
    const std::span<const Point> lower = points.first(middle), upper = points.subspan(middle + 1);
    descend(across > 0 ? lower : upper, !by_x, from, gap, reach, visit);
    scan(points.subspan(middle, 1), from, reach, visit);
    (by_x ? gap.x : gap.y) = across;
    descend(across > 0 ? upper : lower, !by_x, from, gap, reach, visit);
  }

  std::vector<Point> points_;
  Vec2 low_, high_;  // the corners of the box round all points
  int searches_ = 0;
};

}  // namespace tickmarch::training
