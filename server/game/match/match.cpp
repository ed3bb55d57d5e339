#include "tickmarch/server/game/match/match.h"

#include <fmt/core.h>

#include <algorithm>
#include <iterator>

namespace tickmarch::server {

Result<Match> Match::create(const std::shared_ptr<const Scenario>& scenario,
                            sim::Execution execution) {
  Result<Simulation> simulation = Simulation::create(scenario, execution);
  if (!simulation) return fail(simulation.error());
  // Scripted orders can be checked now only if neither the mode nor the fog can change the verdict.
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

Result<Match> Match::resume(const Replay& replay, const ModeRegistry& modes, sim::Tick tick,
                            sim::Execution execution, std::unique_ptr<Sink> sink,
                            const SpoolSettings& settings,
                            const std::function<void(const Simulation&)>& watch) {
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

Result<void> Match::submit(sim::Order order) {
  if (over()) return fail("the match is over");
  Result<void> valid = simulation_.check(order);
  if (valid) submitted_.push_back(std::move(order));
  return valid;
}

const sim::TickInput& Match::step(const PhaseCallback& watch) {
  const sim::TickInput* input = &input_at(scenario().script, simulation_.tick());
  if (!submitted_.empty()) {
    // After the script's orders, so that a player has the last word.
    merged_ = *input;
    std::ranges::move(submitted_, std::back_inserter(merged_.orders));
    submitted_.clear();
    input = &merged_;
  }
  simulation_.step(*input, watch);
  begin_phase(watch, TickPhase::Recording);
  if (recorder_) recorder_->record(*input, simulation_);
  return *input;
}

}  // namespace tickmarch::server
