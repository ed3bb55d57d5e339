#include "tickmarch/sim/traffic/forecast.h"

#include <algorithm>
#include <array>

#include "tickmarch/sim/orders/order_queues.h"

namespace tickmarch::sim {
namespace {

constexpr std::int64_t kNever = 1 << 24;  // ticks
// An army's width is sampled along this many lines at most.
constexpr int kMaxLines = 18;
// A gap has a long queue if it costs an army as much time as a walk of so many radii.
constexpr std::int64_t kLongQueueRadii = 40;
// It takes no account of more armies on its way than these, which come first.
constexpr std::size_t kMaxOthers = 32;
// The map is read and written at every other section, which are about a tile apart, and no further
// ahead than this.
constexpr int kStride = 2;
constexpr Coord kHorizon = 160 * kCell;
// Cosines between directions. Armies that are more alike than the first walk together.
constexpr std::int64_t kAlongside = squared(kDirection) * 7 / 10;
constexpr std::int64_t kHeadOn = -kAlongside;

std::int32_t ticks_to_walk(std::int64_t length, Coord step) {
  return static_cast<std::int32_t>(std::clamp<std::int64_t>(length / step, 0, kNever));
}

// The end of the sections on which others are taken into account.
int horizon(const Way& way, const Column& column) {
  return way.index_at(column.head() + kHorizon) + 1;
}

int line_count(const Way& way) {
  return std::clamp(way.width() / (TrafficMap::kTile * 3 / 4) + 2, 3, kMaxLines);
}

Coord offset_of_line(const Section& section, int line, int lines) {
  return -section.left + (section.left + section.right) * line / (lines - 1);
}

// The area of those units that have yet to pass a section.
std::int64_t area_behind(const Column& column, const Section& section) {
  const auto behind = std::ranges::lower_bound(column.walked, section.walked);
  return column.area * (behind - column.walked.begin()) / std::ssize(column.walked);
}

// How tightly the army is packed as it passes a section.
int fill_at(const Section& section, const Column& column, TimeSpan span) {
  const std::int64_t packed =
      ticks_to_pass(area_behind(column, section), section.left + section.right + 2 * column.radius,
                    column.slowest);
  return static_cast<int>(
      std::min<std::int64_t>(packed * kWholeShare * 5 / 4 / (span.length() + 1), kWholeShare));
}

// `queue_ahead` gives the ticks for which others take up the gap at a section.
Forecast time_the_walk(const Way& way, const Column& column, std::int32_t late_start,
                       auto queue_ahead) {
  Forecast forecast;
  const auto free_walk = [&](Coord to) {
    return late_start + ticks_to_walk(to - column.tail(), column.slowest);
  };
  forecast.free_finish = free_walk(way.length());
  std::int32_t delay = 0;
  for (int i = way.index_at(column.tail()); i < way.size(); ++i) {
    const Section& section = way[i];
    TimeSpan& span = forecast.spans[i];
    if (section.walked > column.head())
      span.first = late_start + ticks_to_walk(section.walked - column.head(), column.fastest);
    span.last = free_walk(section.walked) + delay;
    const std::int32_t own =
        ticks_to_pass(area_behind(column, section), way.aperture(i), column.slowest);
    const std::int32_t others =
        i % kStride != 0
            ? 0
            : queue_ahead(section, {span.first, std::max(span.last, span.first + own)});
    // Where the army gathers, it does not have to pass.
    if (squared(way.length() - section.walked) < column.area / 4) continue;
    if (span.first + others + own <= span.last) continue;
    span.last = span.first + others + own;
    const std::int32_t added = span.last - free_walk(section.walked) - delay;
    delay += added;
    const int narrowest = way.narrowest_near(i, 2 * kCell + 4 * column.radius);
    if (added > ticks_to_walk(kLongQueueRadii * column.radius, column.slowest) &&
        way.aperture(narrowest) < way.width() &&
        (forecast.queues.empty() || forecast.queues.back() < narrowest)) {
      forecast.queues.try_push_back(narrowest);
    }
    forecast.gap = {
        narrowest, delay,
        span.first + others + ticks_to_walk(way.length() - section.walked, column.slowest)};
  }
  forecast.finish = forecast.free_finish + delay;
  return forecast;
}

// What an army has to do with one other.
struct Other {
  std::uint32_t army = kNone;
  std::array<int, kMaxLines> clash{};       // the worst along each line, as a share
  int first = Way::kMaxSections, last = 0;  // the sections where both will be at once
  int entry = 0;                            // the first section that the other touches at any time
  std::int32_t clear_ticks = 0;  // from when the army could go on from there, and not meet it
  bool in_a_gap = false;
};

// Adds up what an army runs into along its way.
class MeetingFinder {
 public:
  MeetingFinder(const Way& way, const Column& column, std::span<const Column> columns,
                int moves_over)
      : way_(way), column_(column), columns_(columns), moves_over_(moves_over) {}

