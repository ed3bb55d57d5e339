// One match: its simulation, its script, its players' orders and its replay. `run` and `serve`
// share it.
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
  // Plays a replay up to `tick`, and records all of that again into `sink`, if there is one.
  // `watch` is called at tick 0 and after each step.
  static Result<Match> resume(const Replay& replay, const ModeRegistry& modes, sim::Tick tick,
                              sim::Execution execution, std::unique_ptr<Sink> sink,
                              SpoolSettings settings,
                              const std::function<void(const Simulation&)>& watch = {});

  // Only at tick 0.
  void record_to(std::unique_ptr<Sink> sink, SpoolSettings settings = {});
  Recorder* recorder() { return recorder_.get(); }
  // The recorder, if any, is still writing.
  std::unique_ptr<Recorder> finish(std::string reason, std::string standing = {});

  // For the next step. An error is the reason, in words for the player.
  Result<void> submit(sim::Order order);
  // Returns what went into it, until the next call of either.
  const sim::TickInput& step(const PhaseCallback& watch = {});

  bool over() const { return simulation_.outcome().has_value(); }
  const Simulation& simulation() const { return simulation_; }
  const sim::World& world() const { return simulation_.world(); }
  const Scenario& scenario() const { return simulation_.scenario(); }

 private:
  explicit Match(Simulation simulation) : simulation_(std::move(simulation)) {}

  Simulation simulation_;
  std::vector<sim::Order> submitted_;
  sim::TickInput merged_;
  std::unique_ptr<Recorder> recorder_;
};

}  // namespace tickmarch::server
