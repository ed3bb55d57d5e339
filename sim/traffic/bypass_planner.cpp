#include "tickmarch/sim/traffic/bypass_planner.h"

#include <algorithm>
#include <cstdlib>
#include <utility>

namespace tickmarch::sim {
namespace {

constexpr Coord kFurthestAside = 96 * kCell;
constexpr int kMaxOtherGaps = 6;
constexpr int kStepsAside = 12;  // to each side

class BypassPlanner {
 public:
  BypassPlanner(const BypassRequest& request, WayFinder& finder) : in_(request), finder_(finder) {
    // Other ways begin where the middle of the army is.
    for (Coord& walked : column_.walked) walked -= start_.walked;
  }

  BypassPlan plan() {
    const Forecast::Meeting& meeting = in_.forecast.meeting;
    const bool meets = in_.forecast.is_mostly_a_meeting() && meeting.delay > in_.min_gain;
    const int trouble = meets ? narrowest(meeting.first, meeting.last) : in_.forecast.gap.section;
    if (way_[trouble].walked > start_.walked) propose_across(way_.opening(trouble));
    if (meets) {
      const Coord size = meeting.army == kNone
                             ? way_[meeting.last].walked - way_[meeting.first].walked
                             : 3 * isqrt(in_.columns[meeting.army].area);
      propose_beside(meeting.first - 2, meeting.last + 2, size);
    } else if (!finder_.is_only_gap(way_.opening(trouble), way_.width())) {
      propose_beside(trouble - 2, trouble + 2, 0);
    }
    find_routes();
    forecast_the_best();

    // The time in a queue is known only roughly, so a small gain on it is none.
    BypassPlan plan{.finish = in_.forecast.finish - in_.min_gain - in_.forecast.gap.delay / 6};
    const Option present{.branch = {{}, way_}, .forecast = in_.forecast};
    for (const Option& option : options_) {
      if (!meets && passes_gap_of(option, present)) continue;
      if (option.forecast.finish >= plan.finish) continue;
      plan = {{option.branch}, option.forecast.finish, option.too_late};
    }
    if (in_.min_share < kWholeShare) try_splitting(present, plan);
    return plan;
  }

 private:
  struct Option {
    Branch branch;
    Coord too_late = 0;
    int opening = -1;  // which stretch of open ground on the line across it is in; -1 if beside
    Route before, onward;
    Forecast forecast;

    bool found() const { return !before.points.empty() && !onward.points.empty(); }
    std::int64_t cost() const { return before.cost + onward.cost; }
  };

  // Or the middle one, if none is narrower than the army.
  int narrowest(int first, int last) const {
    int best = (first + last) / 2;
    for (int i = first; i <= last; ++i) {
      if (way_.aperture(i) < std::min(way_.aperture(best) * 7 / 8, way_.width())) best = i;
    }
    return best;
  }

  std::optional<Place> place_beside(const Section& section, Coord offset) const {
    const Vec2 at = section.beside(offset);
    if (at.x < 0 || at.y < 0 || at.x >= in_.map_size.x || at.y >= in_.map_size.y ||
        distance(start_.centre.at, at) + distance(at, in_.goal.at) > longest_) {
      return std::nullopt;
    }
    return finder_.reachable(start_.centre, {at, section.centre.height});
  }

  // A point in the middle of each short stretch of open ground, and a row of them along a long one.
  void propose_across(const Section& section) {
    constexpr int kPointsApart = 4;
    const Coord reach = std::min(2 * in_.max_extra_length, kFurthestAside) / kCell * kCell;
    std::vector<std::pair<Coord, Place>> open;
    int opening = 0;
    for (Coord offset = -reach; offset <= reach + kCell; offset += kCell) {
      if (const auto place = offset <= reach ? place_beside(section, offset) : std::nullopt) {
        open.emplace_back(offset, *place);
        continue;
      }
      const auto count = std::max<std::size_t>(open.size() / kPointsApart, 1);
      for (std::size_t i = 0; i < count && !open.empty(); ++i) {
        const auto [aside, place] = open[(2 * i + 1) * open.size() / (2 * count)];
        if (aside >= -section.room_left - kCell && aside <= section.room_right + kCell) continue;
        options_.push_back({{{place}, {}, aside}, section.walked - 2 * kCell, opening});
      }
      open.clear();
      ++opening;
    }
  }

