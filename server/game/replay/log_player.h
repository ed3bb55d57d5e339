// Simulates the log of a replay again, and checks the hash at each tick.
#pragma once

#include "tickmarch/server/game/replay/replay.h"
#include "tickmarch/server/game/simulation.h"

namespace tickmarch::server {

// Fails, in words for the user, if it needs another simulation version, mode or mode version.
Result<void> can_simulate(const Replay& replay, const ModeRegistry& modes);

// The replay's scenario, to be played in that mode by the replay's own rules.
Result<Scenario> scenario_to_play(const Replay& replay, const game::ModeInfo& mode);

// Keeps a reference to the replay.
class LogPlayer {
 public:
  static Result<LogPlayer> create(const Replay& replay, const ModeRegistry& modes,
                                  const sim::Execution& execution = {});

  // False at the end of the log. An error names the tick and the parts of the state that differ.
  Result<bool> step();
  // Simulates every tick on the way, and to go back starts again.
  Result<void> seek(sim::Tick tick);

  const Simulation& simulation() const { return simulation_; }
  Simulation take_simulation() && { return std::move(simulation_); }
  // The input of the last step, and what was noted between that step and the one before.
  const sim::TickInput& input() const;
  const std::vector<Note>& notes() const { return notes_; }

 private:
  static Result<LogPlayer> start(const Replay& replay, const game::ModeInfo& mode,
                                 const sim::Execution& execution);
  LogPlayer(const Replay& replay, const sim::Execution& execution, Simulation simulation)
      : replay_(&replay), execution_(execution), simulation_(std::move(simulation)) {
    stretch_.label.last_tick = simulation_.tick();
  }

  const Replay* replay_;
  sim::Execution execution_;
  Simulation simulation_;
  std::size_t next_chunk_ = 0, next_note_ = 0;
  Stretch stretch_;
  std::vector<Note> notes_;
};

}  // namespace tickmarch::server
