// A turn is one visit of a match to the worker pool. The source, its Publisher and its input move
// into the Turn, one worker runs it, and they move out again with the report. Nothing else is
// shared between the threads, and all the code of a game mode runs inside some turn.
#pragma once

#include <bitset>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "tickmarch/server/hosting/room/publisher.h"
#include "tickmarch/server/hosting/source/live_match.h"

namespace tickmarch::server {

using PlayerSet = std::bitset<sim::kMaxPlayers>;  // bit 0 is player 1

struct PendingOrder {
  net::PeerId peer = 0;  // 0 for an order that the server gives in a player's name
  std::uint64_t number = 0;
  net::PlayerId player = 0;
  net::Order order;
  Result<void> verdict;
};

// What a room has gathered for its match since the last turn.
struct TurnInput {
  std::vector<Note> notes;
  std::vector<PendingOrder> orders;
  PlayerSet bots;   // whose armies the server's bots play
  TeamSet watched;  // the teams whose view has clients
  RecordChanges records{};
  bool saves = false;
};

// What the room may know of its match while the source is away.
struct MatchFacts {
  net::Tick tick = 0;
  std::optional<ReplayEnd> ending;
  bool is_live = false, has_time_limit = false;
  PlayerSet playing;
  std::size_t units = 0;
  std::uint32_t path_queue_depth = 0;
  std::size_t path_wait_p99_ticks = 0, path_wait_max_ticks = 0;
  std::shared_ptr<Recorder> recorder;
};

struct Turn {
  // Makes the source and its bots, unless that leaves the process too little memory or files.
  void prepare(const SourceFactory& make_source, const Lineup& lineup, net::Tolerance tolerance);
  // Opens the replay if it is not open, hands over the input, steps if `steps` is set, encodes the
  // watched views, and copies the match if the input asks for that.
  void play();

  std::unique_ptr<MatchSource> source;
  std::unique_ptr<Publisher> publisher;
  TurnInput input;  // has orders only if the turn steps; they come back with their verdicts
  bool steps = false;

  std::optional<net::MatchInfo> info;  // set by prepare()
  MatchFacts facts;
  Publication publication;                 // set by play()
  std::optional<Result<MatchCopy>> saved;  // likewise; a copy that fails does not end the match
  std::optional<std::string> failure;      // neither call throws
};

}  // namespace tickmarch::server
