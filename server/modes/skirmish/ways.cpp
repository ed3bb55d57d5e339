// What is nearest on foot. Every such choice that a unit makes goes through find_way().
//
// In the open the answer is a straight line, and costs next to nothing. Otherwise it takes a
// search. Each team has an allowance of work for those, and remembers the answers of the long ones.
#include <algorithm>

#include "tickmarch/server/modes/skirmish/internal.h"

namespace tickmarch::skirmish {
namespace {

constexpr std::int64_t kWorkEachSecond = 1'000'000;  // for a team
constexpr int kRememberMs = 10'000;
constexpr int kRethinkMs = 500;
constexpr std::size_t kWaysRemembered = 64;  // for a team

std::uint64_t key_of(std::uint8_t type, Place from, std::span<const Goal> goals) {
  std::uint64_t key = type;
  const auto mix = [&](std::initializer_list<Coord> values) {
    for (const Coord value : values) {
      key = (key ^ static_cast<std::uint32_t>(value)) * 0x9E37'79B9'7F4A'7C15;
      key ^= key >> 29;
    }
  };
  mix({from.at.x / (2 * kCell), from.at.y / (2 * kCell), from.height / (2 * kCell)});
  for (const Goal& goal : goals) {
    mix({goal.low.x, goal.low.y, goal.high.x, goal.high.y, goal.height, goal.min_distance,
         goal.max_distance});
  }
  return key;
}

KnownWay& known_way(Context& ctx, TeamId team, std::uint64_t key) {
  std::vector<KnownWay>& ways = ctx.state.known_ways[team];
  ways.resize(kWaysRemembered);
  return ways[key % kWaysRemembered];
}

}  // namespace

bool is_straight(const Context& ctx, const UnitAi& ai, Place from, Place to) {
  const Goal goal{to.at, to.at, to.height};
  return ctx.game.nearest_goal(ai.player, ai.type, from, {&goal, 1}, kAnyWalk, 0).status ==
         GoalStatus::Found;
}

NearestGoal find_way(Context& ctx, UnitAi& ai, Place from, std::span<const Goal> goals,
                     std::int64_t max_cost) {
  const bool is_long = max_cost == kAnyWalk;
  const std::uint64_t key = is_long ? key_of(ai.type, from, goals) : 0;
  KnownWay& known = known_way(ctx, ai.team, key);
  if (is_long && known.key == key && ctx.now < known.until && known.index < goals.size() &&
      is_straight(ctx, ai, from, known.from)) {
    return {static_cast<GoalStatus>(known.status), known.index, known.to, known.cost};
  }

  const std::int64_t earned = kWorkEachSecond * ctx.now / ctx.ticks_per_second;
  std::int64_t& spent = ctx.state.search_work[ai.team];
  spent = std::max(spent, earned);
  // Short searches stop first, so that a battle cannot keep the workers from theirs.
  const bool may_search = spent - earned < (is_long ? kMostSearchWork : kMostSearchWork / 2);
  const NearestGoal way = ctx.game.nearest_goal(ai.player, ai.type, from, goals, max_cost,
                                                may_search ? kMostSearchWork : 0);
  spent += way.work;
  if (!is_long) return way;

  // That there is no way is not remembered, since a unit may give up on it.
  if (way.work >= kMostSearchWork || (way.work > 0 && way.status == GoalStatus::Found)) {
    known = {.key = key,
             .cost = way.cost,
             .from = from,
             .to = way.place,
             .index = static_cast<std::uint32_t>(way.index),
             .status = static_cast<std::uint32_t>(way.status),
             .until = ctx.now + ctx.ticks(kRememberMs)};
  } else if (way.status == GoalStatus::Unknown) {
    // Units that were refused together do not all ask again together.
    ai.rethink_at = ctx.now + ctx.ticks(kRethinkMs + ai.phase % 10 * kRethinkMs / 10);
  }
  return way;
}

}  // namespace tickmarch::skirmish
