-- King of the hill: a team that is alone on the hill scores, and the first to 60 points wins.
-- Each player has a squad, which sets out for the hill. A shout scatters the enemies nearby.
local HILL_RADIUS, SHOUT_RADIUS = 6, 4
local SQUAD, WINNING_POINTS, SECONDS_BETWEEN_SHOUTS = 8, 60, 10

---@type Mode
local mode = { name = "hill", fog = true, orders = { "shout" }, player_fields = { "points" } }

function mode.start()
  local width, height = game.map_size()
  local starts = game.starts()
  state.hill = game.nearest_reachable(1, "infantry", starts[1], { x = width / 2, y = height / 2 })
  state.next_shout = {}
  for player = 1, game.player_count() do
    local start = starts[player]
    for i = 0, SQUAD - 1 do
      game.spawn(player, "infantry", { x = start.x + i % 3, y = start.y + i // 3 })
    end
    game.move(game.units { player = player }, state.hill)
  end
end

-- Returns the reason to refuse an order, which its player reads.
function mode.check(order)
  if order.kind ~= "shout" then return end
  if #order.units ~= 1 then return "one unit shouts" end
  if game.time() < (state.next_shout[order.player] or 0) then return "your units are hoarse" end
end

function mode.order(order)
  if order.kind ~= "shout" then return end
  state.next_shout[order.player] = game.time() + SECONDS_BETWEEN_SHOUTS
  local shouter = order.units[1]
  local enemies = game.units { enemies_of = order.player, near = shouter, radius = SHOUT_RADIUS }
  for _, enemy in ipairs(enemies) do
    game.move(enemy, game.toward(enemy, shouter, -3 * HILL_RADIUS))
  end
end

function mode.tick()
  if not game.every(1) then return end
  local first = game.nearest { near = state.hill, radius = HILL_RADIUS }
  if not first then return end
  local holder = game.owner_of(first)
  if game.count { enemies_of = holder, near = state.hill, radius = HILL_RADIUS } > 0 then return end

  local winners = {}
  for player = 1, game.player_count() do
    if game.team_of(player) == game.team_of(holder) then
      local points = game.player_field(player, "points") + 1
      game.set_player_field(player, "points", points)
      if points == WINNING_POINTS then table.insert(winners, player) end
    end
  end
  if #winners > 0 then game.finish { reason = "victory", winners = winners } end
end

return mode
