// Game's calls about the match, its players and their teams. See server/mode.h.
#include <algorithm>
#include <utility>

#include "tickmarch/server/game/api/arguments.h"

namespace tickmarch::game {

Tick Game::tick() const { return state_.world.tick(); }
int Game::ticks_per_second() const { return state_.setup.ticks_per_second; }
const Rules& Game::rules() const { return *state_.scenario->rules; }
const ModeInfo& Game::info() const { return state_.info; }

PlayerId Game::player_count() const {
  return static_cast<PlayerId>(state_.players.size() - state_.info.sides.size());
}

PlayerId Game::side(int index) const {
  return static_cast<PlayerId>(player_count() + 1 +
                               index_in(state_.info.sides, __func__, "side", index));
}

int Game::choice(PlayerId player, int index) const {
  known_player(state_, __func__, player);
  return server::option_chosen(*state_.scenario, player,
                               index_in(state_.info.choices, __func__, "choice", index));
}

TeamId Game::team_of(PlayerId player) const { return state_.setup.team_of(player); }

bool Game::playing(PlayerId player) const {
  return state_.is_player(player) && state_.players[player - 1].playing;
}

std::uint32_t Game::random(PlayerId player, std::uint32_t bound) {
  return static_cast<std::uint32_t>(
      (known_player(state_, __func__, player).random.next() >> 32) * bound >> 32);
}

std::int32_t Game::player_field(PlayerId player, int index) const {
  const std::vector<std::int32_t>& values = known_player(state_, __func__, player).values;
  return values[index_in(values, __func__, "player field", index)];
}

void Game::set_player_field(PlayerId player, int index, std::int32_t value) {
  std::vector<std::int32_t>& values = known_player(state_, __func__, player).values;
  values[index_in(values, __func__, "player field", index)] = value;
}

void Game::defeat(PlayerId player) { known_player(state_, __func__, player).playing = false; }

void Game::finish(Outcome outcome) {
  if (!state_.outcome) state_.outcome = std::move(outcome);
}

Teams Game::enemies_of(PlayerId player) const {
  const TeamId team = team_for(state_, __func__, player);
  return ~(Teams{1} | Teams{1} << team | state_.diplomacy.allies_of(team));
}

bool Game::allied(TeamId team, TeamId other) const {
  if (std::max(team, other) > sim::kMaxPlayers) refuse(__func__, "team", std::max(team, other));
  return team == other || (state_.diplomacy.allies_of(team) >> other & 1) != 0;
}

void Game::set_allied(TeamId team, TeamId other, bool allied) {
  for (const TeamId each : {team, other}) known_team(state_, __func__, each);
  state_.diplomacy.set_allied(team, other, allied);
  state_.refresh_player_status();
}

bool Game::shares_sight(TeamId from, TeamId to) const {
  for (const TeamId each : {from, to}) known_team(state_, __func__, each);
  return (state_.fog.grants().with_takers(sim::team_bit(from)) & sim::team_bit(to)) != 0;
}

void Game::share_sight(TeamId from, TeamId to, bool shared) {
  for (const TeamId each : {from, to}) known_team(state_, __func__, each);
  if (shares_sight(from, to) == shared) return;
  state_.fog.share_sight(state_.world, from, to, shared, state_.changed);
  state_.refresh_player_status();
}

bool Game::shares_control(PlayerId owner, PlayerId with) const {
  for (const PlayerId each : {owner, with}) known_player(state_, __func__, each);
  return state_.diplomacy.may_order(with, owner);
}

void Game::share_control(PlayerId owner, PlayerId with, bool shared) {
  for (const PlayerId each : {owner, with}) known_player(state_, __func__, each);
  state_.diplomacy.share_control(owner, with, shared);
  state_.refresh_player_status();
}

}  // namespace tickmarch::game
