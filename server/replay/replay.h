// A replay on disk, which may be cut short, damaged, or still growing.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "tickmarch/server/replay/contents.h"

namespace tickmarch::server {

struct ReplaySummary {
  sim::Tick ticks = 0;
  std::optional<std::uint64_t> hash;  // of the last tick
  std::uint64_t orders = 0, edits = 0;
  std::vector<Note> players;              // the last to take each seat
  std::optional<std::string> end_reason;  // missing after a crash
  std::vector<std::string> damage;
};

class Replay {
 public:
  // Fails only for what is no replay at all. Errors begin with the path.
  static Result<Replay> open(const std::filesystem::path& file);

  std::uint64_t size() const { return file_.size(); }
  // Missing if the file is cut or damaged there.
  const std::optional<ReplayStart>& start() const { return start_; }
  // In order of tick, with gaps where chunks are lost.
  const std::vector<Chunk>& stretches() const { return stretches_; }
  sim::Tick last_tick() const { return stretches_.empty() ? 0 : stretches_.back().last_tick; }
  Result<Stretch> read(const Chunk& stretch) const;

  // Reads and checks every chunk, but simulates nothing.
  ReplaySummary summarise() const;

 private:
  explicit Replay(ChunkFile file);

  ChunkFile file_;
  std::optional<ReplayStart> start_;
  std::vector<Chunk> stretches_;
  std::vector<std::string> damage_;
};

std::string hash_text(std::uint64_t hash);

}  // namespace tickmarch::server
