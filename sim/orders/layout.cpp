#include "tickmarch/sim/orders/layout.h"

#include <algorithm>
#include <tuple>

#include "tickmarch/sim/units.h"

namespace tickmarch::sim {
namespace {

constexpr Coord kWidestMarch = 48 * kCell, kLongestMarch = 1024 * kCell;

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
        files_(std::max(
            std::min({isqrt(std::int64_t{2} * count_ - 1) + 1, count_, kWidestMarch / spacing + 1}),
            count_ / (kLongestMarch / spacing))),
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

void assign_lanes(std::span<Marcher> group, const MarchPlan& plan, Coord radius) {
  Coord left = 0, right = 0, furthest = radius;
  for (const Marcher& marcher : group) {
    // Those who come from all sides have no left and right in common.
    if (!within({}, marcher.offset, 5 * radius)) return;
    furthest = std::max(furthest, length(marcher.offset));
    left = std::min(left, to_the_right(plan.setting_out, marcher.offset));
    right = std::max(right, to_the_right(plan.setting_out, marcher.offset));
  }
  // A group keeps its own width, unless it is so loose or so thin that it should close up.
  const Coord width = std::min(std::clamp(right - left, radius * 3 / 2, 3 * radius), kWidestMarch);
  std::ranges::sort(group, {}, [&](const Marcher& marcher) {
    return std::tuple(cross(plan.setting_out, marcher.offset), marcher.unit);
  });
  for (std::int64_t i = 0; i < std::ssize(group); ++i) {
    UnitOrder& assignment = group[i].assignment;
    assignment.width = width;
    assignment.lane = static_cast<std::int32_t>(i * kLaneCount / (std::ssize(group) - 1));
    // On a short move there is no time to sort out who goes where: the crowd keeps its shape.
    if (!within(plan.origin, plan.goal, 2 * radius + 2 * kCell)) continue;
    assignment.has_post = 1;
    assignment.post =
        plan.goal + scaled(group[i].offset, std::min(furthest, radius * 5 / 4), furthest);
  }
}

Vec2 place_in_crowd(Coord radius, Vec2 arriving, int lane, std::int64_t area_before,
                    std::int64_t area) {
  // How far from the middle a chord lies that cuts off this share of a disc, nearly.
  constexpr std::int64_t kOne = 1024;
  const std::int64_t share = std::min(2 * kOne * area_before / area - kOne, kOne);
  const auto behind = static_cast<Coord>(radius * share * (3 * kOne * kOne + share * share) /
                                         (4 * kOne * kOne * kOne));
  const std::int64_t half_chord = isqrt(squared(radius) - squared(behind));
  return turned_to(arriving,
                   {static_cast<Coord>(half_chord * (2 * lane - kLaneCount) / kLaneCount), behind});
}

Coord assign_ranks(std::span<Marcher> group, const MarchPlan& plan, Vec2 facing) {
  std::ranges::sort(
      group, {}, [](const Marcher& marcher) { return std::tuple(marcher.radius, marcher.unit); });
  Coord radius = 0, back = 0;
  for (std::size_t first = 0, end = 0; first < group.size(); first = end) {
    while (end < group.size() && group[end].radius <= group[first].radius * 3 / 2) ++end;
    const Coord spacing = 3 * group[end - 1].radius;
    const std::span<Marcher> block = group.subspan(first, end - first);
    const Ranks ranks(block.size(), spacing);
    const Vec2 middle{0, first == 0 ? 0 : back + spacing / 2 + ranks.depth() / 2};
    back = middle.y + ranks.depth() / 2 + spacing / 2;
    radius = std::max(radius, length({ranks.width() / 2, middle.y + ranks.depth() / 2}));

    ranks.sort(block, plan.setting_out);
    for (int i = 0; i < std::ssize(block); ++i) {
      const Vec2 place = middle + ranks.place(i);
      UnitOrder& assignment = block[i].assignment;
      assignment.width = ranks.width();
      if (ranks.width() != 0)
        assignment.lane +=
            static_cast<std::int32_t>(std::int64_t{place.x} * kLaneCount / ranks.width());
      assignment.depth = place.y;
      block[i].offset = turned_to(plan.arriving, place);
    }
    ranks.sort(block, facing);
    for (int i = 0; i < std::ssize(block); ++i) {
      block[i].assignment.post = plan.goal + turned_to(facing, middle + ranks.place(i));
    }
  }
  return radius;
}

}  // namespace tickmarch::sim
