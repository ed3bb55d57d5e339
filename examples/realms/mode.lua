-- Realms: the Crown and the Wild gather gold, wood and crystal, and destroy each other's halls.
-- rules.toml has the factions, the upgrade, the transports, the gate and who is cloaked. This file
-- adds the two spells, and what vale.tmx places: creep camps, geodes, gates and a shrine.

---@type Mode
local mode = {
  name = "realms",
  base = "skirmish",
  rules = "rules.toml",
  map = "vale.tmx",
  sides = { "creeps" },
  effects = { "slow", "gust" },
  notices = { "treasure" },
}

state.slowed = {} -- by unit: the time at which the spell wears off

local function pay(player, amounts)
  for resource, amount in pairs(amounts) do skirmish.give(player, resource, amount) end
end

function mode.start()
  for _, camp in ipairs(game.map_objects("Camp")) do
    for i = 0, camp.properties.count - 1 do
      game.spawn("creeps", camp.properties.creep, { x = camp.middle.x + i, y = camp.middle.y })
    end
  end
  for _, geode in ipairs(game.map_objects("Geode")) do game.spawn("neutral", "geode", geode) end
  for _, gate in ipairs(game.map_objects("Gate")) do
    if gate.properties.owner <= game.player_count() then
      game.spawn(gate.properties.owner, "gate", gate)
    end
  end
end

local SPELLS = {}

function SPELLS.slow(caster, order, spell)
  game.set_speed(order.target, skirmish.usual_speed(order.target) * spell.share)
  state.slowed[order.target] = game.time() + spell.seconds
  game.show { kind = "slow", from = caster, to = order.target, seconds = 0.5 }
end

function SPELLS.gust(caster, order, spell)
  local from = game.place_of(caster)
  local enemies = game.units { enemies_of = order.player, near = order.to, radius = spell.radius }
  for _, enemy in ipairs(enemies) do
    local at, to = game.place_of(enemy), game.toward(enemy, from, -spell.distance)
    game.push(enemy, { x = to.x - at.x, y = to.y - at.y }, spell.seconds)
  end
  game.show { kind = "gust", from = order.to, seconds = spell.seconds, values = { spell.radius } }
end

function mode.ability_used(caster, ability, order)
  SPELLS[ability](caster, order, game.rules().custom[ability])
end

local function end_spells()
  for unit, wears_off in pairs(state.slowed) do
    if game.time() >= wears_off then
      if game.alive(unit) then game.set_speed(unit, skirmish.usual_speed(unit)) end
      state.slowed[unit] = nil
    end
  end
end

-- The shrine is on an island. The first to set foot on it gets its treasure, and a look at the map.
local function check_shrine()
  local shrine = game.map_object("Shrine")
  if not shrine or state.shrine_found then return end
  for _, visitor in ipairs(game.units { inside = shrine, enemies_of = "creeps" }) do
    if not game.type_info(game.type_of(visitor)).flies then
      local player = game.owner_of(visitor)
      state.shrine_found = true
      pay(player, { crystal = shrine.properties.crystal })
      local everywhere = math.max(game.map_size())
      game.reveal(game.team_of(player), shrine, everywhere, shrine.properties.seconds)
      game.notify("treasure", visitor)
      return
    end
  end
end

function mode.tick()
  if not game.every(0.5) then return end
  end_spells()
  check_shrine()
end

function mode.died(hit)
  local bounty = game.type_info(game.type_of(hit.victim)).custom.bounty
  if bounty and hit.player then pay(hit.player, bounty) end
end

return mode
