// A path corridor: a route as the units that share it walk it.
//
// Across each corner lies a portal, as wide as the group or as the walls allow, and each unit
// passes through it in its own lane. The route is smoothed and its portals are made only as far
// ahead as some unit has looked, since most routes are replaced before they are walked to the end.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <vector>

#include "tickmarch/sim/path/navigator.h"
#include "tickmarch/sim/queue/blockers.h"

namespace tickmarch::sim {

// The rest of a way that traffic has chosen. A unit searches for its own route to the beginning.
struct Bypass {
  Route onward;
  std::uint32_t via_count = 0;  // so many of its first points must not be cut off
  Vec2 via_across;  // the portal at the first, from left to right, if the units are that many

  static void fields(auto& self, auto& archive) {
    archive(self.onward.points, self.onward.final_count, self.onward.cost, self.via_count,
            self.via_across);
  }
};

// How much of `width` lies on one side of a route that has so much room on that side and on the
// other. It is half, as far as the walls allow.
inline Coord width_on_one_side(Coord width, Coord room, Coord room_opposite) {
  return std::min(room, std::max(width / 2, width - room_opposite));
}

// Whether a straight line of that cost and length is hardly dearer than `price` for each cell.
inline bool is_within_price(std::int64_t cost, Coord length, Coord price) {
  return cost * kCell <= (length * std::int64_t{17} / 16 + kCell) * price;
}

class Corridor {
 public:
  struct Portal {
    Vec2 left, right;
    Coord rest = 0;       // the route's length from here on, with each link as a straight line
    Coord leg_price = 0;  // the cost of a cell of the leg that ends here

    Vec2 lane(int index, int count) const { return left + scaled(right - left, index, count); }
  };
  // Where a portal is wanted.
  struct Turn {
    Place corner;
    Vec2 forward;
    Coord width, price;        // the most that it spans, and that a cell of its ground may cost
    std::optional<Vec2> next;  // if given, it spans only places from which the way leads on there
  };

  // A unit that is this far past a via point does not turn back for it.
  static constexpr Coord kWellPast = 12 * kCell;

  // Those who share a route start within this distance of its first point.
  static constexpr Coord kSharedStart = 12 * kCell;

  struct Ahead {
    Place place;
    Vec2 forward;  // the direction there, or zero if it is where the look began
    Coord length = 0;
  };

  // `in_ranks` is for a formation. It adds portals along the legs, so that the formation takes its
  // full width wherever there is room.
  void reset(const Route& route, ProfileId profile, Place asked_goal, Coord width, bool in_ranks,
             Blockers blockers);
  // After reset() with a route to where the bypass begins.
  void continue_by(const Bypass& bypass, Place asked_goal);
  // Smooths the route up to `index`, and makes the portals. False if the route is blocked before
  // it.
  bool open_up_to(const Navigator& navigator, std::uint32_t index, Work& work);

  std::uint32_t last() const { return static_cast<std::uint32_t>(route_.points.size() - 1); }
  const Waypoint& point(std::uint32_t index) const { return route_.points[index]; }
  const Portal& portal(std::uint32_t index) const { return portals_[index]; }
  // The route ends elsewhere if that cannot be reached.
  Place asked_goal() const { return asked_goal_; }
  Place end() const { return route_.points.back().place; }
  std::int64_t cost() const { return route_.cost; }
  Coord width() const { return width_; }
  // Whether all must pass through that portal, even if they can see past it. It must be open.
  bool is_via(std::uint32_t index) const { return index - first_via_ < via_count_; }
  // Whether a unit that heads for `index` has yet to come near the first via point.
  bool is_short_of_via(std::uint32_t index, Vec2 at) const {
    return via_count_ != 0 && index <= first_via_ && !is_past(first_via_, at, kWellPast) &&
           !within(at, point(first_via_).place.at, width_ / 2 + 4 * kCell);
  }
  bool has_via_from(std::uint32_t index) const {
    return via_count_ != 0 && index < first_via_ + via_count_;
  }
  // A detour ends where it rejoins the way to the goal.
  bool is_detour() const { return !blockers_.empty(); }

  // From a place on the leg that ends at `index`. It is measured along the middle of the corridor,
  // so that it is the same for all lanes.
  Coord distance_to_end(std::uint32_t index, Vec2 at) const;

  // Where a walk of that length ends, from a place on the leg that ends at `index`. It ends sooner
  // at the corridor's end, at a link or where the route is blocked.
  Ahead look_ahead(const Navigator& navigator, std::uint32_t index, Place from, Coord length,
                   Work& work);
  // Whether a place is more than `margin` along the leg that begins at that point, or beside it.
  bool is_past(std::uint32_t index, Vec2 at, Coord margin = 0) const;
  // Whether a place is on the far side of the line on which that portal lies.
  bool is_beyond(std::uint32_t index, Vec2 at) const {
    return cross(at - portal(index).left, portal(index).right - portal(index).left) > 0;
  }

  // As Navigator::line_cost, and clear of the units that a detour avoids.
  std::optional<std::int64_t> line_cost(const Navigator& navigator, Place from, Place to,
                                        Work& work) const;
  // How far toward `to` a body can walk on ground no dearer than `price` a cell.
  Vec2 probe(const Navigator& navigator, Place from, Vec2 to, Coord price, Work& work) const;
  // The ends of a portal that is centred on the corner, as far as the walls allow.
  Portal portal_across(const Navigator& navigator, const Turn& turn, Work& work) const;
  // The last leg that passes within `margin` of the cells, by the index of its end; or 0.
  std::uint32_t last_leg_near(CellRect cells, Coord margin) const;

  static void fields(auto& self, auto& archive) {
    archive(self.walker_count, self.enters_crowd, self.route_.final_count, self.route_.cost,
            self.profile_, self.asked_goal_, self.width_, self.in_ranks_, self.blockers_,
            self.first_via_, self.via_count_, self.via_across_, self.onward_final_count_);
    if constexpr (std::remove_cvref_t<decltype(archive)>::kWholeState) {
      if (self.walker_count != 0) archive(self.route_.points, self.portals_);
    }
  }

  std::uint32_t walker_count = 0;
  bool enters_crowd = false;  // the CrowdLayout at its end has been told where it comes in

 private:
  bool is_open(std::uint32_t index) const { return index < portals_.size(); }
  bool smooth_up_to_via(const Navigator& navigator, Work& work);
  void subdivide_legs(const Navigator& navigator, Work& work);
  Coord room_beside(const Navigator& navigator, const Turn& turn, Vec2 aside, Work& work) const;
  Portal make_portal(const Navigator& navigator, std::uint32_t index, Work& work) const;

  Route route_;
  std::vector<Portal> portals_;
  ProfileId profile_ = 0;
  Place asked_goal_;
  Coord width_ = 0;
  bool in_ranks_ = false;
  Blockers blockers_;
  std::uint32_t first_via_ = 0, via_count_ = 0;
  Vec2 via_across_;
  std::uint32_t onward_final_count_ = 0;  // of the bypass; 0 once the route before it is smooth
};

}  // namespace tickmarch::sim
