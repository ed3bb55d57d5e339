// Chooses a unit's next two corners from its corridor.
#include <algorithm>
#include <utility>

#include "tickmarch/sim/orders/orders.h"
#include "tickmarch/sim/route/routing.h"

namespace tickmarch::sim {
namespace {

// A unit may start this many corners ahead of the one whose place its cluster's route starts from.
constexpr std::uint32_t kCornersToSkipAtFirst = 3;
constexpr Coord kOnTheSpot = 12;

class CornerPicker {
 public:
  CornerPicker(State& state, UnitId unit, Work& work)
      : state_(state),
        unit_(unit),
        work_(work),
        journey_(state.journeys[unit]),
        corridor_(state.corridors[journey_.corridor]),
        body_(state.units.body(unit)),
        assignment_(state.tasks.current(unit)),
        task_(state.task_of(unit)),
        here_(state.units.place(unit)) {}

  Pick pick() {
    const bool fresh = journey_.cursor == 0;
    if (!open(std::max(journey_.cursor, 1U))) return Pick::Lost;
    // From a point of the route itself, the next is known to be in sight.
    const bool on_point =
        fresh ? here_.at == point(0).at
              : journey_.reached && journey_.aim == Aim::Point &&
                    within(here_.at, point(journey_.cursor).at,
                           2 * body_.step + (journey_.stalled_ticks != 0 ? body_.radius : 0));
    if (fresh) journey_.cursor = 1;
    if (at_link_entry(fresh ? 0 : journey_.cursor)) return hop(fresh ? 1 : journey_.cursor + 1);
    if (has_arrived()) return Pick::Arrived;
    if (aim_for_post()) return Pick::Walking;

    const bool can_advance =
        !fresh && journey_.reached && journey_.aim != Aim::Rejoin && can_pass(journey_.cursor);
    const bool sure = on_point && (fresh || can_advance);
    const std::uint32_t next = fresh ? 1 : journey_.cursor + 1;
    if (!sure || corridor_.width() != 0) {
      for (std::uint32_t index = furthest_to_try(fresh); index > journey_.cursor; --index) {
        if (try_portal(index)) return Pick::Walking;
      }
      // A shared route starts where one of its units stands, and others may be round its corner.
      const bool beyond = can_advance || (fresh && !on_point && can_pass(1) && is_past(1));
      if (beyond && !in_formation() && join_leg(journey_.cursor + 1)) return Pick::Walking;
      if ((fresh || !sure) && try_portal(journey_.cursor)) return Pick::Walking;
    }
    if (!sure) return join_leg(journey_.cursor) || go_back() ? Pick::Walking : Pick::Lost;
    head_for(next, point(next).at);
    return Pick::Walking;
  }

 private:
  Place point(std::uint32_t index) const { return corridor_.point(index).place; }
  bool open(std::uint32_t index) {
    return corridor_.open_up_to(state_.navigator(), index, work_) && index <= corridor_.last();
  }
  bool link_follows(std::uint32_t index) const {
    return index < corridor_.last() && corridor_.point(index + 1).by_link != 0;
  }
  bool can_pass(std::uint32_t index) {
    return index < corridor_.last() && !link_follows(index) && open(index + 1);
  }
  bool in_formation() const { return task_.kind == OrderKind::Formation && !corridor_.is_detour(); }
  std::optional<std::int64_t> cost_to(Place place) const {
    return corridor_.line_cost(state_.navigator(), here_, place, work_);
  }
  Vec2 lane_at(std::uint32_t index) const {
    const Corridor::Portal& portal = corridor_.portal(index);
    return portal.left + scaled(portal.right - portal.left, assignment_.lane, kLaneCount);
  }
  Coord link_reach() const { return body_.radius + body_.step; }

  // How near a waypoint is near enough: for a crowd, anywhere that it would stand.
  Coord passing_distance() const {
    Coord reach =
        task_.peak_area > squared(body_.radius) ? 2 * isqrt(task_.peak_area) + body_.radius : 0;
    if (corridor_.is_detour()) reach += 2 * kCell;
    if (task_.kind == OrderKind::Patrol) {
      reach = std::min(reach, distance(task_.origin.at, task_.goal.at) / 3);
    }
    return std::max(reach, body_.step);
  }
  bool ends_early() const {
    return corridor_.is_detour() ? corridor_.asked_goal() != state_.goal_of(unit_)
                                 : passes_through(state_, unit_);
  }

  bool at_link_entry(std::uint32_t index) const {
    return link_follows(index) && within(here_.at, point(index).at, link_reach());
  }

  Pick hop(std::uint32_t exit) {
    if (!open(exit)) return Pick::Lost;
    const auto& links = state_.setup.map.links;
    const auto link = std::ranges::min_element(links, {}, [&](const maps::Link& candidate) {
      return length_squared(candidate.to.at - point(exit).at);
    });
    work_ += std::ssize(links) / 4;
    Tick& free_tick = state_.link_free_tick[link - links.begin()];
    if (state_.tick < free_tick) {
      state_.task_of(unit_).progress_tick = state_.tick;
      journey_.cursor = exit - 1;
      walk(Aim::Point, {point(exit - 1).at, point(exit - 1).at, link_reach()},
           corridor_.portal(exit - 1).rest);
      return Pick::Walking;
    }
    free_tick = state_.tick + 2 * body_.radius / body_.step + 1;
    state_.mover.teleport(unit_, point(exit));
    head_for(exit, point(exit).at);
    return Pick::Walking;
  }

