// What is nearest on foot. Every such choice that a unit makes goes through find_way().
//
// In the open the answer is a straight line, and costs next to nothing. Otherwise it takes a
// search. Each team has an allowance of work for those, and remembers the answers of the long ones.
// Two teams at a time have their turn, in which they may make long searches; so a tick's work is
// bounded however many teams there are, and no team's searches depend on another's.
#include <algorithm>

#include "tickmarch/server/modes/skirmish/internal.h"

namespace tickmarch::skirmish {
namespace {

constexpr std::uint32_t kTeamsInATurn = 2;
constexpr std::int64_t kWorkEachSecond = 2'000'000;  // for all teams
constexpr std::int64_t kMostWorkOutOfTurn = 20'000;  // for one search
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

Tick turn_period(const State& state) {
  return (state.team_count + kTeamsInATurn - 1) / kTeamsInATurn;
}

Tick ticks_to_turn(const Context& ctx, TeamId team) {
  const Tick period = turn_period(ctx.state);
  return (ctx.state.searches[team].rank + period - ctx.now % period) % period;
}

std::int64_t earned_work(const Context& ctx) {
  return kWorkEachSecond * ctx.now / ctx.ticks_per_second /
         std::max(ctx.state.team_count, kTeamsInATurn);
}

// The most that the team's next search may take; 0 if it may make none.
std::int64_t allowed_work(const Context& ctx, TeamId team, bool is_long) {
  const SearchAccount& account = ctx.state.searches[team];
  // Short searches stop first, so that a battle cannot keep the workers from theirs.
  if (account.spent - earned_work(ctx) >= (is_long ? kMostSearchWork : kMostSearchWork / 2))
    return 0;
  if (ticks_to_turn(ctx, team) == 0) return kMostSearchWork;
  const std::int64_t in_tick = account.tick == ctx.now ? account.spent_in_tick : 0;
  return in_tick < kMostSearchWork / ctx.state.team_count ? kMostWorkOutOfTurn : 0;
}

void charge(Context& ctx, TeamId team, std::int64_t work) {
  SearchAccount& account = ctx.state.searches[team];
  account.spent = std::max(account.spent, earned_work(ctx)) + work;
  if (std::exchange(account.tick, ctx.now) != ctx.now) account.spent_in_tick = 0;
  account.spent_in_tick += work;
}

// As Game::nearest_goal(), for a unit that may be planning.
NearestGoal search_way(Context& ctx, const UnitAi& ai, Place from, std::span<const Goal> goals,
                       std::int64_t max_cost, std::int64_t max_work) {
  if (ctx.plan != nullptr && !ctx.plan->may_search) {
    const auto [way, is_settled] =
        nearest_goal_in_line(ctx.game, ai.player, ai.type, from, goals, max_cost);
    if (!is_settled && max_work > 0) ctx.plan->needs_search = true;
    return way;
  }
  const NearestGoal way =
      ctx.game.nearest_goal(ai.player, ai.type, from, goals, max_cost, max_work);
  charge(ctx, ai.team, way.work);
  return way;
}

}  // namespace

void open_search_accounts(Context& ctx) {
  State& state = ctx.state;
  const auto last = ctx.game.player_count() + std::ssize(ctx.game.info().sides);
  for (int player = 1; player <= last; ++player) {
    const TeamId team = ctx.game.team_of(static_cast<PlayerId>(player));
    if (!state.known_ways[team].empty()) continue;
    state.known_ways[team].resize(kWaysRemembered);
    state.searches[team].rank = state.team_count++;
  }
}

bool is_straight(const Context& ctx, const UnitAi& ai, Place from, Place to) {
  const Goal goal{to.at, to.at, to.height};
  return nearest_goal_in_line(ctx.game, ai.player, ai.type, from, {&goal, 1}, kAnyWalk)
             .way.status == GoalStatus::Found;
}

NearestGoal find_way(Context& ctx, UnitAi& ai, Place from, std::span<const Goal> goals,
                     std::int64_t max_cost) {
  const bool is_long = max_cost == kAnyWalk;
  const std::uint64_t key = is_long ? key_of(ai.type, from, goals) : 0;
  KnownWay& known = ctx.state.known_ways[ai.team][key % kWaysRemembered];
  if (is_long && known.key == key && ctx.now < known.until && known.index < goals.size() &&
      is_straight(ctx, ai, from, known.from)) {
    return {static_cast<GoalStatus>(known.status), known.index, known.to, known.cost};
  }

  const std::int64_t max_work = allowed_work(ctx, ai.team, is_long);
  const NearestGoal way = search_way(ctx, ai, from, goals, max_cost, max_work);
  if (!is_long) return way;

  // That there is no way is not remembered, since a unit may give up on it. Nor is what a
  // longer search could better.
  const bool is_best = way.status == GoalStatus::Found && way.work < max_work;
  if (way.work >= kMostSearchWork || (way.work > 0 && is_best)) {
    known = {.key = key,
             .cost = way.cost,
             .from = from,
             .to = way.place,
             .index = static_cast<std::uint32_t>(way.index),
             .status = static_cast<std::uint32_t>(way.status),
             .until = ctx.now + ctx.ticks(kRememberMs)};
  } else if (way.status == GoalStatus::Unknown) {
    // Units that were refused together do not all ask again together, but each in its team's turn.
    const Tick period = turn_period(ctx.state);
    const Tick wait = ctx.ticks(kRethinkMs + ai.phase % 10 * kRethinkMs / 10);
    ai.rethink_at = ctx.now + ticks_to_turn(ctx, ai.team) + (wait + period - 1) / period * period;
  }
  return way;
}

}  // namespace tickmarch::skirmish
