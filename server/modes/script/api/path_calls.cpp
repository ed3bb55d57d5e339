// The path queries. They work outside the path budget, so each is charged for what it may take.
#include "tickmarch/server/modes/script/api/binder.h"

namespace tickmarch::script {
namespace {

using game::Game;
using std::optional;

constexpr std::int64_t kStepsForASearch = 50'000;
constexpr std::int64_t kStepsForACell = 40;  // of those that a flood may reach
constexpr int kUsualWork = 20'000, kMostWork = 1'000'000;

void charge_for_flood(const Context& context, Coord cost) {
  const std::int64_t cells = squared(2 * (cost / kCell) + 1);
  context.charge(kStepsForACell * std::min(cells, std::ssize(context.game().terrain().cells())));
}

Result<int> nearest_of(const Game& game, Player player, Type type, Where from,
                       const std::vector<Where>& targets) {
  const std::vector<Place> places(targets.begin(), targets.end());
  const Result<optional<std::size_t>> index = game.nearest_target(player, type, from, places);
  if (!index) return fail(index.error());
  if (!*index) return fail("it can stand on none of them");
  return static_cast<int>(**index + 1);
}

game::NearestGoal find_goal(const Context& context, Player player, Type type, Where from,
                            const std::vector<game::Goal>& goals, optional<Distance> max_cost,
                            optional<int> max_work) {
  if (goals.empty()) throw BadValue("goals is empty");
  context.charge(100 * std::ssize(goals));
  const game::NearestGoal way =
      context.game().nearest_goal(player, type, from, goals, max_cost ? max_cost->value : INT32_MAX,
                                  std::clamp(max_work.value_or(kUsualWork), 0, kMostWork));
  context.charge(2 * way.work);
  return way;
}

}  // namespace

void bind_path_calls(Binder& bind) {
  bind(
      "path(player, type, from, to)",
      "The corners of the route of such a unit, on the map as the player's team knows it.",
      [](const Game& game, Player player, Type type, Where from, Where to) {
        return game.path(player, type, from, to);
      },
      kStepsForASearch);
  bind(
      "nearest_reachable(player, type, from, to)", "Where that route would end.",
      [](const Game& game, Player player, Type type, Where from, Where to) {
        return game.nearest_reachable(player, type, from, to);
      },
      kStepsForASearch / 10);
  bind("nearest_target(player, type, from, targets)",
       "The index of the target that is cheapest to walk to.", nearest_of, kStepsForASearch);
  bind("nearest_goal(player, type, from, goals, max_cost, max_work)",
       "The goal that is nearest on foot. It is cheap in the open. Otherwise it searches for up to "
       "`max_work`, by default 20,000.",
       find_goal, 200);
  bind(
      "line_of_walk(player, type, from, to)",
      "How far it gets in a straight line: `to`, or just short of the first wall.",
      [](const Context& context, Player player, Type type, Where from, Where to) {
        context.charge(4 * (distance(from.value.at, to.value.at) / kCell));
        return context.game().line_of_walk(player, type, from, to);
      },
      50);
  bind(
      "within_cost(player, type, from, cost)",
      "A place in each cell that it can reach, the cheapest first. A plain cell costs 1.",
      [](const Context& context, Player player, Type type, Where from, Distance cost) {
        charge_for_flood(context, cost);
        return context.game().within_cost(player, type, from, cost.value);
      },
      500);
  bind(
      "flee(player, type, from, threat, cost)",
      "Of those places, the furthest from the threat, by a way that does not pass it.",
      [](const Context& context, Player player, Type type, Where from, Where threat,
         Distance cost) {
        charge_for_flood(context, cost);
        return context.game().flee(player, type, from, threat.value.at, cost.value);
      },
      500);
}

}  // namespace tickmarch::script
