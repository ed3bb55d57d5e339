-- A wave is a rectangle of class Wave, in which `count` units of the type `unit` rise. It begins at
-- the second `at`, or when a trigger starts it.
local waves = { HORDE = 0 }

local RISE_IN_A_TICK = 50 -- of each wave, so that no tick is slow

state.rising = {} -- how many are still to come, by the id of the wave's object

function waves.begin(wave)
  state.rising[wave.id] = wave.properties.count
end

local function random_place(area)
  local first, last = area.points[1], area.points[3]
  return {
    x = first.x + (last.x - first.x) * game.random("dead"),
    y = first.y + (last.y - first.y) * game.random("dead"),
  }
end

local function raise(wave, count)
  local risen = {}
  for i = 1, count do
    risen[i] = assert(game.spawn("dead", wave.properties.unit, random_place(wave)))
  end
  game.join_horde("dead", waves.HORDE, risen)
end

function waves.tick()
  if game.every(1) then
    for _, wave in ipairs(game.map_objects("Wave")) do
      if wave.properties.at == game.time() then waves.begin(wave) end
    end
  end
  for id, left in pairs(state.rising) do
    local count = math.min(left, RISE_IN_A_TICK)
    raise(game.map_object(id), count)
    state.rising[id] = left > count and left - count or nil
  end
end

return waves
