-- Survival: up to four players hold a keep together until dawn, against waves of the dead.
-- The skirmish does the building and the fighting. keep.tmx places the waves and the triggers.
local triggers = require "triggers"
local waves = require "waves"

---@type Mode
local mode = {
  name = "survival",
  base = "skirmish",
  rules = "rules.toml",
  map = "keep.tmx",
  co_op = true,
  sides = { "dead" },
  effects = { "explosion" },
  notices = { "supplies" },
  player_fields = { "attackers", "seconds_to_dawn" },
}

local function all_players()
  local players = {}
  for player = 1, game.player_count() do players[player] = player end
  return players
end

-- The players take turns to own the towers and guards that the map has.
local function place_garrison()
  for index, post in ipairs(game.map_objects("Garrison")) do
    assert(game.spawn((index - 1) % game.player_count() + 1, post.properties.unit, post))
  end
end

function mode.start()
  place_garrison()
  -- Under fog a horde chases only what its team sees, so the dead see all that the living do.
  game.share_sight(game.team_of(1), game.team_of("dead"), true)
  game.hunt("dead", waves.HORDE, game.enemies_of("dead"))
end

function mode.tick()
  waves.tick()
  if not game.every(1) then return end
  triggers.check()

  local attackers = game.count { player = "dead" }
  local seconds_left = game.rules().custom.dawn - game.time()
  for _, player in ipairs(all_players()) do
    game.set_player_field(player, "attackers", attackers)
    game.set_player_field(player, "seconds_to_dawn", seconds_left)
  end
  -- The engine ends the match in defeat by itself, when the last player has lost its hall.
  if seconds_left <= 0 then game.finish { reason = "victory", winners = all_players() } end
end

function mode.died(hit)
  local bounty = game.type_info(game.type_of(hit.victim)).custom.bounty
  if bounty and hit.player then skirmish.give(hit.player, "gold", bounty) end
end

return mode