  bool has_arrived() {
    if (journey_.aim == Aim::End && journey_.reached) return true;
    if (!ends_early()) return false;
    const Coord reach = passing_distance();
    const Place end = point(corridor_.last());
    return within(here_.at, end.at, reach) && corridor_.portal(journey_.cursor).rest <= reach &&
           (journey_.cursor == corridor_.last() || cost_to(end));
  }

  bool will_take_post() const {
    return task_.kind == OrderKind::Move && assignment_.width != 0 && !corridor_.is_detour() &&
           !ends_early();
  }
  Coord posting_distance() const {
    return std::max(crowd_radius(task_.area), corridor_.width() / 2) * 3 / 2 + 2 * kCell;
  }

  void take_post() {
    // Small units among large ones keep to the middle.
    const Coord radius =
        crowd_radius(std::min(task_.area, task_.member_count * squared(body_.radius)));
    task_.posted_area += squared(body_.radius);
    assignment_.post =
        task_.goal.at + place_in_crowd(radius, task_.arriving, assignment_.lane,
                                       task_.posted_area - squared(body_.radius) / 2, task_.area);
    assignment_.has_post = 1;
  }

  // Near the end it leaves the corridor for its post, which moves if the goal did or a wall is
  // there.
  bool aim_for_post() {
    if (in_formation()) {
      const Coord left = distance_along_trail(state_, unit_) - assignment_.depth;
      if (left > task_.formation_radius + 4 * kCell && journey_.cursor < corridor_.last())
        return false;
    } else {
      if (!will_take_post() || distance_along_trail(state_, unit_) > posting_distance() ||
          !within(here_.at, corridor_.end().at, 2 * posting_distance()))
        return false;
      if (assignment_.has_post == 0) take_post();
    }
    const Place middle = corridor_.end();
    const Coord price = std::max(corridor_.portal(journey_.cursor).leg_price,
                                 in_formation() ? maps::kMaxFactor * kCell : 0);
    const Vec2 post = corridor_.probe(state_.navigator(), middle,
                                      middle.at + (assignment_.post - task_.goal.at), price, work_);
    const std::optional<std::int64_t> cost = cost_to({post, middle.height});
    if (!cost || (!in_formation() && !is_fair_price(journey_.cursor, post, *cost))) return false;
    walk(Aim::End, {post, post, in_formation() ? kOnTheSpot : body_.radius, true}, 0);
    return true;
  }

  std::uint32_t furthest_to_try(bool fresh) {
    std::uint32_t index = journey_.cursor;
    if (!in_formation()) {
      for (std::uint32_t i = 0; i < (fresh ? kCornersToSkipAtFirst : 1) && can_pass(index); ++i)
        ++index;
      return index;
    }
    // A formation cuts no corners: it takes each station in turn.
    if (journey_.reached && journey_.aim != Aim::Rejoin && can_pass(index)) ++index;
    while (dot(here_.at - lane_at(index), point(index).at - point(index - 1).at) >= 0 &&
           can_pass(index)) {
      ++index;
    }
    return index;
  }

  bool is_past(std::uint32_t index) const {
    return dot(here_.at - point(index).at, point(index + 1).at - point(index).at) > 0;
  }

  // Tries its own lane, one halfway in, and the corner itself.
  bool try_portal(std::uint32_t index) {
    const Place corner = point(index);
    Vec2 offset = lane_at(index) - corner.at;
    const bool converging = index == corridor_.last() &&
                            within(here_.at, corner.at + offset, corridor_.width() / 2 + 2 * kCell);
    // From a lane that did not show it the way on, it closes in on the corner, which will.
    const bool closing_in =
        index == journey_.cursor &&
        (journey_.aim == Aim::Point || (journey_.reached && journey_.aim == Aim::Lane));
    if (converging || closing_in) offset = {};
    for (int halves = offset == Vec2{} ? 0 : 2; halves >= 0; --halves) {
      // Skipping a portal is not worth leaving the lane for, unless that portal is behind it.
      if (halves == 0 && offset != Vec2{} && index > journey_.cursor && !journey_.reached &&
          !is_past(index - 1))
        break;
      const Vec2 target = corner.at + scaled(offset, halves, 2);
      // One who is already near the corner does not walk out to the far end of a wide portal.
      if (!within(here_.at, target, distance(here_.at, corner.at) * 3 / 2 + 4 * kCell)) continue;
      const std::optional<std::int64_t> cost = cost_to({target, corner.height});
      if (cost && is_fair_price(index, target, *cost)) {
        head_for(index, target);
        return true;
      }
    }
    return false;
  }

