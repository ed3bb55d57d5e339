#include "tickmarch/sim/path/mesh/floor_collider.h"

#include <algorithm>
#include <cstdlib>

#include "tickmarch/maps/bounds.h"
#include "tickmarch/maps/navmesh/voxel_grid.h"
#include "tickmarch/sim/path/wall_tolerance.h"

namespace tickmarch::sim::mesh {
namespace {

using maps::away_from_square;
using maps::Column;
using maps::FloorId;
using maps::kNoFloor;

// The area that a circle sweeps along a line.
struct Capsule {
  Vec2 from, along;
  Coord span, radius, side;

  // Whether it overlaps the column with this top left corner, which the line must not cross.
  bool operator()(Vec2 corner) const {
    const Vec2 offset = corner - from;
    const std::int64_t half_width = std::int64_t{radius} * span;
    const std::int64_t half_extent =
        std::int64_t{std::abs(along.x) + std::abs(along.y)} * (side / 2);
    if (std::abs(cross(along, offset + Vec2{side / 2, side / 2})) - half_extent > half_width) {
      return false;
    }
    for (const Vec2 step : {Vec2{0, 0}, Vec2{side, 0}, Vec2{0, side}, Vec2{side, side}}) {
      const std::int64_t progress = dot(along, offset + step);
      if (progress > 0 && progress < length_squared(along) &&
          std::abs(cross(along, offset + step)) < half_width) {
        return true;
      }
    }
    return length_squared(away_from_square(from, corner, side)) < squared(radius) ||
           length_squared(away_from_square(from + along, corner, side)) < squared(radius);
  }
};

// The columns that a line crosses, in order: Amanatides and Woo's grid traversal, in integers.
class ColumnWalk {
 public:
  ColumnWalk(const maps::Floors& floors, Vec2 from, Vec2 to)
      : side_(1 << floors.shift()), column_(floors.column_of(from)) {
    const Column last = floors.column_of(to);
    const auto axis = [&](Coord start, Coord end, int columns, Cell step) {
      const Coord inside = start & (side_ - 1);
      return end < start ? Axis{{-step.x, -step.y}, -columns, start - end, inside}
                         : Axis{step, columns, end - start, side_ - inside};
    };
    major_ = axis(from.x, to.x, last.x - column_.x, {1, 0});
    minor_ = axis(from.y, to.y, last.y - column_.y, {0, 1});
    if (minor_.extent > major_.extent) std::swap(major_, minor_);
  }

  Column column() const { return column_; }
  Cell sideways() const { return minor_.step; }
  bool done() const { return major_.left == 0 && minor_.left == 0; }

  void step() {
    const bool minor_first = minor_.border * major_.extent < major_.border * minor_.extent;
    last_minor_ = major_.left == 0 || (minor_.left > 0 && minor_first);
    move(last_minor_ ? minor_ : major_, 1);
  }
  // Skips ahead along the line by at most `count` columns on each axis.
  void leap(int count) {
    move(major_, std::min(count, major_.left));
    const std::int64_t ahead =
        (major_.border - side_) * minor_.extent - minor_.border * major_.extent;
    if (ahead > 0) {
      move(minor_,
           std::min(static_cast<int>((ahead - 1) / (side_ * major_.extent)) + 1, minor_.left));
    }
  }
  // How much of a line of length `span` lies before the column that step() entered.
  std::int64_t walked(Coord span) const {
    const Axis& axis = last_minor_ ? minor_ : major_;
    return span * (axis.border - side_) / axis.extent;
  }

 private:
  struct Axis {
    Cell step;
    int left = 0;
    std::int64_t extent = 0;
    std::int64_t border = 0;  // the distance from the start to the next column
  };

  void move(Axis& axis, int count) {
    column_ = {column_.x + count * axis.step.x, column_.y + count * axis.step.y};
    axis.left -= count;
    axis.border += std::int64_t{count} * side_;
  }

