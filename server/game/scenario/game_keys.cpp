#include "tickmarch/server/game/scenario/game_keys.h"

#include <algorithm>

#include "tickmarch/server/game/rules/rules_file.h"
#include "tickmarch/server/game/rules/unit_types.h"
#include "tickmarch/server/game/scenario/mode_registry.h"

namespace tickmarch::server {
namespace {

void take_types_from_rules(const Json& root, const std::filesystem::path& folder,
                           Scenario& scenario) {
  for (const std::string_view key : {"unit_types", "movement_classes", "costs"}) {
    if (const auto given = root.find(key))
      given->refuse(" cannot be given, since the rules define the types");
  }
  scenario.rules = default_rules();
  if (const auto name = root.find("rules")) {
    const Result<SharedRules> rules = load_rules(file_named(*name, folder));
    if (!rules) name->refuse(": " + rules.error());
    scenario.rules = *rules;
  }
  scenario.setup.movement_classes = scenario.rules->movement_classes;
  scenario.setup.unit_types = scenario.rules->types;
}

}  // namespace

const game::ModeInfo& read_game(const Json& root, const std::filesystem::path& folder,
                                Scenario& scenario) {
  if (const auto mode = root.find("mode")) {
    const std::vector<std::string> known = mode_names();
    scenario.mode = known[mode->one_of(std::vector<std::string_view>(known.begin(), known.end()))];
  }
  if (const auto fog = root.find("fog")) scenario.fog = fog->boolean();
  if (const auto seed = root.find("seed")) scenario.seed = seed->integer(0, INT32_MAX);
  if (const auto teams = root.find("teams")) {
    for (const Json& team : teams->items(sim::kMaxPlayers)) {
      scenario.setup.teams.push_back(static_cast<sim::TeamId>(team.integer(1, sim::kMaxPlayers)));
    }
  }
  if (scenario.mode == "sandbox" && !root.find("rules")) {
    read_unit_types(root, scenario.setup);
  } else {
    take_types_from_rules(root, folder, scenario);
  }
  return *find_mode(scenario.mode).value();
}

std::filesystem::path file_named(const Json& name, const std::filesystem::path& folder) {
  std::string text(name.text());
  // As written on Windows.
  if (std::error_code error; !std::filesystem::exists(folder / text, error))
    std::ranges::replace(text, '\\', '/');
  return folder / text;
}

}  // namespace tickmarch::server
