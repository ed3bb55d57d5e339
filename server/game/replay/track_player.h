#pragma once

#include <array>
#include <span>
#include <string>
#include <vector>

#include "tickmarch/server/game/replay/replay.h"
#include "tickmarch/server/game/simulation.h"

namespace tickmarch::server {

// Plays the track of a replay, to which it keeps a reference. It needs neither the simulation nor
// the mode. After damage it goes on at the next full frame. Whatever the file says, what it shows
// fits Replay::start(): a living unit is on the map, with a listed type and a player up to
// sim::kMaxPlayers or kNeutral, and no field is missing.
class TrackPlayer {
 public:
  explicit TrackPlayer(const Replay& replay);
  TrackPlayer(TrackPlayer&&) = default;
  TrackPlayer& operator=(TrackPlayer&&) = default;

  // Goes to the first tick from `tick` on that can be shown; false if there is none.
  bool seek(sim::Tick tick);
  bool next() { return seek(tick_ + 1); }

  // As Simulation's, after a seek that succeeded and until the next. Places are within
  // kTrackTolerance. Without fog, every team is in `seen_by`.
  sim::Tick tick() const { return tick_; }
  UnitTable units() const;
  std::span<const std::int32_t> player_fields(sim::PlayerId player) const;
  std::span<const std::int32_t> player_status(sim::PlayerId player) const;
  const maps::Terrain& ground() const { return ground_; }
  std::span<const game::Event> events() const { return events_; }
  std::span<const ShownEffect> effects() const { return effects_; }
  // What was noted between the tick before and this one.
  std::span<const Note> notes() const { return notes_; }
  // Covers all that differs from the tick that was shown before, or at first from the map.
  std::span<const CellRect> ground_changes() const { return ground_changes_; }

  // Why ticks were first skipped; empty if none were.
  const std::string& damage() const { return damage_; }

 private:
  bool holds(sim::Tick tick) const { return loaded_ && tick <= stretch_.label.last_tick; }
  bool find(sim::Tick tick);
  Result<void> load(const Chunk& chunk);
  Result<void> reset_ground();
  void play_until(sim::Tick tick);
  void take_notes(sim::Tick tick);
  void unpack_units();
  void unpack_players();

  const Replay* replay_;
  std::size_t next_chunk_ = 0;
  bool loaded_ = false;
  sim::Tick tick_ = 0;
  Stretch stretch_;
  TrackDecoder decoder_;
  std::string damage_;

  std::vector<Coord> x_, y_, height_;
  Buffer players_, types_;
  std::vector<sim::PathState> path_states_;
  std::vector<sim::MoveState> move_states_;
  std::vector<std::uint16_t> generations_, seen_by_;
  std::vector<std::span<const std::int32_t>> fields_, status_;
  std::vector<std::int32_t> player_fields_;
  std::array<std::array<std::int32_t, kPlayerStatusCount>, sim::kMaxPlayers> player_status_{};
  std::vector<game::Event> events_;
  std::vector<ShownEffect> effects_;
  std::vector<Note> notes_;

  maps::Terrain ground_;
  bool ground_edited_ = false;
  std::size_t next_edit_ = 0;
  std::vector<CellRect> ground_changes_;
};

}  // namespace tickmarch::server
