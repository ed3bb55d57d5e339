// What a replay's chunks hold, and the way to and from their bytes.
#pragma once

#include <array>
#include <memory>
#include <string>
#include <vector>

#include "tickmarch/server/replay/track.h"
#include "tickmarch/server/scenario/scenario.h"

namespace tickmarch::server {

inline constexpr std::size_t kMaxStoredTextBytes = 256;
inline constexpr std::size_t kMaxNotesInStretch = 4096;
inline constexpr std::size_t kMaxInputsInChunk = 1'000'000;  // orders, and again edits

// Indexed by the halves of a state in the track.
struct StateNames {
  std::vector<std::string> path, move;
};
StateNames current_state_names();

struct ReplayStart {
  std::shared_ptr<const Scenario> scenario;
  std::uint32_t simulation_version = sim::kSimulationVersion;
  std::string product_version;
  std::string mode = "sandbox";
  std::int64_t started_unix_s = 0;
  std::uint64_t hash = 0;
  std::vector<std::string> state_parts{sim::kStateParts.begin(), sim::kStateParts.end()};
  StateNames state_names = current_state_names();
};

enum class NoteKind : std::uint16_t { Joined, Left, Dropped, Resumed };

// Something that a player did besides ordering.
struct Note {
  sim::Tick tick = 0;
  NoteKind kind = NoteKind::Joined;
  sim::PlayerId player = 0;
  std::string name;

  friend bool operator==(const Note&, const Note&) = default;
};

struct UnitEvent {
  sim::Tick tick = 0;
  sim::Event event;
};

// About a second of play.
struct Stretch {
  ChunkLabel label;
  Script inputs;
  std::vector<std::uint64_t> hashes;  // after each step
  std::vector<std::uint16_t> part_hashes;
  std::vector<Note> notes;
  std::vector<UnitEvent> events;
  TrackPiece track;
};

Buffer encode_start(const ReplayStart& start);
Buffer encode_stretch(const Stretch& stretch);
Buffer encode_end(const std::string& reason);

// These take any bytes, and use memory in proportion to them. They check only what reading needs,
// since the limits of a simulation change with its version.
Result<ReplayStart> decode_start(Bytes payload);
Result<Stretch> decode_stretch(const ChunkLabel& label, Bytes payload);
Result<std::string> decode_end(Bytes payload);

}  // namespace tickmarch::server
