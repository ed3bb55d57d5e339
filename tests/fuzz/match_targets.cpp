// The files that plan a match. What they allow must be playable.
#include <numeric>

#include "tickmarch/maps/formats/moving_ai.h"
#include "tickmarch/server/game/rules/rules_file.h"
#include "tickmarch/server/game/simulation.h"
#include "tickmarch/server/modes/modes.h"
#include "tickmarch/server/modes/rules/default_rules.h"
#include "tickmarch/server/skirmish.h"
#include "tickmarch/tests/fuzz/targets.h"

namespace tickmarch::fuzz {
namespace {

maps::Terrain meadow() {
  maps::Terrain terrain(32, 24);
  terrain.fill({{15, 0}, {16, 9}}, maps::kWater);
  terrain.fill({{15, 18}, {20, 23}}, maps::kHill);
  return terrain;
}

void play_briefly(server::Scenario plan) {
  if (plan.setup.map.terrain.cells().size() > 64 * 64) return;
  if (!plan.mode.movement_only &&
      std::reduce(plan.rules->start_units.begin(), plan.rules->start_units.end()) > 99)
    return;
  const auto shared = std::make_shared<const server::Scenario>(std::move(plan));
  Result<server::Simulation> match = server::Simulation::create(shared);
  while (match && match->tick() < 8) match->step(server::input_at(shared->script, match->tick()));
}

}  // namespace

// It can name the map "m" and the rules "r".
void scenario(Input input) {
  [[maybe_unused]] static const std::array files = {
      scratch_file("m", maps::to_moving_ai_map(meadow())),
      scratch_file("r", server::default_rules_text())};
  auto plan =
      server::load_scenario(scratch_file("scenario", as_text(input)), server::program_modes());
  if (plan) play_briefly(std::move(*plan));
}

// As TOML, and as the JSON that replays hold.
void rules(Input input) {
  const std::string_view text = as_text(input);
  const Result<server::SharedRules> read =
      text.starts_with('{') ? server::rules_from_json(text) : server::rules_from_toml(text, "");
  if (!read) return;
  const Result<server::SharedRules> again = server::rules_from_json((*read)->json);
  require(again && (*again)->json == (*read)->json && (*again)->types == (*read)->types);
  const maps::Map map{meadow(), {{6, 12}, {25, 12}}, {{2, 2}, {28, 2}}};
  auto plan = server::plan_match(map, "", skirmish::skirmish_mode(), *read, {1, 2}, 1);
  if (plan) play_briefly(std::move(*plan));
}

}  // namespace tickmarch::fuzz
