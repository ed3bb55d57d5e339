// Reads a replay, which may be cut short, damaged or still growing. docs/replays.md has the format.
//
// A replay is a start chunk, then a "stretch" for about each second of play, then an end chunk. A
// stretch holds two records. The log is the input and a hash for each tick, which LogPlayer
// simulates again exactly. The track is the units' keyframed state, which TrackPlayer shows without
// simulating. Snapshots lie between the stretches, so that LogPlayer need not begin at the start.
// Recorder writes them all. Every file is untrusted: damage is reported, and never crashes a
// reader.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "tickmarch/server/game/replay/roster.h"

namespace tickmarch::server {

// What `replay info` prints.
struct ReplaySummary {
  sim::Tick ticks = 0;
  std::optional<std::uint64_t> hash;  // of the last tick
  std::uint64_t orders = 0, edits = 0;
  std::uint64_t snapshots = 0, snapshot_bytes = 0;
  std::vector<ReplaySeat> players;
  std::optional<ReplayEnd> end;  // missing after a crash
  std::vector<std::string> damage;
};

inline constexpr std::size_t kMaxTimelinePoints = 4096;
inline constexpr std::size_t kMaxTimelineMarks = 50'000;  // notes, and again notices

// A whole match at a glance, for graphs and marks.
struct Timeline {
  struct Point {
    sim::Tick tick = 0;
    std::vector<std::int32_t> player_fields;  // player 1's, then player 2's...
    // How many units each player has lost since the point before; player 1's first.
    std::array<std::uint32_t, sim::kMaxPlayers> removed{};
  };

  std::vector<Point> points;  // from its first tick, a second apart, or more in a long match
  std::vector<Note> notes;
  std::vector<UnitEvent> notices;  // the events that are the mode's own
  std::vector<TrackEffect> reveals;
};

class Replay {
 public:
  // Fails only for what is no replay at all. Errors begin with the path.
  static Result<Replay> open(const std::filesystem::path& file);
  static Result<Replay> from_bytes(Buffer bytes);

  std::uint64_t size() const { return file_.size(); }
  // Missing if the file is cut there, or damaged both there and in the copy at its end.
  const std::optional<ReplayStart>& start() const { return start_; }
  // All that the file holds, also those that are out of order.
  const std::vector<Chunk>& chunks() const { return file_.chunks(); }
  // In order of tick, with gaps where chunks are lost.
  const std::vector<Chunk>& stretches() const { return stretches_; }
  sim::Tick first_tick() const { return start_ ? start_->first_tick() : 0; }
  sim::Tick last_tick() const {
    return stretches_.empty() ? first_tick() : stretches_.back().last_tick;
  }
  Result<Stretch> read(const Chunk& stretch) const;
  const ChunkFile& file() const { return file_; }

  // In order of tick. Each comes after the stretch that ends at its tick.
  const std::vector<Chunk>& snapshots() const { return snapshots_; }
  // Most are packed against the one before, so pass that as `earlier` if it is at hand.
  Result<Buffer> read_snapshot(std::size_t index, Bytes earlier = {}) const;
  // The last at that tick; nothing if the match was not saved there.
  Result<std::optional<Save>> save_at(sim::Tick tick) const;
  // Whoever held each seat last in the whole file, with the host's data as of that tick. It reads
  // only from the snapshots before those two.
  Result<Roster> roster_at(sim::Tick tick) const;
  // Whether the checksums hold for all that comes before that offset.
  bool is_intact_before(std::uint64_t offset) const;

  // These read and check every chunk, but simulate nothing and decode no motion.
  ReplaySummary summarise() const;
  Timeline timeline() const;

 private:
  explicit Replay(ChunkFile file);

  // It takes in all that can be read, and returns the first fault.
  Result<void> read_roster(sim::Tick until, Roster& roster) const;

  ChunkFile file_;
  std::optional<ReplayStart> start_;
  std::uint64_t start_offset_ = 0;
  std::vector<Chunk> stretches_, snapshots_;
  std::vector<std::string> damage_;
};

std::string hash_text(std::uint64_t hash);

}  // namespace tickmarch::server
