#include "tickmarch/tests/server/modes/script/proving_ground.h"

namespace tickmarch::script {
namespace {

constexpr std::string_view kProvingRules = R"(
resources = ["wood"]
custom = { title = "Proof", waves = [3, 5] }
start = { gold = 100, units = { hall = 1 } }
weapons.sword = { damage = 10, range = 0.5, cooldown = 0.5 }
abilities.slow = { aim = "enemy", range = 6, cooldown = 2 }
upgrades.boots = { cost = 10, time = 0.5, improves = ["soldier"], speed = 1 }
mines.mine = { size = 2, gold = 500, diggers = 2 }

[units]
soldier = { cost = 10, time = 0.5, health = 50, speed = 4, weapon = "sword", custom = { rank = 2 } }
mage = { health = 30, speed = 3, abilities = ["slow"] }
bird = { health = 20, speed = 6, class = "air", holds = 4 }

[buildings]
hall = { size = 2, health = 500, houses = 20, trains = ["soldier"], researches = ["boots"] }
door = { size = [2, 1], health = 100, gate = true }
)";

maps::Map proving_map() {
  maps::Map map{maps::Terrain(32, 24), {{6, 12}, {25, 12}}, {{2, 2}, {28, 2}}};
  map.terrain.fill({{15, 0}, {16, 9}}, maps::kWater);
  maps::MapObject& camp = map.objects.emplace_back();
  camp.id = 7;
  camp.name = "camp";
  camp.class_name = "Camp";
  camp.shape = maps::Shape::Rectangle;
  camp.points = {{10 * kCell, 18 * kCell},
                 {14 * kCell, 18 * kCell},
                 {14 * kCell, 22 * kCell},
                 {10 * kCell, 22 * kCell}};
  camp.properties = {{.name = "delay", .kind = maps::PropertyKind::Number, .text = "2.5"}};
  return map;
}

}  // namespace

Result<server::Scenario> plan_on_proving_ground(const game::ModeInfo& mode) {
  static const server::SharedRules rules = server::rules_from_toml(kProvingRules, "").value();
  return server::plan_match(proving_map(), "proving ground", mode, rules, {1, 2}, 1);
}

}  // namespace tickmarch::script
