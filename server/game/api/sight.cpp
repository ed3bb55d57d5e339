// Game's calls about what teams see, and what their clients are shown. See server/mode.h.
#include <algorithm>

#include "tickmarch/server/game/api/arguments.h"

namespace tickmarch::game {

bool Game::sees(TeamId team, UnitId unit) const {
  if (team > sim::kMaxPlayers) refuse(__func__, "team", team);
  return alive(unit) && (!state_.scenario->fog ||
                         (state_.fog.seen_by()[slot_of(unit)] & sim::team_bit(team)) != 0);
}

bool Game::sees(TeamId team, Cell cell) const {
  if (team > sim::kMaxPlayers) refuse(__func__, "team", team);
  return state_.fog.sees(team, cell);
}

Coord Game::sight_of(UnitId unit) const {
  return state_.senses_of(living(state_, __func__, unit)).sight;
}

void Game::set_sight(UnitId unit, Coord sight) {
  const std::uint32_t slot = living(state_, __func__, unit);
  sight = std::clamp(sight, 0, sim::kMaxSight);
  const bool is_usual = sight == state_.type_in(slot).sight;
  if (state_.set_status(server::kSightStatus, slot, is_usual ? 0 : sight + 1))
    state_.look_again(slot);
}

Coord Game::detection_of(UnitId unit) const {
  return state_.senses_of(living(state_, __func__, unit)).detection;
}

void Game::set_detection(UnitId unit, Coord range) {
  const std::uint32_t slot = living(state_, __func__, unit);
  if (state_.set_status(server::kDetectionStatus, slot, std::clamp(range, 0, sim::kMaxSight)))
    state_.look_again(slot);
}

bool Game::cloaked(UnitId unit) const {
  return (state_.table.conditions[living(state_, __func__, unit)] & sim::kCloaked) != 0;
}

Result<void> Game::set_cloaked(UnitId unit, bool cloaked) {
  if (!alive(unit)) return no_such_unit(unit);
  if (this->cloaked(unit) == cloaked) return {};
  if (state_.type_in(slot_of(unit)).size != 0) return fail("a structure cannot be cloaked");
  state_.world.set_cloaked(slot_of(unit), cloaked);
  state_.look_again(slot_of(unit));
  return {};
}

Result<void> Game::reveal(TeamId team, Vec2 at, Coord radius, Tick ticks, bool detects) {
  known_team(state_, __func__, team);
  radius = std::clamp(radius, 0, 2 * maps::kMaxMapSide * kCell);
  const Place middle = state_.onto_map({at});
  if (ticks == 0) return {};
  if (std::ranges::count(state_.fog.grants().reveals(), team, &server::Reveal::team) ==
      server::kMaxReveals)
    return fail(fmt::format("a team has at most {} reveals at once", server::kMaxReveals));
  state_.fog.reveal({.middle = cell_of(middle.at),
                     .radius = (radius + kCell / 2) / kCell,
                     .until = tick() + std::min(ticks, kForever - tick()),
                     .team = team,
                     .detects = detects});
  const std::uint16_t takers = state_.fog.grants().with_takers(sim::team_bit(team));
  show({.kind = kRevealEffect,
        .from = middle,
        .ticks = ticks,
        .values = {radius},
        .audience = Teams{takers} << 1,
        .through_fog = true});
  return {};
}

void Game::notify(EventKind kind, UnitId unit) {
  if (alive(unit)) state_.events.push_back({kind, unit, owner_of(unit)});
}

void Game::show(const Effect& effect) {
  const bool is_own =
      effect.kind >= own_effect(0) && effect.kind - own_effect(0) < std::ssize(state_.info.effects);
  if (!is_own && effect.kind != kRevealEffect) refuse(__func__, "effect of kind", effect.kind);
  server::ShownEffect shown{effect, effect.audience};
  // Returns where the end is, and leaves out the teams that do not see it.
  const auto settle = [&, call = __func__](UnitId unit, Place place) {
    place =
        unit != kNoUnit ? state_.table.place(living(state_, call, unit)) : state_.onto_map(place);
    const std::uint16_t seeing = unit != kNoUnit ? state_.fog.seen_by()[slot_of(unit)]
                                                 : state_.fog.teams_seeing(cell_of(place.at));
    if (!effect.through_fog) shown.teams &= Teams{seeing} << 1;
    return place;
  };
  shown.effect.from = settle(effect.source, effect.from);
  if (effect.target != kNoUnit || effect.to)
    shown.effect.to = settle(effect.target, effect.to.value_or(Place{}));
  shown.teams &= state_.teams;
  if (state_.effects.size() < server::kMaxEffectsInTick) state_.effects.push_back(shown);
}

}  // namespace tickmarch::game
