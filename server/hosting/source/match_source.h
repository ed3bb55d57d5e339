// What a server shows its clients: a match that is being played, or one from a replay.
#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <optional>

#include "tickmarch/net/host.h"
#include "tickmarch/server/game/replay/recorder.h"
#include "tickmarch/server/game/replay/replay.h"

namespace tickmarch::server {

// One tick as some clients may know it.
struct Snapshot {
  net::Frame frame;
  net::Bytes terrain;
  std::span<const CellRect> terrain_changes;
  std::span<const game::Event> events;
};

// What these return is valid until the next step.
class SnapshotSource {
 public:
  virtual ~SnapshotSource() = default;

  // Team 0 sees everything. Others are asked for only under fog.
  virtual Snapshot snapshot(sim::TeamId team) const = 0;
  virtual std::span<const std::int32_t> player_fields(sim::PlayerId /*player*/) const { return {}; }
};

// One thread at a time uses a stage, but not always the same one. An exception ends its match.
class MatchSource : public SnapshotSource {
 public:
  // The server fills in the players' names and the speed.
  virtual net::MatchInfo info() const = 0;
  virtual void step() = 0;
  // Set once it is over.
  virtual std::optional<ReplayEnd> ending() const = 0;
  // The result of a match that is cut short, as JSON; empty if it has nothing to tell.
  virtual std::string standing(const std::string& /*reason*/) const { return {}; }
  // Of the last step, for a stage that brings its own chat.
  virtual std::span<const Note> notes() const { return {}; }

  // Whether it goes on to its end when everyone has left.
  virtual bool plays_out() const { return false; }
  // Who had the seats of a match that began earlier.
  virtual std::vector<ReplaySeat> earlier_seats() const { return {}; }
  virtual sim::PathStats path_stats() const { return {}; }

  // Before the first step. Returns the file that it is recorded to, if any.
  virtual std::filesystem::path begin() { return {}; }
  virtual Recorder* recorder() { return nullptr; }
  // The recorder, if any, is still writing.
  virtual std::unique_ptr<Recorder> finish(const ReplayEnd& /*ending*/) { return nullptr; }

  // Ids are those of the player's snapshot. Errors are in words for the player.
  virtual Result<void> submit(net::Order&& /*order*/, sim::PlayerId /*player*/) {
    return fail("this is a replay");
  }
  virtual Result<net::Inspection> inspect(net::UnitId /*unit*/, sim::PlayerId /*player*/) const {
    return fail("this is a replay");
  }
  // Until the player surrenders or is defeated.
  virtual bool playing(sim::PlayerId /*player*/) const { return false; }
  virtual void set_bot(sim::PlayerId /*player*/, bool /*plays*/) {}
};

struct Lineup {
  std::uint64_t match = 1;         // counts a server's matches
  std::vector<sim::TeamId> teams;  // player 1's first; empty without a lobby
};

// Called for each match, on a thread of its own, and perhaps for several at once.
using SourceFactory = std::function<Result<std::unique_ptr<MatchSource>>(const Lineup&)>;

struct RotationEntry {
  std::string map_name;
  SourceFactory make_source;
  bool fog = false;  // a lobby needs to know before there is a stage
};

// Each shows the replay's track from a tick on.
SourceFactory replay_stages(std::filesystem::path replay, sim::Tick tick);

}  // namespace tickmarch::server
