#include "tickmarch/sim/orders/layout.h"

#include <algorithm>
#include <tuple>

#include "tickmarch/sim/units.h"

namespace tickmarch::sim {
namespace {

constexpr Coord kWidestMarch = 48 * kCell;

Coord to_the_right(Vec2 direction, Vec2 offset) {
  return static_cast<Coord>(cross(direction, offset) >> kDirectionShift);
}

// `place` is x to the right of the direction, and y behind.
Vec2 turned_to(Vec2 direction, Vec2 place) {
  return scaled({-direction.y, direction.x}, place.x, kDirection) -
         scaled(direction, place.y, kDirection);
}

class Ranks {
 public:
  Ranks(std::size_t count, Coord spacing)
      : count_(static_cast<int>(count)),
        files_(std::clamp(isqrt(std::int64_t{2} * count_ - 1) + 1, 1,
                          std::min(count_, kWidestMarch / spacing + 1))),
        spacing_(spacing) {}

  Coord width() const { return (files_ - 1) * spacing_; }
  Coord depth() const { return (count_ - 1) / files_ * spacing_; }

  // Puts the group in the order of place(): front to back, and each rank left to right.
  void sort(std::span<Marcher> group, Vec2 direction) const {
    std::ranges::sort(group, {}, [&](const Marcher& marcher) {
      return std::tuple(-dot(direction, marcher.offset), marcher.unit);
    });
    for (int first = 0; first < count_; first += files_) {
      std::ranges::sort(group.subspan(first, std::min(files_, count_ - first)), {},
                        [&](const Marcher& marcher) {
                          return std::tuple(cross(direction, marcher.offset), marcher.unit);
                        });
    }
  }

  // From the middle: x to the right and y behind. A short last rank is centred.
  Vec2 place(int index) const {
    const int rank = index / files_;
    const int in_rank = std::min(files_, count_ - rank * files_);
    return {(2 * (index % files_) - (in_rank - 1)) * spacing_ / 2, rank * spacing_ - depth() / 2};
  }

 private:
  int count_, files_;
  Coord spacing_;
};

}  // namespace

void assign_lanes(std::span<Marcher> group, Vec2 setting_out, std::int64_t area) {
  Coord left = 0, right = 0;
  for (const Marcher& marcher : group) {
    left = std::min(left, to_the_right(setting_out, marcher.offset));
    right = std::max(right, to_the_right(setting_out, marcher.offset));
  }
  // A group keeps its own width, unless it is so scattered that it should close up.
  const Coord width = std::min({right - left, 3 * crowd_radius(area), kWidestMarch});
  if (width < kCell) return;
  for (Marcher& marcher : group) {
    marcher.assignment.width = width;
    marcher.assignment.lane =
        static_cast<std::int32_t>(std::int64_t{to_the_right(setting_out, marcher.offset) - left} *
                                  kLaneCount / (right - left));
  }
}

Coord assign_ranks(std::span<Marcher> group, const FormationPlan& plan) {
  const Ranks ranks(group.size(), plan.spacing);
  ranks.sort(group, plan.setting_out);
  for (int i = 0; i < std::ssize(group); ++i) {
    const Vec2 place = ranks.place(i);
    Assignment& assignment = group[i].assignment;
    assignment.width = ranks.width();
    if (ranks.width() != 0) assignment.lane += place.x * kLaneCount / ranks.width();
    assignment.depth = place.y;
    group[i].offset = turned_to(plan.arriving, place);
  }
  ranks.sort(group, plan.facing);
  for (int i = 0; i < std::ssize(group); ++i) {
    group[i].assignment.post = plan.goal + turned_to(plan.facing, ranks.place(i));
  }
  return length({ranks.width(), ranks.depth()}) / 2;
}

}  // namespace tickmarch::sim