  // The army moves over before the first section, and back after the last.
  void propose_beside(int first, int last, Coord other_size) {
    first = std::max(first, way_.index_at(in_.column.head() + 2 * kCell));
    last = std::min(last, way_.size() - 1);
    if (first > last) first = std::max(last - 4, way_.index_at(in_.column.middle() + 2 * kCell));
    if (first > last) return;
    const Coord step =
        std::clamp((way_.width() + other_size) / kStepsAside, kCell, kFurthestAside / kStepsAside);
    for (int i = 2; i <= 2 * kStepsAside + 1; ++i) {
      const Coord offset = i / 2 * (i % 2 == 0 ? step : -step);
      const std::optional<Place> entry = place_beside(way_[first], offset);
      const std::optional<Place> exit = place_beside(way_[last], offset);
      if (!entry || !exit || !finder_.can_walk_straight(*entry, *exit)) continue;
      ViaPoints via{*entry};
      if (!within(entry->at, exit->at, 2 * kCell)) via.push_back(*exit);
      options_.push_back({{std::move(via), {}, offset}, way_[first].walked});
    }
  }

  void find_routes() {
    std::vector<Place> entries, exits;
    for (const Option& option : options_) {
      entries.push_back(option.branch.via.front());
      exits.push_back(option.branch.via.back());
    }
    std::vector<Route> before = finder_.routes_from(start_.centre, entries);
    std::vector<Route> onward = finder_.routes_to(exits, in_.goal);
    for (std::size_t i = 0; i < options_.size(); ++i) {
      options_[i].before = std::move(before[i]);
      options_[i].onward = WayFinder::with_first_via(options_[i].branch.via, std::move(onward[i]));
    }
    std::erase_if(options_, [](const Option& option) { return !option.found(); });
  }

  bool is_local_minimum(std::size_t index) const {
    const Option& option = options_[index];
    const auto undercuts = [&](std::size_t other, int margin) {
      return other < options_.size() && options_[other].opening == option.opening &&
             options_[other].cost() < option.cost() + margin;
    };
    return !undercuts(index - 1, 1) && !undercuts(index + 1, 0);
  }

  // An army spreads out across a via point. Just before or after a gap, that would be along the
  // wall.
  void move_into_gap(Branch& branch) const {
    const Way& way = branch.way;
    const int nearest = way.nearest(branch.via.front().at);
    const int gap = way.narrowest_near(nearest, way.width() / 2 + 4 * kCell);
    const int index = way.aperture(gap) < way.width() ? gap : nearest;
    branch.via.front() =
        finder_.reachable(start_.centre, way.opening(index).centre).value_or(way[index].centre);
  }

  // An army that moves over toward a wall closes up, down to half its width.
  static void fit_to_room(Branch& branch) {
    Way& way = branch.way;
    Coord width = way.width();
    for (const Place& via : branch.via) {
      const Section& section = way[way.nearest(via.at)];
      width = std::min(width, 2 * (branch.offset > 0 ? section.room_right : section.room_left));
    }
    way.set_width(std::max(width, way.width() / 2));
  }

