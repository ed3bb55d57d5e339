#include "tickmarch/server/game/match/match.h"

#include <fmt/core.h>

#include <algorithm>
#include <iterator>

#include "tickmarch/server/game/replay/rebuild.h"
#include "tickmarch/server/game/text/escape.h"

namespace tickmarch::server {

Result<Match> Match::create(const std::shared_ptr<const Scenario>& scenario,
                            sim::Execution execution) {
  Result<Simulation> simulation = Simulation::create(scenario, std::move(execution));
  if (!simulation) return fail(simulation.error());
  // Where neither the mode nor the fog has a say, an order that is wrong now is a fault in the
  // file.
  const bool check_orders = scenario->mode.movement_only && !scenario->fog;
  for (const auto& [tick, input] : scenario->script) {
    Result<void> valid;
    for (const sim::Order& order : input.orders) {
      if (valid && check_orders) valid = simulation->check(order);
    }
    for (const maps::Edit& edit : input.edits) {
      if (valid) valid = simulation->world().check(edit);
    }
    if (!valid) return fail(fmt::format("what is listed for tick {}: {}", tick, valid.error()));
  }
  return Match(std::move(*simulation));
}

Result<Match> Match::rebuild(const Replay& replay, const ModeRegistry& modes, sim::Tick tick,
                             const sim::Execution& execution) {
  Result<Scenario> scenario = rebuilt_scenario(replay, modes, tick);
  if (!scenario) return fail(scenario.error());
  Result<Simulation> simulation =
      Simulation::create(std::make_shared<const Scenario>(std::move(*scenario)), execution);
  if (!simulation) return fail(printable(simulation.error()));
  return Match(std::move(*simulation));
}

Result<Match> Match::resume(const Replay& replay, const ModeRegistry& modes, sim::Tick tick,
                            const sim::Execution& execution, std::unique_ptr<Sink> sink,
                            const SpoolSettings& settings,
                            const std::function<void(const Simulation&)>& watch) {
  if (!can_simulate(replay, modes)) {
    Result<Match> match = rebuild(replay, modes, tick, execution);
    if (!match) return match;
    if (watch) watch(match->simulation());
    if (!sink) return match;
    match->record_to(std::move(sink), settings);
    for (const ReplaySeat& seat : replay.summarise().players)
      match->recorder_->note(
          {tick, seat.bot ? NoteKind::Bot : NoteKind::Joined, seat.player, seat.name});
    return match;
  }
  if (tick < replay.first_tick())
    return fail(fmt::format("it begins at tick {}", replay.first_tick()));
  Result<LogPlayer> log = LogPlayer::create(replay, modes, execution);
  if (!log) return fail(log.error());
  const Simulation& simulation = log->simulation();
  std::shared_ptr<Recorder> recorder;
  if (sink) recorder = std::make_shared<Recorder>(simulation, std::move(sink), settings);
  if (watch) watch(simulation);
  while (simulation.tick() < tick) {
    if (auto stepped = log->seek(simulation.tick() + 1); !stepped) return fail(stepped.error());
    if (watch) watch(simulation);
    if (!recorder) continue;
    for (const Note& note : log->notes()) recorder->note(note);
    recorder->record(log->input(), simulation);
  }
  Match match(std::move(*log).take_simulation());
  match.recorder_ = std::move(recorder);
  return match;
}

void Match::record_to(std::unique_ptr<Sink> sink, const SpoolSettings& settings) {
  recorder_ = std::make_shared<Recorder>(simulation_, std::move(sink), settings);
}

std::shared_ptr<Recorder> Match::finish(std::string reason, std::string standing) {
  if (recorder_) recorder_->finish(std::move(reason), std::move(standing));
  return std::move(recorder_);
}

std::size_t Match::submit(sim::Order order) {
  submitted_.push_back(std::move(order));
  return submitted_.size() - 1;
}

const sim::TickInput& Match::step(const PhaseCallback& watch) {
  input_ = input_at(scenario().script, simulation_.tick());
  scripted_ = input_.orders.size();
  // After the script's orders, so that a player has the last word.
  std::ranges::move(submitted_, std::back_inserter(input_.orders));
  submitted_.clear();
  simulation_.step(input_, watch);

  begin_phase(watch, TickPhase::Recording);
  std::size_t accepted = 0;
  for (std::size_t i = 0; i < input_.orders.size(); ++i) {
    if (simulation_.verdicts()[i]) std::swap(input_.orders[accepted++], input_.orders[i]);
  }
  input_.orders.resize(accepted);
  if (recorder_) recorder_->record(input_, simulation_);
  return input_;
}

}  // namespace tickmarch::server