  // A lane or a short cut must not trade the route's cheap ground for dear.
  bool is_fair_price(std::uint32_t index, Vec2 target, std::int64_t cost) const {
    const Coord price =
        std::max(corridor_.portal(index).leg_price, corridor_.portal(journey_.cursor).leg_price);
    const std::int64_t allowed = distance(here_.at, target) * std::int64_t{17} / 16 + kCell;
    return cost * kCell <= allowed * price;
  }

  // Heads for the leg that ends at `index`, as far along it as is in sight.
  bool join_leg(std::uint32_t index) {
    if (corridor_.point(index).by_link != 0) return false;
    const Vec2 end = point(index).at;
    const Vec2 beside = nearest_on_segment(here_.at, point(index - 1).at, end);
    Vec2 onward = end - beside;
    do {
      onward = scaled(onward, 1, 3);
      const std::optional<std::int64_t> cost = cost_to({beside + onward, here_.height});
      if (cost && (within({}, onward, kCell) || is_fair_price(index, beside + onward, *cost))) {
        return rejoin_at(index, beside + onward);
      }
    } while (!within({}, onward, kCell));
    return false;
  }

  bool go_back() {
    const std::uint32_t index = journey_.cursor;
    const Place back = point(corridor_.point(index).by_link != 0 ? index : index - 1);
    const Place beside{nearest_on_segment(here_.at, back.at, point(index).at), here_.height};
    return (cost_to(beside) && rejoin_at(index, beside.at)) ||
           (cost_to(back) && rejoin_at(index, back.at));
  }

  bool rejoin_at(std::uint32_t index, Vec2 way) {
    if (way == here_.at) return false;
    move_cursor(index);
    walk(Aim::Rejoin, {way, point(index).at, std::max(kOnTheSpot, distance(here_.at, way) / 2)},
         corridor_.portal(index).rest + distance(way, point(index).at));
    return true;
  }

  void move_cursor(std::uint32_t index) {
    if (std::exchange(journey_.cursor, index) != index) journey_.best = journey_.last = kFarAway;
  }

  void head_for(std::uint32_t index, Vec2 target) {
    move_cursor(index);
    const Aim aim = target == point(index).at ? Aim::Point : Aim::Lane;
    if (index == corridor_.last()) return head_for_last(aim, target);
    // In company it looks for the next corner early, and again as it gets nearer.
    const Coord away = distance(here_.at, target);
    const bool in_company = corridor_.width() != 0 || corridor_.walker_count > 1;
    Coord reach = body_.step;
    if (in_company) reach = std::max(reach, std::min(away * 2 / 3, 3 * body_.radius));
    if (link_follows(index)) reach = link_reach();
    const Vec2 second =
        link_follows(index) ? target : point(index + 1).at + (target - point(index).at);
    walk(aim, {target, second, reach}, corridor_.portal(index).rest);
  }

  void head_for_last(Aim aim, Vec2 target) {
    const Vec2 end = point(corridor_.last()).at;
    if (will_take_post() && !within(here_.at, target, posting_distance())) {
      return walk(aim, {target, end, posting_distance() - kCell / 4}, 0);
    }
    // Its post is out of sight so far. It looks again as it gets nearer.
    if (const Coord away = distance(here_.at, end);
        will_take_post() && away > 2 * body_.radius + body_.step) {
      return walk(Aim::Point, {end, end, away * 2 / 3}, 0);
    }
    if (aim == Aim::Lane) return walk(aim, {target, end, corridor_.width() / 2 + 2 * kCell}, 0);
    if (ends_early()) return walk(aim, {end, end, passing_distance()}, 0);
    Coord reach = task_.member_count > 1 && !in_formation() ? body_.radius : kOnTheSpot;
    if (task_.kind == OrderKind::Follow) reach = following_distance(state_, unit_);
    walk(Aim::End, {end, end, reach, true}, 0);
  }

  void walk(Aim aim, Corners corners, Coord rest) {
    journey_.aim = aim;
    corners.rest = rest;
    journey_.reached = false;
    state_.mover.head_for(unit_, corners);
  }

  State& state_;
  UnitId unit_;
  Work& work_;
  Journey& journey_;
  Corridor& corridor_;
  const Body& body_;
  UnitOrder& assignment_;
  OrderGroup& task_;
  Place here_;
};

}  // namespace

Pick pick_corners(State& state, UnitId unit, Work& work) {
  return CornerPicker(state, unit, work).pick();
}

Coord distance_along_trail(const State& state, UnitId unit) {
  const Journey& journey = state.journeys[unit];
  const Corridor& corridor = state.corridors[journey.corridor];
  if (journey.cursor == 0) return state.mover.distance_to_go(unit);
  const Corridor::Portal& portal = corridor.portal(journey.cursor);
  const Vec2 corner = corridor.point(journey.cursor).place.at;
  const Vec2 forward =
      with_length(corner - corridor.point(journey.cursor - 1).place.at, kDirection);
  return portal.rest +
         static_cast<Coord>(dot(corner - state.units.at(unit), forward) >> kDirectionShift);
}

Coord following_distance(const State& state, UnitId unit) {
  return state.units.body(unit).radius + state.units.body(state.task_of(unit).leader).radius +
         kCell / 2;
}

}  // namespace tickmarch::sim