  // Leaves only the options that were forecast.
  void forecast_the_best() {
    std::vector<Option> proposed;
    for (std::size_t i = 0; i < options_.size(); ++i) {
      if (options_[i].opening < 0 || is_local_minimum(i)) proposed.push_back(options_[i]);
    }
    options_.clear();
    // Steps aside are already in order of their length.
    const auto beside = std::ranges::find(proposed, -1, &Option::opening);
    std::ranges::stable_sort(proposed.begin(), beside, {}, &Option::cost);
    proposed.erase(
        proposed.begin() + std::min<std::ptrdiff_t>(beside - proposed.begin(), kMaxOtherGaps),
        beside);

    std::int32_t best = in_.forecast.finish;
    for (Option& option : proposed) {
      const bool is_beside = option.opening < 0;
      // The searches' costs are up to a tenth too high.
      const std::int64_t shortest = option.cost() * 9 / 10;
      if (finder_.work() > last_work_ || shortest > longest_ ||
          (is_beside && (shortest - column_.tail()) / column_.slowest >= best)) {
        continue;
      }
      Way& way = option.branch.way;
      way = is_beside ? finder_.measure(std::move(option.before), option.onward, way_.width())
                      : finder_.measure_taut(std::move(option.before), option.onward, way_.width());
      if (way.size() == 0 || way.length() > longest_) continue;
      is_beside ? fit_to_room(option.branch) : move_into_gap(option.branch);
      const int side = option.branch.offset > 0 ? 1 : -1;
      option.forecast =
          forecast_among(way, column_, in_.map, in_.columns, is_beside ? side : 0, finder_.work());
      best = std::min(best, option.forecast.finish);
      options_.push_back(std::move(option));
    }
  }

  static bool passes_gap_of(const Option& option, const Option& other) {
    if (other.forecast.gap.delay == 0) return false;
    const Way& way = option.branch.way;
    const Section gap = other.branch.way.opening(other.forecast.gap.section);
    const Vec2 left = gap.beside(-gap.room_left), right = gap.beside(gap.room_right);
    for (int i = 0; i < way.size(); ++i) {
      const Vec2 at = way[i].centre.at;
      if (within(at, nearest_on_segment(at, left, right), kCell + way.radius())) return true;
    }
    return false;
  }

  // The share of the army that can be at the goal by then, on that way.
  int share_through(const Option& option, std::int32_t finish) const {
    const Forecast& forecast = option.forecast;
    if (finish >= forecast.finish) return kWholeShare;
    if (finish < forecast.free_finish + forecast.meeting.delay) return 0;
    const std::int32_t few = forecast.gap.finish_if_few + forecast.meeting.delay;
    return static_cast<int>(std::max(finish - few, 0) * std::int64_t{kWholeShare} /
                            std::max(forecast.finish - few, 1));
  }

  // Shares the army out so that the last unit on each way arrives at the same time.
  void try_splitting(const Option& present, BypassPlan& plan) const {
    std::vector<const Option*> ways{&present};
    for (const Option& option : options_) {
      const bool shares_a_gap = std::ranges::any_of(ways, [&](const Option* other) {
        return passes_gap_of(option, *other) || passes_gap_of(*other, option);
      });
      if (option.opening >= 0 && !shares_a_gap) ways.push_back(&option);
    }
    const auto total_by = [&](std::int32_t finish) {
      int total = 0;
      for (const Option* option : ways) {
        if (const int share = share_through(*option, finish); share >= in_.min_share)
          total += share;
      }
      return total;
    };
    // A split must gain more than one way for all does.
    std::int32_t early = 0, finish = plan.finish - (plan.branches.empty() ? 0 : in_.min_gain);
    if (total_by(finish) < kWholeShare) return;
    while (finish - early > 1) {
      const std::int32_t middle = (early + finish) / 2;
      (total_by(middle) >= kWholeShare ? finish : early) = middle;
    }
    plan = {.finish = finish};
    for (const Option* option : ways) {
      const int share = share_through(*option, finish);
      if (share < in_.min_share) continue;
      plan.branches.push_back(option->branch);
      plan.branches.back().share = share * kWholeShare / total_by(finish);
      plan.too_late = std::max(plan.too_late, option->too_late);
    }
    std::ranges::sort(plan.branches, {}, &Branch::offset);
  }

  const BypassRequest& in_;
  WayFinder& finder_;
  const Way& way_ = in_.way;
  const Section& start_ = way_[way_.index_at(in_.column.middle())];
  const std::int64_t longest_ = std::int64_t{way_.length()} - start_.walked + in_.max_extra_length;
  const Work last_work_ = finder_.work() + kMaxBypassWork;
  Column column_ = in_.column;
  std::vector<Option> options_;
};

}  // namespace

BypassPlan plan_bypass(const BypassRequest& request, WayFinder& finder) {
  return BypassPlanner(request, finder).plan();
}

}  // namespace tickmarch::sim