  void look_at(int index, TimeSpan span, const TrafficMap& map, Work& work) {
    const Section& section = way_[index];
    const int fill = fill_at(section, column_, span);
    for (int line = 0; line < lines_; ++line) {
      const Place place{section.beside(offset_of_line(section, line, lines_)),
                        section.centre.height + column_.lift};
      ++work;
      map.for_each_at(place, [&](const Visit& visit) {
        ++work;
        visit.army == kNone ? meet_standing(index, visit) : meet(index, line, span, fill, visit);
      });
    }
  }

  Forecast::Meeting result() const {
    Forecast::Meeting meeting;
    meeting.delay = ticks_to_walk(standing_length_ / lines_, column_.slowest);
    std::int32_t worst = meeting.delay;
    for (const Other& other : others_) {
      const std::int32_t delay = delay_by(other);
      meeting.delay += delay;
      meeting.has_begun |= delay > 0 && way_[other.first].walked <= column_.head();
      if (delay <= worst) continue;
      worst = delay;
      meeting.army = other.army;
      meeting.first = other.first;
      meeting.last = other.last;
    }
    if (meeting.army == kNone) find_densest_crowd(meeting);
    return meeting;
  }

  Forecast::Wait best_wait(std::span<const TimeSpan> spans) const {
    Forecast::Wait best;
    for (const Other& other : others_) {
      // It must not stand where a third army is coming.
      const auto comes_earlier = [&](const Other& third) { return third.first < other.entry; };
      if (std::ranges::any_of(others_, comes_earlier)) continue;
      const Coord stop_line = way_[other.entry].walked - TrafficMap::kTile;
      if (other.clear_ticks == 0 || stop_line < column_.walked[column_.walked.size() * 2 / 3] ||
          would_wait_in_a_circle(other))
        continue;
      // The rear of a strung-out army loses nothing while it catches up with the front.
      const TimeSpan span = spans[other.entry];
      const std::int32_t packed =
          ticks_to_pass(area_behind(column_, way_[other.entry]) * 5 / 4,
                        std::min(way_.width(), way_.aperture(other.entry)), column_.slowest);
      const std::int32_t loss =
          std::max(other.clear_ticks + std::min(packed, span.length()) - span.last, 0);
      std::int32_t gain = delay_by(other) - loss;
      // Once it waits, it does so until the other has passed, and does not stop and start.
      if (columns_[other.army].group == column_.waits_for) gain = std::max(gain, 1);
      if (gain > best.gain) best = {other.army, gain, stop_line, other.clear_ticks};
    }
    return best;
  }

 private:
  // Pushing through a packed crowd takes about two and a half times as long as walking.
  void meet_standing(int index, const Visit& visit) {
    const Coord walked = way_[index].walked;
    if (index == 0 || walked < column_.middle() ||
        way_.length() - walked < crowd_radius(column_.area) * 3 / 2 + TrafficMap::kTile) {
      return;
    }
    const std::int64_t extra =
        (walked - way_[index - kStride].walked) * 4 * squared(visit.fill) / squared(kWholeShare);
    standing_length_ += extra;
    standing_[index] += static_cast<Coord>(extra);
  }

  void meet(int index, int line, TimeSpan span, int fill, const Visit& visit) {
    const Column& its = columns_[visit.army];
    const Section& section = way_[index];
    const std::int64_t cosine = dot(section.forward, visit.forward);
    if (!its.is_current || its.group == column_.group || cosine > kAlongside) return;
    // One that waits for this army keeps out of its way, unless both need the same road.
    if (its.waits_for == column_.group && cosine >= kHeadOn) return;
    if (cosine < kHeadOn && its.can_move_over && its.area <= 4 * column_.area &&
        visit.flank * moves_over_ < 0)
      return;
    Other* other = std::ranges::find(others_, visit.army, &Other::army);
    if (other == others_.end()) other = others_.try_push_back({.army = visit.army, .entry = index});
    if (other == nullptr) return;

    const std::int32_t together =
        std::min(span.last, visit.span.last) - std::max(span.first, visit.span.first);
    if (together <= 0) return;
    const int clash =
        static_cast<int>(std::int64_t{together} * isqrt(fill * std::int64_t{visit.fill}) /
                         std::min(span.length(), visit.span.length()));
    other->clash[line] = std::max(other->clash[line], clash);
    other->first = std::min(other->first, index);
    other->last = index;
    other->in_a_gap |= cosine < kHeadOn && visit.gap_ticks != 0;
    other->clear_ticks =
        std::max(other->clear_ticks,
                 visit.span.last -
                     ticks_to_walk(section.walked - way_[other->entry].walked, column_.fastest));
  }

