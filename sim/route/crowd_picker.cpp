#include "tickmarch/sim/route/crowd_picker.h"

#include <algorithm>
#include <utility>

namespace tickmarch::sim {
namespace {

// Fewer than this just gather round a crowd that has no room for them.
constexpr int kFewestToExtendFor = 32;

// False if the ground is still being found, or the unit's corridor ends outside a crowd that others
// are still joining.
bool can_join(const PickInput& in, CrowdLayout& crowd, Work& work) {
  constexpr int kUnusedMs = 5'000;
  const Place end = in.corridor.end();
  if (crowd.is_blank() || crowd.is_mostly_vacated() ||
      (!crowd.is_busy() && crowd.plot_near(end.at) == kNone &&
       in.now - crowd.used_tick >= in.setup.ticks_in(kUnusedMs))) {
    const Body& body = in.units.body(in.unit);
    crowd.reset(in.units.player[in.unit], body, end, in.orders.crowd_area(in.unit),
                gathering_radius(in.orders.group_of(in.unit).area) - body.radius - kCell);
    work += crowd.advance(in.navigator, kMaxStepWork);
    crowd.used_tick = in.now;
  }
  if (!crowd.has_ground() || crowd.plot_near(end.at) == kNone) return false;
  crowd.used_tick = in.now;
  return true;
}

class CrowdPicker {
 public:
  CrowdPicker(const PickInput& input, CrowdLayout& crowd, UnitOrder& order,
              const FollowState& state, Work& work)
      : in_(input),
        crowd_(crowd),
        order_(order),
        cursor_(std::max(state.cursor, 1U)),
        walks_freely_(state.reached),
        searches_alone_(state.searches_alone),
        work_(work) {}

  // Tells the layout where the corridor comes in, unless that is near a known entry. False if that
  // must wait.
  bool enter() {
    if (corridor_.enters_crowd && crowd_.has_entry()) return true;
    if (crowd_.is_busy()) return false;
    const auto [entry, is_start] = find_entry();
    if (!crowd_.has_entry() || (!is_start && crowd_[entry].depth > crowd_.reach() / 2)) {
      crowd_.add_entry(entry);
      work_ += crowd_.advance(in_.navigator, kMaxStepWork);
    }
    return true;
  }

  std::optional<Corners> pick() {
    plot_ = order_.slot_in_crowd ? crowd_.plot_near(order_.formation_slot) : kNone;
    has_plot_ = plot_ != kNone;
    if (!has_plot_) {
      if (const std::int64_t needed = in_.orders.crowd_area(in_.unit);
          crowd_.is_full() && !crowd_.is_busy() &&
          crowd_.shortfall(needed) > kFewestToExtendFor * squared(crowd_.unit_radius())) {
        crowd_.extend(find_entry().plot, needed);
        work_ += crowd_.advance(in_.navigator, kMaxStepWork);
      }
      if (crowd_.is_full()) return std::nullopt;
      // Small units among large ones keep to the middle.
      const std::int64_t area = in_.orders.group_of(in_.unit).member_count * squared(body_.radius);
      plot_ = crowd_.choose(here_.at, area + area / 8, work_);
    }
    if (is_in_sight(crowd_[plot_].place)) return stop_at(plot_);
    // A unit that has had to search again trusts its route more than the way through the plots.
    if (searches_alone_ || corridor_leads_on()) return std::nullopt;
    if (const std::optional<Corners> corners = go_round_walls()) return corners;
    // It can see no way to its plot. Inside the crowd it stays, and does not push on to the middle.
    const std::uint32_t here = crowd_.plot_near(here_.at);
    if (here == kNone || crowd_[here].room != 0 || !is_in_sight(crowd_[here].place))
      return std::nullopt;
    return stop_at(here);
  }

 private:
  struct Entry {
    std::uint32_t plot;
    bool is_start;  // the corridor starts on the crowd's ground
  };

  // Follows the corridor back from its end, to where it leaves the crowd's ground.
  Entry find_entry() const {
    std::uint32_t entry = kNone;
    bool inside = true;
    for (std::uint32_t index = corridor_.last(); index > 0 && inside; --index) {
      const Vec2 from = corridor_.point(index).place.at, to = corridor_.point(index - 1).place.at;
      const int samples = distance(from, to) / kCell + 1;
      for (int i = 0; i <= samples && inside; ++i, work_ += 4) {
        const std::uint32_t plot = crowd_.plot_near(from + scaled(to - from, i, samples));
        if (plot != kNone) entry = plot;
        inside = plot != kNone && corridor_.point(index).by_link == 0;
      }
    }
    return {entry, inside};
  }

