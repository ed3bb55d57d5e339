#include "tickmarch/server/modes/bots/bot_seats.h"

#include "tickmarch/server/modes/bots/audit.h"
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

Result<Trial> play_trial(std::shared_ptr<const Scenario> scenario) {
  Result<Simulation> simulation = Simulation::create(std::move(scenario));
  if (!simulation) return fail(simulation.error());
  Result<BotSeats> seats = BotSeats::create(*simulation, simulation->game().player_count());
  if (!seats) return fail(seats.error());
  Trial trial;
  Audit audit;
  while (!simulation->outcome() && trial.broken.empty()) {
    sim::TickInput input{seats->play(*simulation)};
    trial.rejected += static_cast<int>(std::erase_if(
        input.orders, [&](const sim::Order& order) { return !simulation->check(order); }));
    trial.accepted += static_cast<int>(input.orders.size());
    Result<void> sound = Audit::check_accepted(*simulation, input.orders);
    simulation->step(input);
    if (sound) sound = audit.check(*simulation);
    if (!sound) trial.broken = "tick " + std::to_string(simulation->tick()) + ": " + sound.error();
  }
  trial.outcome = simulation->outcome().value_or(game::Outcome{"broken"});
  trial.ticks = simulation->tick();
  return trial;
}

}  // namespace tickmarch::server
