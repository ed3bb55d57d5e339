// The two ways through a replay. Both keep a reference to it.
#pragma once

#include "tickmarch/server/replay/replay.h"

namespace tickmarch::server {

// Simulates the log again and checks each hash. It needs the simulation version that wrote it.
class LogPlayer {
 public:
  static Result<LogPlayer> create(const Replay& replay, sim::Execution execution = {});

  // False at the end of the log. An error names the tick and the parts of the state that differ.
  Result<bool> step();
  const sim::World& world() const { return world_; }
  sim::World take_world() && { return std::move(world_); }
  // The stretch of the last step, and the input of that step.
  const Stretch& stretch() const { return stretch_; }
  const sim::TickInput& input() const;

 private:
  LogPlayer(const Replay& replay, sim::World world) : replay_(&replay), world_(std::move(world)) {}

  const Replay* replay_;
  sim::World world_;
  std::size_t next_chunk_ = 0;
  Stretch stretch_;
};

// Plays the track, from any version. After damage it goes on at the next full frame.
class TrackPlayer {
 public:
  explicit TrackPlayer(const Replay& replay) : replay_(&replay) {}

  // Goes to the first tick from `tick` on that can be shown; false if there is none.
  bool seek(sim::Tick tick);
  bool next() { return seek(tick_ + 1); }

  sim::Tick tick() const { return tick_; }
  const Sample& sample() const { return samples_[tick_ - stretch_.label.first_tick]; }
  Bytes players() const { return players_; }
  Bytes types() const { return types_; }
  const Stretch& stretch() const { return stretch_; }
  // Why ticks were first skipped; empty if none were.
  const std::string& damage() const { return damage_; }

 private:
  void load(const Chunk& chunk);

  const Replay* replay_;
  std::size_t next_chunk_ = 0;
  bool loaded_ = false;
  sim::Tick tick_ = 0;
  Stretch stretch_;
  TrackCodec codec_;
  std::vector<Sample> samples_;
  Buffer players_, types_;
  std::string damage_;
};

}  // namespace tickmarch::server
