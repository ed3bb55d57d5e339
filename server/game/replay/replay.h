// Reads a replay, which may be cut short, damaged or still growing. docs/replays.md has the format.
//
// A replay is a start chunk, then a "stretch" for about each second of play, then an end chunk. A
// stretch holds two records. The log is the input and a hash for each tick, which LogPlayer
// simulates again exactly. The track is the units' keyframed state, which TrackPlayer shows without
// simulating. Recorder writes both. Every file is untrusted: damage is reported, and never crashes
// a reader.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "tickmarch/server/game/replay/contents.h"

namespace tickmarch::server {

// The last person to take a seat, or its bot if no person ever did.
struct ReplaySeat {
  sim::PlayerId player = 0;
  std::string name;
  bool bot = false;

  friend bool operator==(const ReplaySeat&, const ReplaySeat&) = default;
};

// What `replay info` prints.
struct ReplaySummary {
  sim::Tick ticks = 0;
  std::optional<std::uint64_t> hash;  // of the last tick
  std::uint64_t orders = 0, edits = 0;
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

  std::uint64_t size() const { return file_.size(); }
  // Missing if the file is cut there, or damaged both there and in the copy at its end.
  const std::optional<ReplayStart>& start() const { return start_; }
  // All that the file holds, also those that are out of order.
  const std::vector<Chunk>& chunks() const { return file_.chunks(); }
  // In order of tick, with gaps where chunks are lost.
  const std::vector<Chunk>& stretches() const { return stretches_; }
  sim::Tick first_tick() const { return start_ ? start_->scenario->first_tick() : 0; }
  sim::Tick last_tick() const {
    return stretches_.empty() ? first_tick() : stretches_.back().last_tick;
  }
  Result<Stretch> read(const Chunk& stretch) const;

  // These read and check every chunk, but simulate nothing and decode no motion.
  ReplaySummary summarise() const;
  Timeline timeline() const;

 private:
  explicit Replay(ChunkFile file);

  ChunkFile file_;
  std::optional<ReplayStart> start_;
  std::uint64_t start_offset_ = 0;
  std::vector<Chunk> stretches_;
  std::vector<std::string> damage_;
};

std::string hash_text(std::uint64_t hash);

}  // namespace tickmarch::server