  // Before the last leg, a short cut must not trade the corridor's cheap ground for dear.
  bool is_in_sight(Place place) const {
    const std::optional<std::int64_t> cost =
        corridor_.line_cost(in_.navigator, here_, place, work_);
    return cost && (cursor_ == corridor_.last() ||
                    is_within_price(*cost, distance(here_.at, place.at), price()));
  }
  Coord price() const { return corridor_.portal(cursor_).leg_price; }

  // Whether the corner at the cursor is on the way to the free plots.
  bool corridor_leads_on() const {
    if (cursor_ == corridor_.last()) return false;
    const std::uint32_t corner = crowd_.plot_near(corridor_.point(cursor_).place.at);
    if (corner == kNone) return true;
    const std::uint32_t here = crowd_.plot_near(here_.at);
    return crowd_[corner].room != 0 &&
           (here == kNone || crowd_[corner].depth - 2 * kCell > crowd_[here].depth);
  }

  // As on the corridor, it is measured to the middle of the crowd. So it is negative beyond that.
  Coord rest_from(std::uint32_t plot) const {
    const Coord middle = crowd_[crowd_.plot_near(corridor_.end().at)].depth;
    return std::min(middle, 2 * crowd_.reach()) - std::min(crowd_[plot].depth, 2 * crowd_.reach());
  }

  void claim() {
    if (!std::exchange(has_plot_, true)) crowd_.take(plot_, body_.radius, work_);
    order_.has_formation_slot = order_.slot_in_crowd = true;
    order_.formation_slot = crowd_[plot_].place.at;
  }

  Corners stop_at(std::uint32_t plot) {
    claim();
    const Vec2 at = order_.formation_slot = crowd_[plot].place.at;
    return {at, at, body_.radius, true, rest_from(plot)};
  }

  // Heads for the first place that it can see on the way back from its plot to an entry.
  std::optional<Corners> go_round_walls() {
    constexpr Work kWorkForAStep = 16;
    Vec2 beyond = crowd_[plot_].place.at;
    int steps = 0;
    for (std::uint32_t via = crowd_.shallower(plot_); via != kNone; via = crowd_.shallower(via)) {
      work_ += kWorkForAStep;
      const Place place = crowd_[via].place;
      if (++steps % 3 != 0 && !within(here_.at, place.at, 4 * kCell)) continue;
      if (!is_in_sight(place)) {
        beyond = place.at;
        continue;
      }
      // The way on may be too narrow for a unit that is larger than the crowd was laid out for.
      if (body_.radius > crowd_.unit_radius() &&
          within(here_.at, place.at, body_.radius + body_.step)) {
        return stop_at(via);
      }
      // It takes the plot now, or all would go round for it. One that is in a queue waits until it
      // is near, since it may be overtaken and would then find its plot shut in.
      constexpr Coord kNear = 14 * kCell;
      if (walks_freely_ || rest_from(via) - rest_from(plot_) + distance(here_.at, place.at) < kNear)
        claim();
      const Vec2 target = within(here_.at, place.at, body_.step) ? beyond : lane_at(place, beyond);
      return Corners{target, beyond, std::max(distance(here_.at, target), body_.step) / 2, false,
                     rest_from(via)};
    }
    return std::nullopt;
  }

  // Its lane in a portal across the turn, or else all would press on the wall's corner.
  Vec2 lane_at(Place turn, Vec2 beyond) const {
    constexpr Coord kWidestPortal = 12 * kCell;
    const Vec2 forward =
        with_length(turn.at - here_.at, kDirection) + with_length(beyond - turn.at, kDirection);
    const Corridor::Portal portal = corridor_.portal_across(
        in_.navigator, {turn, forward, std::min(order_.width, kWidestPortal), price()}, work_);
    const Vec2 offset = portal.lane(order_.lane, kLaneCount) - turn.at;
    for (const Vec2 lane : {turn.at + offset, turn.at + scaled(offset, 1, 2)}) {
      if (!within(here_.at, lane, kCell) && is_in_sight({lane, turn.height})) return lane;
    }
    return turn.at;
  }

  const PickInput& in_;
  CrowdLayout& crowd_;
  UnitOrder& order_;
  std::uint32_t cursor_;
  bool walks_freely_;  // it has reached its corner, and is not looking again because it is held up
  bool searches_alone_;
  Work& work_;
  const Corridor& corridor_ = in_.corridor;
  const Body& body_ = in_.units.body(in_.unit);
  Place here_ = in_.units.place(in_.unit);
  std::uint32_t plot_ = kNone;
  bool has_plot_ = false;  // room has been set aside for it there
};

}  // namespace

CrowdPick pick_in_crowd(const PickInput& input, CrowdLayout& crowd, UnitOrder& order,
                        const FollowState& state, Work& work) {
  if (!can_join(input, crowd, work)) return {};
  CrowdPicker picker(input, crowd, order, state, work);
  const bool entered = picker.enter();
  return {picker.pick(), entered};
}

}  // namespace tickmarch::sim
