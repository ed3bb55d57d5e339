-- A trigger is an area of one of the classes below. Each goes off once.
local waves = require "waves"

local triggers = {}

state.spent = {} -- by the id of the trigger's object

local function first_visitor(area)
  return game.units({ inside = area, enemies_of = "dead" })[1]
end

-- Each returns true if it has gone off.
local CLASSES = {}

-- Gives its `gold` to the first player who gets there.
function CLASSES.Cache(area)
  local finder = first_visitor(area)
  if not finder then return false end
  skirmish.give(game.owner_of(finder), "gold", area.properties.gold)
  game.notify("supplies", finder)
  return true
end

-- Starts its `wave` when a player's unit steps in.
function CLASSES.Tomb(area)
  if not first_visitor(area) then return false end
  waves.begin(game.map_object(area.properties.wave))
  return true
end

-- Does its `damage` to the dead inside, once there are `crowd` of them.
function CLASSES.Powder(area)
  local victims = game.units { inside = area, player = "dead" }
  if #victims < area.properties.crowd then return false end
  for _, victim in ipairs(victims) do skirmish.hurt(victim, area.properties.damage) end
  game.show { kind = "explosion", from = area, seconds = 1, values = { area.reach } }
  return true
end

function triggers.check()
  for _, area in ipairs(game.map_objects()) do
    local goes_off = CLASSES[area.class]
    if goes_off and not state.spent[area.id] and goes_off(area) then state.spent[area.id] = true end
  end
end

return triggers
