#include "tickmarch/server/modes/bots/local_bot.h"

#include "tickmarch/server/modes/bots/memory.h"

namespace tickmarch::server {
namespace {

constexpr sim::Tick kBotsInATurn = 2;

void observe(const UnitFrame& frame, Observation& seen) {
  seen.tick = frame.tick;
  seen.units.clear();
  seen.fields.clear();
  for (std::uint32_t slot = 0; slot < frame.player.size(); ++slot) {
    if (frame.player[slot] == 0) continue;
    seen.units.push_back({id_of(slot, frame.generation[slot]),
                          frame.player[slot],
                          frame.type[slot],
                          {frame.x[slot], frame.y[slot]},
                          frame.height[slot]});
    for (const auto& field : frame.fields) seen.fields.push_back(field[slot]);
  }
}

}  // namespace

LocalBot::LocalBot(const LocalBot& other)
    : bot_(other.bot_->clone()),
      player_(other.player_),
      level_(other.level_),
      next_think_(other.next_think_) {}

void LocalBot::save(sim::Writer& writer) const {
  bots::remember(writer, next_think_);
  bot_->save(writer);
}

bool LocalBot::load(sim::Reader& reader) {
  bots::remember(reader, next_think_);
  return bot_->load(reader);
}

std::vector<sim::Order> LocalBot::play(const Simulation& simulation, const TeamView& view) {
  if (!simulation.game().playing(player_)) return {};
  const sim::Tick now = simulation.tick();
  // The bots of a match begin their thoughts on different ticks, and take turns at longer work.
  if (!next_think_) next_think_ = now + (player_ - 1) % bot_->think_interval();
  const sim::Tick period = (simulation.game().player_count() + kBotsInATurn - 1) / kBotsInATurn;
  const bool has_turn = (now + player_) % period == 0;
  if (bot_->is_thinking()) {
    if (!has_turn) return {};
  } else if (now >= *next_think_) {
    next_think_ = now + bot_->think_interval();
    observe(view.frame(), seen_);
  } else {
    if (has_turn) bot_->survey(view.terrain().cells());
    return {};
  }
  seen_.terrain = view.terrain().cells();
  seen_.player_fields = simulation.player_fields(player_);
  seen_.allies = simulation.player_status(player_)[kAlliesStatus];
  std::vector<sim::Order> orders;
  for (sim::Order& wish : bot_->think(seen_)) {
    if (Result<sim::Order> order = view.translate(std::move(wish), player_))
      orders.push_back(std::move(*order));
  }
  return orders;
}

}  // namespace tickmarch::server
