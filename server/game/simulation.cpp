#include "tickmarch/server/game/simulation.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <bit>

#include "tickmarch/server/game/scenario/mode_registry.h"
#include "tickmarch/server/game/simulation_parts.h"
#include "tickmarch/server/game/text/escape.h"

namespace tickmarch::server {
namespace {

static_assert(static_cast<int>(game::EventKind::GaveUp) ==
              static_cast<int>(sim::EventKind::GaveUp));

// In a match between teams, the last with anyone playing wins.
std::optional<game::Outcome> last_team_standing(const game::Game& game) {
  game::Teams all = 0, standing = 0;
  for (sim::PlayerId player = 1; player <= game.player_count(); ++player) {
    all |= game::Teams{1} << game.team_of(player);
    if (game.playing(player)) standing |= game::Teams{1} << game.team_of(player);
  }
  if (std::popcount(standing) > 1 || standing == all) return std::nullopt;
  game::Outcome outcome{standing == 0 ? "draw" : "victory"};
  for (sim::PlayerId player = 1; player <= game.player_count(); ++player) {
    if ((standing >> game.team_of(player) & 1) != 0) outcome.winners.push_back(player);
  }
  return outcome;
}

}  // namespace

Result<Simulation> Simulation::create(std::shared_ptr<const Scenario> scenario,
                                      sim::Execution execution) {
  const Result<const game::ModeInfo*> mode = find_mode(scenario->mode);
  if (!mode) return fail(mode.error());
  Result<sim::World> world = sim::World::create(world_setup(*scenario), execution);
  if (!world) return fail(world.error());
  auto parts = std::make_unique<Parts>(std::move(scenario), **mode, std::move(*world));
  try {
    parts->mode->start(parts->game);
  } catch (const std::exception& error) {
    return fail(fmt::format("the {} mode cannot start: {}", parts->info.name, error.what()));
  }
  parts->fog.look(parts->world, parts->changed);
  parts->fog.chart_neutrals(parts->world);
  if (parts->scenario->ticks == 0) parts->game.finish({"time limit"});
  return Simulation(std::move(parts));
}

Simulation::Simulation(std::unique_ptr<Parts> parts) : parts_(std::move(parts)) {}
Simulation::Simulation(Simulation&&) noexcept = default;
Simulation& Simulation::operator=(Simulation&&) noexcept = default;
Simulation::~Simulation() = default;

void Simulation::step(const sim::TickInput& input, const PhaseCallback& watch) {
  Parts& parts = *parts_;
  game::Game& game = parts.game;
  parts.edits.clear();
  parts.events.clear();
  parts.changed.clear();
  const bool was_over = parts.outcome.has_value();

  for (const maps::Edit& edit : input.edits) (void)game.edit(edit);
  for (const sim::Order& order : input.orders) {
    const Result<const sim::Order*> vetted = parts.vet(order);
    if (!vetted) continue;
    if (order.kind == sim::OrderKind::Surrender) game.defeat(order.player);
    parts.mode->order(game, **vetted);
  }

  begin_phase(watch, TickPhase::World);
  parts.fog.survey(parts.world);
  parts.world.step({}, parts.fog.seen_by());
  parts.index.units_moved();
  begin_phase(watch, TickPhase::Fog);
  parts.fog.after_step(parts.world, parts.changed);

  begin_phase(watch, TickPhase::Mode);
  // All get their ids first, since the mode may put a new unit in the slot of one that is to come.
  parts.events_for_mode.clear();
  for (const auto [kind, slot] : parts.world.events()) {
    const game::Event event{static_cast<game::EventKind>(kind), id_of(parts.table, slot),
                            parts.table.player[slot]};
    parts.events_for_mode.push_back(event);
    if (parts.reports[slot] != 0) parts.events.push_back(event);
  }
  if (was_over) return;
  for (const game::Event& event : parts.events_for_mode) {
    if (game.alive(event.unit)) parts.mode->event(game, event);
  }
  parts.mode->tick(game);

  if (parts.info.lobby && (!parts.outcome || parts.outcome->reason == "time limit")) {
    if (auto decided = last_team_standing(game)) parts.outcome = std::move(decided);
  }
  if (!parts.outcome && tick() >= parts.scenario->ticks) game.finish({"time limit"});
  if (parts.outcome) parts.mode->end(game, *parts.outcome);
}

sim::Tick Simulation::tick() const { return parts_->world.tick(); }
const std::optional<game::Outcome>& Simulation::outcome() const { return parts_->outcome; }

std::string Simulation::result_json(std::string_view unfinished_reason) const {
  const game::Outcome outcome =
      parts_->outcome.value_or(game::Outcome{std::string(unfinished_reason)});
  std::string json = fmt::format(R"({{"reason": {}, "winners": [{}], "players": [)",
                                 json_text(outcome.reason), fmt::join(outcome.winners, ", "));
  for (sim::PlayerId player = 1; player <= game().player_count(); ++player) {
    json += fmt::format(R"({}{{"player": {}, "team": {})", player == 1 ? "" : ", ", player,
                        game().team_of(player));
    for (std::size_t i = 0; i < mode().player_fields.size(); ++i) {
      json += fmt::format(", {}: {}", json_text(mode().player_fields[i]), player_fields(player)[i]);
    }
    json += '}';
  }
  return json + "]}";
}

const Scenario& Simulation::scenario() const { return *parts_->scenario; }
const game::ModeInfo& Simulation::mode() const { return parts_->info; }
const game::Game& Simulation::game() const { return parts_->game; }
const sim::World& Simulation::world() const { return parts_->world; }
UnitTable Simulation::units() const {
  return {parts_->table, parts_->fog.seen_by(), parts_->field_table, parts_->changed.list()};
}

std::span<const std::int32_t> Simulation::player_fields(sim::PlayerId player) const {
  if (!parts_->is_player(player)) return {};
  return parts_->players[player - 1].values;
}

bool Simulation::sees_any(sim::TeamId team, CellRect cells) const {
  return parts_->fog.sees_any(team, cells);
}

const maps::Terrain& Simulation::ground() const { return parts_->ground; }
std::span<const maps::Edit> Simulation::edits() const { return parts_->edits; }
std::span<const game::Event> Simulation::events() const { return parts_->events; }

}  // namespace tickmarch::server
