// Rules that use every key that the built-in ones do not.
#pragma once

#include <string_view>

namespace tickmarch::testing {

inline constexpr std::string_view kFullRules = R"(
resources = ["wood", "crystal"]
start = { gold = 500, resources = { wood = 100 }, units = { worker = 1 } }
factions.north.units = { base = 1, guard = 2 }
factions.south.units = { base = 1, spy = 1 }
victory.destroy = ["building"]
terrain.water.symbols = "W"
terrain.swamp.symbols = "S"
terrain.trees = { symbols = "T", elevation = 1, harvest = { resource = "wood", amount = 25 } }
mines.mine = { size = 2, gold = 500, diggers = 2 }
mines.geode = { size = 2, resource = "crystal", amount = 15, diggers = 1 }
weapons.sword = { damage = 10, range = 0.5, cooldown = 1 }
weapons.bow = { damage = 10, range = 6, cooldown = 1, projectile_speed = 10, hits_air = true }
weapons.mortar = { damage = 10, range = 8, cooldown = 2, projectile_speed = 8, splash = 1 }
abilities.hex = { aim = "enemy", range = 4, cooldown = 5, cost = { wood = 30 } }
abilities.mend = { aim = "friend" }
abilities.flare = { aim = "place", range = 10 }
abilities.roar = {}
custom = { level = 3, share = 0.25, motto = "onward", waves = [1, 2.5], boss = { fast = true } }

[units]
worker = { health = 30, carries = 10, gather_time = 1, builds = ["base", "mill", "gate"] }
miner = { health = 30, carries = 10, gather_time = 1, gathers = ["gold", "crystal"] }
guard = { health = 100, weapon = "sword", tags = ["soldier"], cost = 50, time = 1, supply = 1 }
knight = { health = 200, weapon = "sword", speed = 6, bulk = 2, needs = ["steel"], supply = 2 }
archer = { health = 50, weapon = "bow", tags = ["soldier"], cost = { gold = 10, wood = 200 } }
gunner = { health = 50, weapon = "mortar" }
spy = { health = 40, weapon = "sword", cloaked = true }
mage = { health = 40, detects = 5, abilities = ["hex", "mend", "flare", "roar"] }
ferry = { health = 30, class = "water", radius = 0.8, holds = 3 }

[buildings]
house = { size = 2, health = 200, holds = 2 }
mill = { size = [3, 2], health = 200, depot = ["wood"], cost = { wood = 40 }, time = 2 }
gate = { size = [1, 4], health = 200, gate = true, time = 2 }

[buildings.base]
size = 3
health = 500
houses = 20
depot = true
trains = ["guard", "knight", "archer"]
researches = ["steel", "chivalry"]

[upgrades]
steel = { cost = 100, time = 2, improves = ["soldier"], damage = 5, armour = 2, speed = 1, sight = 3 }
chivalry = { cost = { wood = 10 }, time = 1, needs = ["steel", "house"], becomes = { guard = "knight" } }
)";

}  // namespace tickmarch::testing
