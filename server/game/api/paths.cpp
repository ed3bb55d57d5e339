// Game's path queries. See server/mode.h.
#include <algorithm>
#include <array>
#include <vector>

#include "tickmarch/maps/bounds.h"
#include "tickmarch/server/game/api/arguments.h"
#include "tickmarch/server/game/parallel_mode.h"

namespace tickmarch::game {
namespace {

sim::PathQueries& path_queries(Game::State& state, PlayerId player, std::uint8_t type) {
  const auto made = state.path_queries[state.setup.team_of(player)].try_emplace(
      type, state.world.navigator(player), state.profiles[type],
      state.setup.unit_types[type].radius, state.setup.map.links);
  return made.first->second;
}

// A mode's goals, moved onto the map and with distances in range. A few need no allocation.
class ValidGoals {
 public:
  ValidGoals(const Game::State& state, std::span<const Goal> goals) : size_(goals.size()) {
    constexpr Coord kFurthest = 2 * maps::kMaxMapSide * kCell;
    if (size_ > few_.size()) many_.resize(size_);
    std::ranges::transform(
        goals, many_.empty() ? few_.data() : many_.data(), [&](const Goal& goal) {
          const Place low = state.onto_map({goal.low, goal.height});
          maps::Box box{low.at, low.at};
          box.include(state.onto_map({goal.high}).at);
          const Coord most = std::clamp(goal.max_distance, 0, kFurthest);
          return Goal{box.low, box.high, low.height, std::clamp(goal.min_distance, 0, most), most};
        });
  }

  std::span<const Goal> list() const { return {many_.empty() ? few_.data() : many_.data(), size_}; }

 private:
  std::size_t size_;
  std::array<Goal, 32> few_;
  std::vector<Goal> many_;
};

// It also checks the two arguments that every query has.
bool is_structure(const Game::State& state, const char* call, PlayerId player, std::uint8_t type) {
  team_for(state, call, player);
  return known_type(state, call, type).size != 0;
}

tl::unexpected<std::string> immobile() { return fail("a structure cannot move"); }

}  // namespace

Place Game::nearest_reachable(PlayerId player, std::uint8_t type, Place from, Place goal) const {
  if (is_structure(state_, __func__, player, type)) return from;
  return path_queries(state_, player, type)
      .nearest_reachable(state_.onto_map(from), state_.onto_map(goal));
}

Result<std::vector<Place>> Game::path(PlayerId player, std::uint8_t type, Place from,
                                      Place goal) const {
  if (is_structure(state_, __func__, player, type)) return immobile();
  const Result<sim::PathResult> plan =
      path_queries(state_, player, type).preview(state_.onto_map(from), state_.onto_map(goal));
  if (!plan) return fail(plan.error());
  std::vector<Place> corners;
  corners.reserve(plan->route.points.size());
  for (const sim::Waypoint& point : plan->route.points) corners.push_back(point.place);
  return corners;
}

Result<std::optional<std::size_t>> Game::nearest_target(PlayerId player, std::uint8_t type,
                                                        Place from,
                                                        std::span<const Place> targets) const {
  if (is_structure(state_, __func__, player, type)) return immobile();
  std::vector<Place> places(targets.size());
  std::ranges::transform(targets, places.begin(), [&](Place at) { return state_.onto_map(at); });
  const auto target =
      path_queries(state_, player, type).nearest_target(state_.onto_map(from), places);
  if (!target) return fail(target.error());
  return *target ? std::optional((*target)->index) : std::nullopt;
}

NearestGoal Game::nearest_goal(PlayerId player, std::uint8_t type, Place from,
                               std::span<const Goal> goals, std::int64_t max_cost,
                               std::int64_t max_work) const {
  if (is_structure(state_, __func__, player, type)) return {.place = from};
  const ValidGoals valid(state_, goals);
  return path_queries(state_, player, type)
      .nearest_goal(state_.onto_map(from), valid.list(), max_cost, max_work);
}

GoalInLine nearest_goal_in_line(const Game& game, PlayerId player, std::uint8_t type, Place from,
                                std::span<const Goal> goals, std::int64_t max_cost) {
  const Game::State& state = Game::State::of(game);
  if (is_structure(state, __func__, player, type)) return {{.place = from}, true};
  const ValidGoals valid(state, goals);
  sim::GoalFinder finder(state.world.navigator(player), state.profiles[type],
                         state.setup.map.links);
  const auto [way, is_settled] = finder.find_in_line(state.onto_map(from), valid.list(), max_cost);
  return {way, is_settled};
}

sim::ThreadPool& threads_of(const Game& game) { return Game::State::of(game).world.threads(); }

Place Game::line_of_walk(PlayerId player, std::uint8_t type, Place from, Place to) const {
  if (is_structure(state_, __func__, player, type)) return from;
  return sim::PathQueries::line_of_walk(state_.world.navigator(player), state_.profiles[type],
                                        state_.onto_map(from), state_.onto_map(to));
}

Result<std::vector<Place>> Game::within_cost(PlayerId player, std::uint8_t type, Place from,
                                             std::int64_t cost) const {
  if (is_structure(state_, __func__, player, type)) return immobile();
  const auto reached = path_queries(state_, player, type).within_cost(state_.onto_map(from), cost);
  if (!reached) return fail(reached.error());
  std::vector<Place> places(reached->size());
  std::ranges::transform(*reached, places.begin(), &sim::PathQueries::Reached::place);
  return places;
}

Result<Place> Game::flee(PlayerId player, std::uint8_t type, Place from, Vec2 threat,
                         std::int64_t cost) const {
  if (is_structure(state_, __func__, player, type)) return immobile();
  return path_queries(state_, player, type)
      .flee(state_.onto_map(from), state_.onto_map({threat}).at, cost);
}

}  // namespace tickmarch::game
