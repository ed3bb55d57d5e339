#include "tickmarch/sim/traffic/way.h"

#include <algorithm>

namespace tickmarch::sim {
namespace {

// Longer routes, which only a huge maze has, count as this long.
constexpr std::int64_t kLongestWay = 1 << 28;

// How far a unit can walk from the section's centre toward a side, up to `most`. Small distances
// are measured more finely, since they decide how many get through.
Coord room_beside(const Navigator& navigator, ProfileId profile, const Section& section, Coord most,
                  int side, Work& work) {
  const auto reaches = [&](Coord offset) {
    const Place there{section.beside(side * offset), section.centre.height};
    return navigator.line_cost(profile, section.centre, there, work).has_value();
  };
  if (reaches(most)) return most;
  Coord good = 0;
  while (most - good > std::max(kCell / 4, good / 4)) {
    const Coord middle = good + (most - good) / (good == 0 ? 3 : 2);
    (reaches(middle) ? good : most) = middle;
  }
  return (good + most) / 2;
}

}  // namespace

Way::Way(const Navigator& navigator, ProfileId profile, Route route, Coord width, Coord radius,
         Work& work)
    : radius_(radius) {
  // A wall one cell thick keeps a unit's centre out of a strip this wide, so none is missed.
  const Coord spacing = kCell + 2 * radius;
  std::int64_t walked = 0;
  for (std::uint32_t i = 1; i < route.points.size(); ++i) {
    if (!is_full() && route.final_count <= i) work += navigator.tighten(profile, route, i + 4);
    if (i >= route.points.size()) break;
    const Place from = route.points[i - 1].place, to = route.points[i].place;
    if (route.points[i].by_link != 0 || from.at == to.at) continue;
    const Coord length = distance(from.at, to.at);
    const std::int64_t cost =
        !is_full() ? navigator.line_cost(profile, from, to, work).value_or(length) : length;
    const int parts = length / spacing + 1;
    for (int part = 0; part < parts && !is_full(); ++part) {
      const auto rise = static_cast<Coord>(std::int64_t{to.height - from.height} * part / parts);
      Section section{{from.at + scaled(to.at - from.at, part, parts), from.height + rise},
                      with_length(to.at - from.at, kDirection),
                      static_cast<Coord>(walked + cost * part / parts)};
      section.room_left = room_beside(navigator, profile, section, width, -1, work);
      section.room_right = room_beside(navigator, profile, section, width, 1, work);
      sections_.push_back(section);
    }
    walked += cost;
  }
  length_ = static_cast<Coord>(std::min(walked, kLongestWay));
  set_width(width);
}

void Way::set_width(Coord width) {
  width_ = width;
  for (Section& section : sections_) {
    section.left = std::min(section.room_left, std::max(width / 2, width - section.room_right));
    section.right = std::min(section.room_right, std::max(width / 2, width - section.room_left));
  }
  const auto taper = [&](Section& section, const Section& neighbour) {
    const Coord step = distance(section.centre.at, neighbour.centre.at);
    section.left = std::min(section.left, std::max(neighbour.left + step, 0));
    section.right = std::min(section.right, std::max(neighbour.right + step, 0));
  };
  for (int i = 1; i < size(); ++i) taper(sections_[i], sections_[i - 1]);
  for (int i = size() - 2; i >= 0; --i) taper(sections_[i], sections_[i + 1]);
}

Coord Way::aperture(int index) const {
  Coord left = sections_[index].room_left, right = sections_[index].room_right;
  for (const int near : {std::max(index - 1, 0), std::min(index + 1, size() - 1)}) {
    left = std::min(left, sections_[near].room_left);
    right = std::min(right, sections_[near].room_right);
  }
  return left + right + 2 * radius_;
}

int Way::narrowest_near(int index, Coord reach) const {
  const int last = index_at(sections_[index].walked + reach);
  int best = index_at(sections_[index].walked - reach);
  for (int i = best + 1; i <= last; ++i) {
    if (sections_[i].room() < sections_[best].room() * 3 / 4) best = i;
  }
  return best;
}

Coord Way::run_up(int index) const {
  const Section& gap = sections_[index];
  const Coord run_up = gap.room() + 2 * radius_;
  const Section& before = sections_[index_at(gap.walked - 2 * run_up)];
  const bool straight = dot(before.forward, gap.forward) > squared(kDirection) * 85 / 100;
  return gap.room() < width_ && straight ? run_up : 0;
}

int Way::nearest(Vec2 at) const {
  constexpr int kStride = 8;
  int best = 0;
  const auto consider = [&](int index) {
    if (length_squared(sections_[index].centre.at - at) <
        length_squared(sections_[best].centre.at - at)) {
      best = index;
    }
  };
  for (int i = kStride; i < size(); i += kStride) consider(i);
  for (int i = std::max(best - kStride + 1, 0), end = std::min(best + kStride, size()); i < end;
       ++i)
    consider(i);
  return best;
}

Coord Way::walked_at(Vec2 at) const {
  const Section& section = sections_[nearest(at)];
  return section.walked +
         static_cast<Coord>(dot(at - section.centre.at, section.forward) >> kDirectionShift);
}

int Way::index_at(Coord walked) const {
  const auto found = std::ranges::lower_bound(sections_, walked, {}, &Section::walked);
  return std::min(static_cast<int>(found - sections_.begin()), size() - 1);
}

}  // namespace tickmarch::sim
