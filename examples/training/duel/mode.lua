-- Two squads meet on an open field. The seed scatters them, so that no two fights are alike.
local SQUADS = { 6, 6 }
local SPREAD = 3

---@type Mode
local mode = { name = "duel", base = "skirmish", rules = "rules.toml", map = "field.map" }

function mode.start()
  for player, size in ipairs(SQUADS) do
    local start = game.starts()[player]
    for _ = 1, size do
      local x = start.x + game.random(player, -10 * SPREAD, 10 * SPREAD) / 10
      local y = start.y + game.random(player, -10 * SPREAD, 10 * SPREAD) / 10
      assert(game.spawn(player, "ranger", { x = x, y = y }))
    end
  end
end

return mode
