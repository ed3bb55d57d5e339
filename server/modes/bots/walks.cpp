#include "tickmarch/server/modes/bots/walks.h"

#include <utility>

#include "tickmarch/sim/setup.h"

namespace tickmarch::server::bots {
namespace {

constexpr int kStraightStep = 10, kDiagonalStep = 14;
constexpr int kGroundWithinCells = 6;
constexpr std::int64_t kNoWay = INT32_MAX;

std::int64_t in_coords(std::int64_t cost) { return cost * kCell / kStraightStep; }

std::int64_t octile(Cell from, Cell to) {
  const int across = std::abs(to.x - from.x), down = std::abs(to.y - from.y);
  return kStraightStep * std::max(across, down) +
         (kDiagonalStep - kStraightStep) * std::min(across, down);
}

}  // namespace

Walks::Walks(const Blackboard& now, const maps::Costs& costs, const HomeField& from_home)
    : now_(now),
      costs_(costs),
      from_home_(from_home),
      is_built_on_(now.cell_count()),
      cost_to_(now.cell_count(), kNoWay),
      settled_(now.cell_count()) {
  auto& [out, in] = hops_;
  for (const Hop& hop : from_home.hops()) {
    out.push_back(hop);
    in.push_back({hop.to, hop.from, hop.cost});
  }
  for (std::vector<Hop>& list : hops_)
    std::ranges::stable_sort(list, {}, [&](const Hop& hop) { return index_of(hop.from); });
}

void Walks::begin_think() {
  cells_left_ = kMostCellsEachThink;
  start_.reset();
  for (const std::uint32_t index : built_on_) is_built_on_[index] = false;
  built_on_.clear();
  for (const Entities* structures :
       {&now_.buildings, &now_.allied_buildings, &now_.enemy_buildings, &now_.mines}) {
    const bool is_friendly = structures == &now_.buildings || structures == &now_.allied_buildings;
    for (const Entity& structure : *structures) {
      if (is_friendly && structure.unit_type->gate && structure.finished()) continue;
      const auto [low, high] = sim::footprint_of(*structure.unit_type, structure.at);
      for (Cell cell = low; cell.y <= high.y; ++cell.y) {
        for (cell.x = low.x; cell.x <= high.x; ++cell.x) {
          if (now_.contains(cell)) built_on_.push_back(index_of(cell));
        }
      }
    }
  }
  for (const std::uint32_t index : built_on_) is_built_on_[index] = true;
}

Walks::Thought Walks::thought() const {
  Thought saved{cells_left_, answers_, start_};
  if (!start_) return saved;
  saved.goal = goal_;
  for (const std::uint32_t index : touched_)
    saved.reached.push_back({index, static_cast<std::uint32_t>(cost_to_[index]), settled_[index]});
  for (const auto& [total, index] : open_)
    saved.open.push_back({static_cast<std::uint32_t>(total), index});
  return saved;
}

bool Walks::resume(const Thought& saved) {
  begin_think();
  const auto is_sound = [](const Answer& answer) {
    return answer.cost.value_or(0) >= 0 && answer.cost.value_or(0) <= kAnyLength;
  };
  if (std::abs(std::int64_t{saved.cells_left}) > kMostCellsEachThink ||
      !std::ranges::all_of(saved.answers, is_sound))
    return false;
  cells_left_ = saved.cells_left;
  answers_ = saved.answers;
  if (!saved.start) return true;
  if (saved.start->way > Way::In || !now_.contains(saved.start->cell) || !now_.contains(saved.goal))
    return false;
  restart(*saved.start, {});
  head_for(saved.goal);
  for (const auto& [index, cost, is_settled] : saved.reached) {
    if (index >= settled_.size() || cost >= kNoWay) return false;
    touched_.push_back(index);
    cost_to_.write(index) = static_cast<std::int32_t>(cost);
    settled_[index] = is_settled != 0;
  }
  for (const auto& [total, index] : saved.open) {
    if (index >= settled_.size() || cost_to_[index] == kNoWay) return false;
    open_.emplace_back(total, index);
  }
  return true;
}

bool Walks::end_attempt() {
  if (!ran_out_) answers_.clear();
  asked_ = 0;
  return !std::exchange(ran_out_, false);
}

Key Walks::cost(Site start, Site goal, std::int64_t limit, Way way) {
  const Question question{start, goal, limit, way};
  if (asked_ < answers_.size() && answers_[asked_].question == question)
    return answers_[asked_++].cost;
  // Once the slice has run out any answer will do, and this one makes the caller ask least.
  if (ran_out_) return 0;
  const Key answer = measure(question);
  if (ran_out_) return 0;
  answers_.resize(asked_++);
  answers_.push_back({question, answer});
  return answer;
}

Key Walks::measure(const Question& question) {
  const Site start = question.start, goal = question.goal;
  const std::int64_t limit = question.limit;
  const Way way = question.way;
  const std::int64_t bound = at_least(start.at, goal.at, way);
  if (bound > limit) return std::nullopt;
  const std::vector<Cell> starts = doors_of(start);
  std::vector<Cell> ends = doors_of(goal);
  // No walk leads out of what can be reached from home, and only a link leads into it.
  std::erase_if(ends, [&](Cell end) {
    const bool by_link = !hops(way).empty() && is_homeland(end) == (way == Way::Out);
    return !by_link && std::ranges::none_of(starts, [&](Cell first) {
      return is_homeland(first) == is_homeland(end);
    });
  });
  if (starts.empty() || ends.empty()) return std::nullopt;

  const Cell from = cell_of(start.at), to = cell_of(goal.at);
  const auto facing = [](std::span<const Cell> doors, Vec2 other) {
    return *min_by(doors, [&](Cell door) { return length_squared(centre_of(door) - other); });
  };
  const Coord straight = distance(start.at, goal.at);
  if (bound == straight && is_plain_line(facing(starts, goal.at), facing(ends, start.at)))
    return straight;

  if (start_ != Start{from, start.size, way}) restart({from, start.size, way}, starts);
  if (goal_ != to && cells_left_ > reserve_) head_for(to);
  std::int64_t least = kNoWay;
  const auto end_at = [&](Cell end) {
    least = std::min(least, cost_to_[index_of(end)] + octile(end, to));
  };
  for (const Cell end : ends) end_at(end);
  while (!open_.empty() && (goal_ != to || open_.front().first < least)) {
    if (cells_left_ <= reserve_) {
      const std::int64_t guessed = guess(starts.front(), ends.front(), straight);
      return guessed > limit ? Key() : Key(guessed);
    }
    if (in_coords(open_.front().first) > limit) return std::nullopt;
    ran_out_ = slice_left_ <= 0;
    if (ran_out_) return std::nullopt;
    const std::optional<Cell> cell = settle_next();
    if (cell && std::ranges::find(ends, *cell) != ends.end()) end_at(*cell);
  }
  const std::int64_t walk = std::max(bound, in_coords(least));
  return least == kNoWay || walk > limit ? Key() : Key(walk);
}

// Of two places, one may be much further from home than the line between them is long.
std::int64_t Walks::guess(Cell from, Cell to, Coord straight) const {
  if (!hops(Way::Out).empty()) return straight;
  const std::int64_t steps = std::abs(from_home_.steps_to(from) - from_home_.steps_to(to));
  return std::max<std::int64_t>(straight, in_coords(steps * kDiagonalStep / 2));
}

std::int64_t Walks::at_least(Vec2 start, Vec2 goal, Way way) const {
  std::int64_t to_links = kNoWay;
  for (const Hop& hop : hops(way)) to_links = std::min(to_links, octile(cell_of(start), hop.from));
  return std::min<std::int64_t>(distance(start, goal),
                                in_coords(to_links + least_from_links(cell_of(goal), way)));
}

// From the entrance of the last link that a walk takes.
std::int64_t Walks::least_from_links(Cell goal, Way way) const {
  std::int64_t least = kNoWay;
  for (const Hop& hop : hops(way)) least = std::min(least, hop.cost + octile(hop.to, goal));
  return least;
}

std::vector<Cell> Walks::doors_of(Site site) const {
  std::vector<Cell> doors;
  if (site.size == 0) {
    if (const std::optional<Cell> ground = ground_near(site.at)) doors.push_back(*ground);
    return doors;
  }
  const Coord to_corner_cell = (site.size - 1) * kCell / 2;
  const auto [x, y] = cell_of(site.at - Vec2{to_corner_cell, to_corner_cell});
  for (int along = 0; along < site.size; ++along) {
    for (const Cell door : {Cell{x + along, y - 1}, Cell{x + along, y + site.size},
                            Cell{x - 1, y + along}, Cell{x + site.size, y + along}}) {
      if (factor(door) != 0) doors.push_back(door);
    }
  }
  return doors;
}

std::optional<Cell> Walks::ground_near(Vec2 at, bool from_home_only) const {
  const Cell middle = cell_of(at);
  for (int ring = 0; ring <= kGroundWithinCells; ++ring) {
    std::optional<Cell> found;
    for (int y = -ring; y <= ring; ++y) {
      for (int x = -ring; x <= ring; x += std::abs(y) == ring ? 1 : 2 * ring) {
        const Cell cell{middle.x + x, middle.y + y};
        if (factor(cell) == 0) continue;
        if (is_homeland(cell)) return cell;
        if (!from_home_only) found = cell;
      }
    }
    if (found) return found;
  }
  return std::nullopt;
}

// It steps along the axes only, so that it cannot slip between two corners.
bool Walks::is_plain_line(Cell from, Cell to) const {
  const int across = std::abs(to.x - from.x), down = std::abs(to.y - from.y);
  for (int error = across - down; factor(from) == 1;) {
    if (from == to) return true;
    if (error > 0) {
      from.x += to.x > from.x ? 1 : -1;
      error -= 2 * down;
    } else {
      from.y += to.y > from.y ? 1 : -1;
      error += 2 * across;
    }
  }
  return false;
}

void Walks::restart(Start start, std::span<const Cell> doors) {
  for (const std::uint32_t index : touched_) {
    cost_to_.write(index) = kNoWay;
    settled_[index] = false;
  }
  touched_.clear();
  open_.clear();
  start_ = start;
  way_ = start.way;
  goal_ = start.cell;
  by_link_ = least_from_links(goal_, way_);
  for (const Cell door : doors) reach(door, octile(start.cell, door));
}

// It never falls by more than a step or a link costs. So a settled cell has its least cost,
// whichever goals the search has headed for.
std::int64_t Walks::estimate(Cell from) const { return std::min(octile(from, goal_), by_link_); }

void Walks::head_for(Cell goal) {
  goal_ = goal;
  by_link_ = least_from_links(goal, way_);
  std::erase_if(open_, [&](const auto& entry) { return settled_[entry.second]; });
  for (auto& [total, index] : open_) total = cost_to_[index] + estimate(cell_at(index));
  std::ranges::make_heap(open_, std::greater<>());
  spend(static_cast<int>(open_.size() / 8));
}

void Walks::reach(Cell cell, std::int64_t cost) {
  const std::uint32_t index = index_of(cell);
  if (cost >= cost_to_[index]) return;
  if (cost_to_[index] == kNoWay) touched_.push_back(index);
  cost_to_.write(index) = static_cast<std::int32_t>(cost);
  open_.emplace_back(cost + estimate(cell), index);
  std::ranges::push_heap(open_, std::greater<>());
}

std::optional<Cell> Walks::settle_next() {
  std::ranges::pop_heap(open_, std::greater<>());
  const std::uint32_t index = open_.back().second;
  open_.pop_back();
  if (settled_[index]) return std::nullopt;
  settled_[index] = true;
  spend(1);
  const std::int64_t so_far = cost_to_[index];
  const Cell here = cell_at(index);
  const auto step = [&](Cell to, std::int64_t length) {
    const int ground = factor(to);
    if (ground != 0) reach(to, so_far + length * ground);
    return ground != 0;
  };
  const bool left = step({here.x - 1, here.y}, kStraightStep),
             right = step({here.x + 1, here.y}, kStraightStep);
  for (const int y : {here.y - 1, here.y + 1}) {
    if (!step({here.x, y}, kStraightStep)) continue;
    if (left) step({here.x - 1, y}, kDiagonalStep);
    if (right) step({here.x + 1, y}, kDiagonalStep);
  }
  const auto entrance = [&](const Hop& hop) { return index_of(hop.from); };
  for (const Hop& hop : std::ranges::equal_range(hops(way_), index, {}, entrance)) {
    if (factor(hop.to) != 0) reach(hop.to, so_far + hop.cost);
  }
  return here;
}

}  // namespace tickmarch::server::bots
