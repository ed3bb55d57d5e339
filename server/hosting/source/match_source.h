// Where a room's match comes from: a simulation (LiveMatch), or a replay that is played back. A
// source only steps and gives frames. Clients, seats and the clock are left to the room.
#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <optional>

#include "tickmarch/net/host.h"
#include "tickmarch/server/game/replay/replay.h"
#include "tickmarch/server/game/replay/task_queue.h"
#include "tickmarch/server/game/view/team_views.h"
#include "tickmarch/sim/base/thread_pool.h"

namespace tickmarch::sim {
struct Setup;
}

namespace tickmarch::server {

class MapCache;

// One tick of a match, as one team may know it. It points into its source until the next step.
struct TeamFrame {
  net::Frame frame;
  net::Bytes terrain;                         // the whole map, a byte for each cell
  std::span<const CellRect> terrain_changes;  // in this tick
  std::span<const game::Event> events;
  std::span<const game::Effect> effects{};
};

class LiveMatch;

// One thread at a time uses a source, but not always the same one. An exception ends its match.
class MatchSource {
 public:
  virtual ~MatchSource() = default;

  // The room fills in the players' names and the speed.
  virtual net::MatchInfo info() const = 0;
  // Those of a 3D level, which never change.
  virtual net::HeightMap heights() const = 0;
  // Team 0 sees everything. Other teams are asked for only under fog. Several threads may call this
  // at once.
  virtual TeamFrame team_frame(sim::TeamId team) const = 0;
  virtual std::span<const std::int32_t> player_fields(sim::PlayerId player) const = 0;
  virtual net::PlayerStatus player_status(sim::PlayerId /*player*/) const { return {}; }
  // For parallel loops during a turn. A small match should leave them alone.
  virtual sim::ThreadPool& threads() = 0;
  virtual void step() = 0;
  // Set once the match is over.
  virtual std::optional<ReplayEnd> ending() const = 0;
  // The lines that a replay has recorded for the last step.
  virtual std::span<const net::Chat> chat() const { return {}; }
  // Null unless the match is simulated, and so can take orders and be recorded.
  virtual LiveMatch* live() { return nullptr; }
};

// What a server gives each match that a factory makes for it.
struct Lineup {
  std::uint64_t match = 1;         // counts a server's matches
  std::vector<sim::TeamId> teams;  // as the lobby chose them, player 1's first; empty with no lobby
  // The threads that all matches share. If they are null, the match starts its own.
  sim::Executor* executor = nullptr;
  ReplayThreads replay_threads;
  std::shared_ptr<MapCache> maps;                  // if it is null, the match prepares its own map
  std::vector<std::vector<std::uint8_t>> picks{};  // like `teams`, each seat's LobbySeat::picks
};

// Called once for each match, on the worker pool, and perhaps for several matches at once.
using SourceFactory = std::function<Result<std::unique_ptr<MatchSource>>(const Lineup&)>;

// What a game mode asks of its lobby.
struct LobbyRules {
  std::vector<net::Choice> choices;
  bool co_op = false;

  friend bool operator==(const LobbyRules&, const LobbyRules&) = default;
};

// One of the matches that a server hosts in turn. A lobby needs the name, the fog and its rules
// before the source exists.
struct RotationEntry {
  std::string map_name;
  SourceFactory make_source;
  bool fog = false;
  std::shared_ptr<const sim::Setup> setup;  // if it is set, a lobby prepares its map ahead
  LobbyRules lobby_rules{};
};

// Plays back a replay's track from a tick on.
RotationEntry replay_entry(std::filesystem::path replay, sim::Tick tick);

}  // namespace tickmarch::server