  Coord side_;
  Column column_;
  Axis major_, minor_;
  bool last_minor_ = false;
};

// The floor that `floor` leads to in a nearby column. It goes a column at a time, along x and then
// y, since two steps that a unit can climb may add up to one that it cannot.
FloorId follow(const maps::Floors& floors, Column column, FloorId floor, Column to) {
  while (column != to) {
    if (column.x != to.x) {
      column.x += column.x < to.x ? 1 : -1;
    } else {
      column.y += column.y < to.y ? 1 : -1;
    }
    const FloorId next = floors.step_to(column, floors.height_of(floor));
    if (next != kNoFloor || column == to) floor = next;
  }
  return floor;
}

int least_of(const maps::Costs& costs) {
  int least = maps::kMaxFactor;
  for (const int factor : costs) least = factor == 0 ? least : std::min(least, factor);
  return least;
}

}  // namespace

FloorCollider::FloorCollider(const maps::Floors& floors, const Profile& profile)
    : floors_(floors),
      costs_(profile.costs),
      radius_(profile.radius),
      line_radius_(radius_ - line_check_tolerance(radius_)),
      mesh_radius_(maps::VoxelGrid(floors, radius_).clearance()),
      circle_reach_(((radius_ - 1) >> floors.shift()) + 1),
      line_reach_(((line_radius_ * 1449 / 1024) >> floors.shift()) + 1),  // times root 2
      least_factor_(least_of(costs_)),
      cheap_length_(std::min(1024, 2400 / (line_reach_ + 1)) << floors.shift()) {}

template <class Hit>
bool FloorCollider::scan(Column column, FloorId floor, Cell direction, int count, Hit hit) const {
  Coord height = floors_.height_of(floor);
  for (; count > 0; --count) {
    column = {column.x + direction.x, column.y + direction.y};
    floor = floors_.step_to(column, height);
    if (floor != kNoFloor) height = floors_.height_of(floor);
    const Coord side = 1 << floors_.shift();
    if (floors_.factor(costs_, floor) == 0 && hit(Vec2{column.x * side, column.y * side})) {
      return true;
    }
  }
  return false;
}

template <class Hit>
bool FloorCollider::scan_square(Column column, FloorId floor, int reach, Hit hit) const {
  if (floors_.uniform_radius(floor) > reach) return false;
  for (const int direction : {1, -1}) {
    if (scan(column, floor, {0, direction}, reach, hit)) return true;
    FloorId middle = floor;
    for (int y = direction > 0 ? 0 : -1; std::abs(y) <= reach; y += direction) {
      const Column row{column.x, column.y + y};
      const FloorId next = floors_.step_to(row, floors_.height_of(middle));
      if (next != kNoFloor) middle = next;
      if (floors_.factor(costs_, next) != 0 && floors_.uniform_radius(next) > reach) continue;
      if (scan(row, middle, {1, 0}, reach, hit) || scan(row, middle, {-1, 0}, reach, hit)) {
        return true;
      }
    }
  }
  return false;
}

std::optional<std::int64_t> FloorCollider::line_cost(Place from, Place to, Work& work) const {
  work += 12;
  FloorId floor = floors_.nearest(from);
  const FloorId last_floor = floors_.nearest(to);
  int factor = floors_.factor(costs_, floor);
  if (factor == 0 || floors_.factor(costs_, last_floor) == 0) return std::nullopt;

  const Capsule capsule{from.at, to.at - from.at, distance(from.at, to.at), line_radius_,
                        1 << floors_.shift()};
  const auto end_hits = [&](Place end, FloorId end_floor) {
    if (floors_.uniform_radius(end_floor) <= line_reach_) work += squared(2 * line_reach_ + 1) / 2;
    return scan_square(floors_.column_of(end.at), end_floor, line_reach_, capsule);
  };
  if (end_hits(from, floor)) return std::nullopt;

  std::int64_t cost = 0, paid_length = 0;
  for (ColumnWalk walk(floors_, from.at, to.at); !walk.done();) {
    work += floors_.flat() ? 1 : 2;
    // In uniform ground, skip the columns that cannot hold a wall.
    if (const int spare = floors_.uniform_radius(floor) - line_reach_ - 1; spare > 1) {
      ColumnWalk ahead = walk;
      ahead.leap(spare);
      work += 3;
      // Where a column has several floors, only stepping can tell which one the line is on.
      if (floors_.has_one_floor(ahead.column())) {
        walk = ahead;
        floor = floors_.first(walk.column());
      }
      if (walk.done()) break;
    }
    walk.step();
    floor = floors_.step_to(walk.column(), floors_.height_of(floor));
    if (const int next = floors_.factor(costs_, floor); next != factor) {
      if (next == 0) return std::nullopt;
      const std::int64_t walked = walk.walked(capsule.span);
      cost += (walked - paid_length) * factor;
      paid_length = walked;
      factor = next;
    }
    if (floors_.uniform_radius(floor) > line_reach_) continue;
    work += line_reach_;
    const Cell aside = walk.sideways();
    if (scan(walk.column(), floor, aside, line_reach_, capsule) ||
        scan(walk.column(), floor, {-aside.x, -aside.y}, line_reach_, capsule)) {
      return std::nullopt;
    }
  }
  if (floor != last_floor || end_hits(to, floor)) return std::nullopt;
  return cost + (capsule.span - paid_length) * factor;
}

FloorCollider::Contact FloorCollider::nearest_wall(Vec2 point, FloorId floor) const {
  Contact nearest{{}, squared(radius_)};
  if (floors_.uniform_radius(floor) > circle_reach_) return nearest;
  const Coord side = 1 << floors_.shift();
  // Moves `on` to the column's floor. Returns false if that is a wall, or too far away to matter.
  const auto enter = [&](Column column, FloorId& on) {
    const Vec2 away = away_from_square(point, {column.x * side, column.y * side}, side);
    if (length_squared(away) >= nearest.distance_squared) return false;
    on = floors_.step_to(column, floors_.height_of(on));
    if (floors_.factor(costs_, on) != 0) return true;
    nearest = {away, length_squared(away)};
    return false;
  };
  const Column centre = floors_.column_of(point);
  for (const int down : {1, -1}) {
    FloorId middle = floor;
    for (int y = centre.y + std::min(down, 0); enter({centre.x, y}, middle); y += down) {
      if (floors_.uniform_radius(middle) > circle_reach_) continue;
      for (const int right : {1, -1}) {
        FloorId on = middle;
        for (int x = centre.x + right; enter({x, y}, on);) x += right;
      }
    }
  }
  return nearest;
}

// Takes a step and pushes the unit out of any wall. The step is shorter than a column and than the
// radius on each axis, so it cannot tunnel through one.
Place FloorCollider::short_step(Place from, Vec2 to) const {
  const FloorId start = floors_.nearest(from);
  if (start == kNoFloor) return on_floor({to, from.height});
  const bool walking_out = floors_.factor(costs_, start) == 0;
  constexpr int kMaxPushes = 3;
  for (int pushes = 0;; ++pushes) {
    const FloorId floor = follow(floors_, floors_.column_of(from.at), start, floors_.column_of(to));
    if (floor == kNoFloor || (!walking_out && floors_.factor(costs_, floor) == 0)) return from;
    const Place reached{to, floors_.height_of(floor)};
    if (walking_out) return reached;
    const Contact wall = nearest_wall(to, floor);
    if (wall.distance_squared >= squared(mesh_radius_)) return reached;
    if (pushes == kMaxPushes) {
      const std::int64_t allowed =
          std::min(squared(line_radius_), nearest_wall(from.at, start).distance_squared);
      return wall.distance_squared >= allowed ? reached : from;
    }
    const Coord depth = radius_ - isqrt(wall.distance_squared);
    to = to + with_length(wall.away, std::min(depth, 1 << (floors_.shift() - 1)));
  }
}

Place FloorCollider::slide(Place from, Vec2 to) const {
  const Vec2 step = to - from.at;
  const Coord extent = std::max(std::abs(step.x), std::abs(step.y));
  const FloorId start = floors_.nearest(from);
  if (floors_.factor(costs_, start) != 0 &&
      floors_.uniform_radius(start) > ((radius_ + extent) >> floors_.shift()) + 1) {
    const FloorId floor = floors_.step_to(floors_.column_of(to), floors_.height_of(start));
    if (floor != kNoFloor) return {to, floors_.height_of(floor)};
  }
  const int count = extent / std::min(line_radius_ * 2 / 3, (1 << floors_.shift()) - 1) + 1;
  Place place = on_floor(from);
  for (int i = 0; i < count; ++i) {
    place = short_step(place, place.at + scaled(step, i + 1, count) - scaled(step, i, count));
  }
  return place;
}

int FloorCollider::factor_at(Place place) const {
  return std::max(1, floors_.factor(costs_, floors_.nearest(place)));
}

bool FloorCollider::fits(Place place) const {
  const FloorId floor = floors_.nearest(place);
  return floors_.factor(costs_, floor) != 0 &&
         nearest_wall(place.at, floor).distance_squared >= squared(mesh_radius_);
}

Place FloorCollider::on_floor(Place place) const {
  const FloorId floor = floors_.nearest(place);
  return floor == kNoFloor && !floors_.flat() ? place : Place{place.at, floors_.height_of(floor)};
}

}  // namespace tickmarch::sim::mesh
