-- Gives a client one of everything that it can be told.
-- Player 1 has a scout, its passenger and a gate.
---@type Mode
local mode = {
  rules = "rules.toml",
  co_op = true,
  effects = { "bolt" },
  sides = { "creeps" },
  choices = { { name = "clan", options = { "wolf", "bear" } } },
}

function mode.start()
  state.scout = game.spawn(1, "scout", { x = 2.5, y = 1.5 })
  state.passenger = game.spawn(1, "scout", { x = 4.5, y = 1.5 })
  game.open_gate(game.spawn(1, "gate", { x = 10.5, y = 4.5 }), { 1 })
  game.face(state.scout, { x = 0, y = 1 })
  game.set_cloaked(state.scout, true)
  game.set_detection(state.scout, 3)
  game.set_allied(1, game.team_of("creeps"), true)
  game.share_control("creeps", 1, true)
end

function mode.tick()
  if game.tick() == 1 then
    game.set_speed(state.scout, 1.5)
    game.freeze(state.scout)
    game.stow(state.passenger, state.scout)
  end
  local to = { x = 7, y = 2 }
  game.show { kind = "bolt", from = state.scout, to = to, seconds = 0.25, values = { 9, -1 } }
end

return mode
