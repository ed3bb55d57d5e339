#include "tickmarch/maps/generate/placement.h"
#include "tickmarch/server/game/rules/rules_file.h"
#include "tickmarch/server/game/scenario/mode_registry.h"
#include "tickmarch/server/game/scenario/scenario.h"

namespace tickmarch::server {

Result<Scenario> plan_match(maps::Map map, std::string map_name, const std::string& mode,
                            std::shared_ptr<const game::Rules> rules,
                            std::vector<sim::TeamId> teams, std::uint64_t seed,
                            const LoadOptions& loading) {
  const Result<const game::ModeInfo*> info = find_mode(mode);
  if (!info) return fail(info.error());
  if (!rules) rules = default_rules();
  const maps::Costs& land = rules->movement_classes.front().costs;
  if (auto settled = maps::place_starts_and_resources(map, static_cast<int>(teams.size()), land);
      !settled) {
    return fail(map_name + ": " + settled.error());
  }

  Scenario scenario{.map_name = std::move(map_name),
                    .mode = mode,
                    .rules = std::move(rules),
                    .fog = (*info)->fog,
                    .seed = seed};
  sim::Setup& setup = scenario.setup;
  setup.map = std::move(map);
  setup.movement_classes = scenario.rules->movement_classes;
  setup.unit_types = scenario.rules->types;
  setup.teams = std::move(teams);
  if (const Result<void> ready = prepare(setup, loading); !ready)
    return fail(scenario.map_name + ": " + ready.error());
  return scenario;
}

}  // namespace tickmarch::server
