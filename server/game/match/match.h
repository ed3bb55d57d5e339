// One match from start to finish: a Simulation, the input that it is fed, and its replay.
//
// Each step merges the scenario's script with the orders that players have submitted, and records
// those that the simulation accepted. A match has no clock and no socket: `run` steps it as fast as
// it can, and `serve` on a timer.
#pragma once

#include <functional>
#include <memory>

#include "tickmarch/server/game/replay/log_player.h"
#include "tickmarch/server/game/replay/recorder.h"
#include "tickmarch/server/game/scenario/scenario.h"

namespace tickmarch::server {

class Match {
 public:
  static Result<Match> create(const std::shared_ptr<const Scenario>& scenario,
                              sim::Execution execution);
  // Simulates a replay up to `tick`, and records those ticks again into `sink`, if there is one.
  // `watch` is called at the first tick and after each step. A replay that cannot be simulated is
  // rebuilt, and then `tick` is the first.
  static Result<Match> resume(const Replay& replay, const ModeRegistry& modes, sim::Tick tick,
                              const sim::Execution& execution, std::unique_ptr<Sink> sink,
                              const SpoolSettings& settings,
                              const std::function<void(const Simulation&)>& watch = {});

  // Only at the first tick.
  void record_to(std::unique_ptr<Sink> sink, const SpoolSettings& settings = {});
  const std::shared_ptr<Recorder>& recorder() { return recorder_; }
  // Ends the replay, and hands over its recorder, if any, which may still be writing. `standing` is
  // the result to store if the match has no outcome.
  std::shared_ptr<Recorder> finish(std::string reason, std::string standing = {});

  // Queues an order for the next step, which judges it. Returns its index in verdicts().
  std::size_t submit(sim::Order order);
  // Returns the step's input without the refused orders. It is valid until the next step.
  const sim::TickInput& step(const PhaseCallback& watch = {});
  // Of the last step: for each order that was submitted, and for each that the script listed.
  std::span<const Result<void>> verdicts() const {
    return simulation_.verdicts().subspan(scripted_);
  }
  std::span<const Result<void>> script_verdicts() const {
    return simulation_.verdicts().first(scripted_);
  }

  bool over() const { return simulation_.outcome().has_value(); }
  const Simulation& simulation() const { return simulation_; }
  const sim::World& world() const { return simulation_.world(); }
  const Scenario& scenario() const { return simulation_.scenario(); }

 private:
  explicit Match(Simulation simulation) : simulation_(std::move(simulation)) {}

  static Result<Match> rebuild(const Replay& replay, const ModeRegistry& modes, sim::Tick tick,
                               const sim::Execution& execution);

  Simulation simulation_;
  std::vector<sim::Order> submitted_;
  sim::TickInput input_;
  std::size_t scripted_ = 0;  // how many orders of the last step were the script's
  std::shared_ptr<Recorder> recorder_;
};

}  // namespace tickmarch::server
