// What a replay's chunks hold. encode.cpp and decode.cpp convert these to and from the FlatBuffers
// of replay.fbs.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "tickmarch/server/game/replay/track.h"
#include "tickmarch/server/game/replay/track_effects.h"
#include "tickmarch/server/game/scenario/scenario.h"
#include "tickmarch/server/mode.h"

namespace tickmarch::server {

inline constexpr std::size_t kMaxStoredTextBytes = 1024;     // a name, a reason or a line of chat
inline constexpr std::size_t kMaxStoredJsonBytes = 4 << 20;  // the rules, or the result
inline constexpr std::size_t kMaxNotesInStretch = 4096;
inline constexpr std::size_t kMaxHostDataBytes = 128;
inline constexpr std::size_t kMaxInputsInChunk = 2'000'000;  // orders, and again edits
// Of a scripted mode: its files, the text of them all, and the name of each.
inline constexpr std::size_t kMaxStoredScriptFiles = 64, kMaxStoredScriptBytes = 1 << 20,
                             kMaxStoredScriptNameBytes = 128;
inline constexpr std::size_t kMaxStoredChoices = 64;  // of a mode, and again the options of each

// Raise it when the same state comes to be saved as other bytes. Older snapshots are then passed
// over: a replay is simulated from its start, and a save goes on from its situation.
inline constexpr std::uint32_t kSnapshotLayout = 1;

// So many snapshots in a row may each be packed against the one before, the full one included.
inline constexpr std::size_t kMaxSnapshotChain = 32;

// Indexed by the values of sim::PathState and sim::MoveState in the track.
struct StateNames {
  std::vector<std::string> path, move;
};
StateNames current_state_names();

// All that a viewer needs to know of a match before its first tick.
struct ReplayStart {
  // Read from a file, its rules have only `json` and `elevations`, and its mode has no
  // functions.
  std::shared_ptr<const Scenario> scenario;
  int player_count = 0;
  std::uint32_t simulation_version = sim::kSimulationVersion;
  std::string product_version;
  std::int64_t started_unix_s = 0;
  std::uint64_t hash = 0;
  std::vector<std::string> state_parts{sim::kStateParts.begin(), sim::kStateParts.end()};
  StateNames state_names = current_state_names();
  std::uint32_t snapshot_layout = kSnapshotLayout;
  // If set, the file begins at this tick with a snapshot, as a save does.
  std::optional<sim::Tick> snapshot_tick{};

  sim::Tick first_tick() const { return snapshot_tick.value_or(scenario->first_tick()); }
};

enum class NoteKind : std::uint16_t {
  Joined,    // a person takes the seat; those who come from the lobby do so at tick 0
  Left,      // for good
  Dropped,   // the connection is lost
  Resumed,   // and is back
  Bot,       // a bot takes the seat, from the start or for a person who has gone
  Chat,      // to all
  TeamChat,  // to the player's team; with player 0, among the spectators
  Paused,    // `text` may say why
  Unpaused,
};

// Something that a player did besides ordering. Player 0 is a spectator, or the server.
struct Note {
  sim::Tick tick = 0;
  NoteKind kind = NoteKind::Joined;
  sim::PlayerId player = 0;
  std::string name, text;

  friend bool operator==(const Note&, const Note&) = default;
};

// The last person to take a seat, or its bot if no person ever did.
struct ReplaySeat {
  sim::PlayerId player = 0;
  std::string name;
  bool bot = false;

  friend bool operator==(const ReplaySeat&, const ReplaySeat&) = default;
};

// See Match::set_host_data().
struct HostData {
  sim::Tick tick = 0;
  std::uint8_t id = 0;
  Buffer bytes;
};

// In these two, `tick` is the first at which the change is visible.
struct UnitEvent {
  sim::Tick tick = 0;
  game::Event event;
};
struct GroundEdit {
  sim::Tick tick = 0;
  maps::Edit edit;
};

// These give "unknown" for a value that only a later release, or a damaged file, can have.
std::string_view name_at(const auto& names, auto value) {
  const auto index = static_cast<std::size_t>(value);
  return index < names.size() ? std::string_view(names[index]) : "unknown";
}
std::string_view name_of(NoteKind kind);
std::string_view name_of(sim::OrderKind kind, const game::ModeInfo& mode);
std::string_view name_of(game::EventKind kind, const game::ModeInfo& mode);
std::string_view effect_name(std::uint16_t kind, const game::ModeInfo& mode);

inline constexpr std::size_t kPlayerStatusRow = std::size_t{kPlayerStatusCount} * sim::kMaxPlayers;

// One chunk of play: about a second of the log and the track. During a pause it has only notes.
struct Stretch {
  ChunkLabel label;
  Script inputs;
  std::vector<std::uint64_t> hashes;       // after each step
  std::vector<std::uint16_t> part_hashes;  // the low bits of each part, to say which diverged
  std::vector<Note> notes;
  std::vector<UnitEvent> events;
  std::vector<GroundEdit> edits;  // the script's and the mode's
  // A row for each tick from the first to the last, with player 1's fields, then player 2's...
  std::vector<std::int32_t> player_fields;
  Buffer ground;  // if the label is full: how it differs from the map's, at the first tick
  TrackPiece track;
  // A row for each tick likewise, with one PlayerStatus of every possible player, then the next...
  // It may be empty for all zeros.
  std::vector<std::int32_t> player_status{};
  std::vector<TrackEffect> effects{};
  std::vector<HostData> host_data{};
  std::vector<ReplaySeat> seats{};  // only before a snapshot: all of them, at the last tick

  // Each gives one row.
  std::span<const std::int32_t> player_fields_at(sim::Tick tick) const;
  std::span<const std::int32_t> player_status_at(sim::Tick tick) const;
};

// What a save has besides its snapshot.
struct Save {
  Situation situation;
  Buffer bots;
};

struct ReplayEnd {
  std::string reason;
  std::string result_json;  // empty if the match was stopped before it had an outcome
};

Buffer encode_start(const ReplayStart& start);
// Fills `block_starts` for pack_chunk().
Buffer encode_stretch(const Stretch& stretch, std::vector<std::size_t>* block_starts = nullptr);
Buffer encode_save_chunk(const Save& save);
Buffer encode_end(const ReplayEnd& end);

// These accept any bytes, and use memory in proportion to them. They check only what reading needs,
// since the limits of a simulation change with its version.
Result<ReplayStart> decode_start(Bytes payload);
Result<Stretch> decode_stretch(const ChunkLabel& label, Bytes payload);
Result<Save> decode_save_chunk(Bytes payload);
Result<ReplayEnd> decode_end(Bytes payload);

}  // namespace tickmarch::server