  bool would_wait_in_a_circle(const Other& other) const {
    std::uint32_t group = columns_[other.army].waits_for;
    for (std::size_t links = 0; group != kNone && group != column_.group && links < columns_.size();
         ++links) {
      const auto next = std::ranges::find_if(columns_, [&](const Column& column) {
        return column.is_current && column.group == group && column.waits_for != kNone;
      });
      group = next == columns_.end() ? kNone : next->waits_for;
    }
    return group != kNone;
  }

  // Two armies of n units that walk right through each other lose about the time in which a unit
  // walks n / 2 radii, and twice that in a gap. A small army costs a large one little.
  std::int32_t delay_by(const Other& other) const {
    const Column& its = columns_[other.army];
    const std::int64_t area =
        std::min(std::int64_t{isqrt(column_.area)} * isqrt(its.area), its.area);
    std::int64_t clash = 0;
    for (const int share : other.clash) clash += share;
    const std::int64_t length = area / (column_.radius + its.radius) * (other.in_a_gap ? 2 : 1);
    return ticks_to_walk(length * clash / lines_ / kWholeShare, column_.slowest);
  }

  // The run of sections that has the most standing units in it.
  void find_densest_crowd(Forecast::Meeting& meeting) const {
    std::int64_t most = 0, sum = 0;
    for (int i = 0, first = 0; i < way_.size(); i += kStride) {
      if (standing_[i] < kCell / 4) {
        sum = 0;
        first = i + kStride;
      } else if (sum += standing_[i]; sum > most) {
        most = sum;
        meeting.first = first;
        meeting.last = i;
      }
    }
  }

  const Way& way_;
  const Column& column_;
  std::span<const Column> columns_;
  int moves_over_;
  int lines_ = line_count(way_);
  InplaceVector<Other, kMaxOthers> others_;
  std::array<Coord, Way::kMaxSections> standing_{};  // the extra walk, summed over the lines
  std::int64_t standing_length_ = 0;
};

}  // namespace

// Soldiers of radius 0.4 and speed 4 pass at 4.7 a second for each cell of width.
std::int32_t ticks_to_pass(std::int64_t area, Coord aperture, Coord step) {
  return ticks_to_walk(area * 16 / 3 / aperture, step);
}

Forecast forecast_alone(const Way& way, const Column& column, std::int32_t late_start, Work& work) {
  work += std::int64_t{4} * way.size();
  return time_the_walk(way, column, late_start, [](const Section&, TimeSpan) { return 0; });
}

Forecast forecast_among(const Way& way, const Column& column, const TrafficMap& map,
                        std::span<const Column> columns, int moves_over, Work& work) {
  const auto queue_ahead = [&](const Section& section, TimeSpan span) {
    std::int32_t ticks = 0;
    map.for_each_at(
        {section.centre.at, section.centre.height + column.lift}, [&](const Visit& visit) {
          if (visit.gap_ticks == 0 || visit.army == column.army ||
              !columns[visit.army].is_current || dot(section.forward, visit.forward) <= 0) {
            return;
          }
          // Those who come first are all ahead. Those who come meanwhile mix in.
          ticks += std::clamp(visit.span.first <= span.first ? visit.span.last - span.first
                                                             : span.last - visit.span.first,
                              0, visit.gap_ticks);
        });
    return ticks;
  };
  work += std::int64_t{8} * way.size();
  Forecast forecast = time_the_walk(way, column, 0, queue_ahead);
  MeetingFinder finder(way, column, columns, moves_over);
  for (int i = 0, end = horizon(way, column); i < end; i += kStride) {
    if (forecast.spans[i].last != 0) finder.look_at(i, forecast.spans[i], map, work);
  }
  forecast.meeting = finder.result();
  forecast.wait = finder.best_wait(forecast.spans);
  forecast.finish += forecast.meeting.delay;
  return forecast;
}

void enter_visits(const Way& way, const Column& column, const Forecast& forecast, TrafficMap& map,
                  Work& work) {
  const int lines = line_count(way);
  for (int i = 0, end = horizon(way, column); i < end; i += kStride) {
    const Section& section = way[i];
    const TimeSpan span = forecast.spans[i];
    if (span.length() <= 0) continue;
    Visit visit{column.army, section.centre.height + column.lift, span, section.forward,
                fill_at(section, column, span)};
    if (way.aperture(i) < way.width()) {
      visit.gap_ticks =
          ticks_to_pass(area_behind(column, section), way.aperture(i), column.slowest);
    }
    for (int line = 0; line < lines; ++line) {
      const Coord offset = offset_of_line(section, line, lines);
      const Coord room_opposite = offset > 0 ? section.room_left : section.room_right;
      visit.flank = room_opposite < way.width() * 3 / 4 ? 0 : offset > 0 ? 1 : -1;
      map.add(section.beside(offset), visit);
    }
    work += std::int64_t{2} * lines;
  }
}

}  // namespace tickmarch::sim
