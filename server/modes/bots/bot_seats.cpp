#include "tickmarch/server/modes/bots/bot_seats.h"

#include "tickmarch/server/modes/bots/match_info.h"

namespace tickmarch::server {

Result<BotSeats> BotSeats::create(const Simulation& simulation, int count, BotLevel level) {
  const game::Game& game = simulation.game();
  if (count > game.player_count()) {
    return fail("there are more bots than the " + std::to_string(game.player_count()) + " players");
  }
  BotSeats seats;
  if (count == 0) return seats;
  const net::MatchInfo info = match_info(simulation);
  for (sim::PlayerId player = 1; player <= static_cast<sim::PlayerId>(count); ++player) {
    Result<LocalBot> bot = LocalBot::create(info, player, simulation.scenario().seed, level);
    if (!bot) return fail(bot.error());
    seats.bots_.push_back(std::move(*bot));
    seats.views_.try_emplace(game.team_of(player), simulation, game.team_of(player));
  }
  return seats;
}

std::vector<sim::Order> BotSeats::play(const Simulation& simulation) {
  for (auto& [team, view] : views_) {
    if (view.frame().tick != simulation.tick()) view.update(simulation);
  }
  std::vector<sim::Order> orders;
  sim::PlayerId player = 0;
  for (LocalBot& bot : bots_) {
    const TeamView& view = views_.at(simulation.game().team_of(++player));
    std::ranges::move(bot.play(simulation, view), std::back_inserter(orders));
  }
  return orders;
}

}  // namespace tickmarch::server
