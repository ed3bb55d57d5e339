// Simulates the log of a replay again, and checks the hash at each tick.
#pragma once

#include "tickmarch/server/game/replay/replay.h"
#include "tickmarch/server/game/replay/snapshot.h"

namespace tickmarch::server {

// Fails, in words for the user, if it needs another simulation version, mode or mode version.
Result<void> can_simulate(const Replay& replay, const ModeRegistry& modes);

// The replay's scenario, to be played in that mode by the replay's own rules.
Result<Scenario> scenario_to_play(const Replay& replay, const game::ModeInfo& mode);

// Keeps a reference to the replay.
class LogPlayer {
 public:
  // Begins at the last snapshot up to `tick` that can be read, or else at the first tick.
  static Result<LogPlayer> create(const Replay& replay, const ModeRegistry& modes,
                                  const sim::Execution& execution = {}, sim::Tick tick = 0);

  // False at the end of the log. An error names the tick and the parts of the state that differ.
  Result<bool> step();
  // Starts again as create() does, unless stepping on from here reaches the tick as soon. Only the
  // reference that simulation() gave stays valid.
  Result<void> go_near(sim::Tick tick);
  // That, and then the steps.
  Result<void> seek(sim::Tick tick);
  // Fails if the replay has a snapshot of the present tick that differs from the state. It is fast
  // when it is called at every tick.
  Result<void> check_snapshots();

  const Simulation& simulation() const { return state_.simulation; }
  const MatchState& state() const { return state_; }
  MatchState take_state() && { return std::move(state_); }
  // The one that it began at, if it did.
  const std::optional<Chunk>& snapshot() const { return snapshot_; }
  // The input of the last step, and what was noted between that step and the one before.
  const sim::TickInput& input() const;
  const std::vector<Note>& notes() const { return notes_; }

 private:
  static Result<LogPlayer> start(const Replay& replay,
                                 const std::shared_ptr<const Scenario>& scenario,
                                 const sim::Execution& execution, sim::Tick tick);
  LogPlayer(const Replay& replay, sim::Execution execution, MatchState state,
            std::optional<Chunk> snapshot);

  const Replay* replay_;
  sim::Execution execution_;
  MatchState state_;
  std::optional<Chunk> snapshot_;
  sim::Tick sought_ = 0;  // it has tried the snapshots up to here
  std::size_t next_chunk_ = 0, next_note_ = 0, next_checked_ = 0;
  Stretch stretch_;
  std::vector<Note> notes_;
  Buffer last_checked_;
};

}  // namespace tickmarch::server
