// What a mode can ask about paths.
#include <algorithm>

#include "tickmarch/server/game/game_state.h"

namespace tickmarch::game {
namespace {

sim::ProfileId profile_id(const sim::Setup& setup, const sim::UnitType& type) {
  const std::vector<sim::Profile> profiles = sim::profiles_of(setup);
  return static_cast<sim::ProfileId>(std::ranges::find(profiles, sim::profile_of(setup, type)) -
                                     profiles.begin());
}

sim::PathQueries& path_queries(Game::State& state, PlayerId player, std::uint8_t type) {
  const std::pair key(state.setup.team_of(player), type);
  auto found = state.path_queries.find(key);
  if (found == state.path_queries.end()) {
    const sim::UnitType& kind = state.setup.unit_types[type];
    found = state.path_queries
                .try_emplace(key, state.world.navigator(player), profile_id(state.setup, kind),
                             kind.radius, state.setup.map.links)
                .first;
  }
  return found->second;
}

bool is_structure(const Game::State& state, std::uint8_t type) {
  return state.setup.unit_types.at(type).size != 0;
}

tl::unexpected<std::string> immobile() { return fail("a structure cannot move"); }

}  // namespace

Place Game::nearest_reachable(PlayerId player, std::uint8_t type, Place from, Place goal) const {
  if (is_structure(state_, type)) return from;
  return path_queries(state_, player, type)
      .nearest_reachable(state_.onto_map(from), state_.onto_map(goal));
}

Result<std::vector<Place>> Game::path(PlayerId player, std::uint8_t type, Place from,
                                      Place goal) const {
  if (is_structure(state_, type)) return immobile();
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
  if (is_structure(state_, type)) return immobile();
  std::vector<Place> places(targets.size());
  std::ranges::transform(targets, places.begin(), [&](Place at) { return state_.onto_map(at); });
  const auto target =
      path_queries(state_, player, type).nearest_target(state_.onto_map(from), places);
  if (!target) return fail(target.error());
  return *target ? std::optional((*target)->index) : std::nullopt;
}

Place Game::line_of_walk(PlayerId player, std::uint8_t type, Place from, Place to) const {
  if (is_structure(state_, type)) return from;
  return path_queries(state_, player, type)
      .line_of_walk(state_.onto_map(from), state_.onto_map(to));
}

Result<std::vector<Place>> Game::within_cost(PlayerId player, std::uint8_t type, Place from,
                                             std::int64_t cost) const {
  if (is_structure(state_, type)) return immobile();
  const auto reached = path_queries(state_, player, type).within_cost(state_.onto_map(from), cost);
  if (!reached) return fail(reached.error());
  std::vector<Place> places(reached->size());
  std::ranges::transform(*reached, places.begin(), &sim::PathQueries::Reached::place);
  return places;
}

Result<Place> Game::flee(PlayerId player, std::uint8_t type, Place from, Vec2 threat,
                         std::int64_t cost) const {
  if (is_structure(state_, type)) return immobile();
  return path_queries(state_, player, type)
      .flee(state_.onto_map(from), state_.onto_map({threat}).at, cost);
}

}  // namespace tickmarch::game
