#include "tickmarch/server/match/match.h"

#include <fmt/core.h>

#include <algorithm>
#include <iterator>

namespace tickmarch::server {

Result<Match> Match::create(std::shared_ptr<const Scenario> scenario, sim::Execution execution) {
  Result<sim::World> world = sim::World::create(scenario->setup, execution);
  if (!world) return fail(world.error());
  for (const auto& [tick, input] : scenario->script) {
    Result<void> valid;
    for (const sim::Order& order : input.orders) valid = valid ? world->check(order) : valid;
    for (const maps::Edit& edit : input.edits) valid = valid ? world->check(edit) : valid;
    if (!valid) return fail(fmt::format("what is listed for tick {}: {}", tick, valid.error()));
  }
  return Match(std::move(scenario), std::move(*world));
}

Result<Match> Match::resume(const Replay& replay, sim::Tick tick, sim::Execution execution,
                            std::unique_ptr<Sink> sink, SpoolSettings settings) {
  Result<LogPlayer> log = LogPlayer::create(replay, execution);
  if (!log) return fail(log.error());
  std::unique_ptr<Recorder> recorder;
  if (sink)
    recorder = std::make_unique<Recorder>(*replay.start(), log->world(), std::move(sink), settings);
  while (log->world().tick() < tick) {
    const Result<bool> stepped = log->step();
    if (!stepped) return fail(stepped.error());
    if (!*stepped) return fail(fmt::format("it ends at tick {}", log->world().tick()));
    if (!recorder) continue;
    for (const Note& note : log->stretch().notes) {
      if (note.tick + 1 == log->world().tick()) recorder->note(note);
    }
    recorder->record(log->input(), log->world());
  }
  Match match(replay.start()->scenario, std::move(*log).take_world());
  match.recorder_ = std::move(recorder);
  return match;
}

void Match::record_to(std::unique_ptr<Sink> sink, SpoolSettings settings) {
  recorder_ = std::make_unique<Recorder>(ReplayStart{scenario_}, world_, std::move(sink), settings);
}

std::unique_ptr<Recorder> Match::finish(std::string reason) {
  if (recorder_) recorder_->finish(std::move(reason));
  return std::move(recorder_);
}

Result<void> Match::submit(sim::Order order) {
  if (over()) return fail("the match is over");
  Result<void> valid = world_.check(order);
  if (valid) submitted_.push_back(std::move(order));
  return valid;
}

const sim::TickInput& Match::step() {
  const sim::TickInput* input = &input_at(scenario_->script, world_.tick());
  if (!submitted_.empty()) {
    // After the script's orders, so that a player has the last word.
    merged_ = *input;
    std::ranges::move(submitted_, std::back_inserter(merged_.orders));
    submitted_.clear();
    input = &merged_;
  }
  world_.step(*input);
  if (recorder_) recorder_->record(*input, world_);
  return *input;
}

}  // namespace tickmarch::server
