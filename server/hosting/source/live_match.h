#pragma once

#include <atomic>

#include "tickmarch/server/game/match/match.h"
#include "tickmarch/server/game/replay/prune.h"
#include "tickmarch/server/game/tick_phase.h"
#include "tickmarch/server/hosting/source/client_records.h"
#include "tickmarch/server/hosting/source/match_source.h"
#include "tickmarch/server/modes/bots/bot_seats.h"

namespace tickmarch::server {

struct LiveSettings {
  sim::Execution execution;
  std::filesystem::path replay_folder;  // empty records nothing
  ReplayLimits keep;                    // the folder is pruned as each match is prepared
  BotLevel bot_level = BotLevel::Hard;
  PhaseCallback watch;  // for timing the phases of a tick
  SpoolSettings spool{.live = true};
};

// A match and its bots at one tick, which any thread may encode.
struct MatchCopy {
  SavedMatch match;
  BotSeats bots;
};

// A simulated match, with the server's bots, its clients' records and the replay's file. Orders
// arrive in the unit ids of their player's view, and the errors are for that player.
class LiveMatch final : public MatchSource {
 public:
  // What has built up beside the simulation. It starts out empty, unless the match is resumed.
  struct History {
    std::vector<ReplaySeat> seats;  // who played before the match was saved
    std::filesystem::path file;     // the replay; nothing is written to it until `release` is set
    std::shared_ptr<std::atomic<bool>> release = std::make_shared<std::atomic<bool>>(false);
  };

  // The match and its bots are shared only in offline play, where the game may read them between
  // turns.
  LiveMatch(std::shared_ptr<Match> match, std::shared_ptr<BotSeats> bots, LiveSettings settings,
            History history);

  TeamFrame team_frame(sim::TeamId team) const override;
  std::span<const std::int32_t> player_fields(sim::PlayerId player) const override {
    return simulation().player_fields(player);
  }
  net::PlayerStatus player_status(sim::PlayerId player) const override;
  net::HeightMap heights() const override;
  net::MatchInfo info() const override;
  sim::ThreadPool& threads() override { return simulation().world().threads(); }
  void step() override;
  std::optional<ReplayEnd> ending() const override;
  LiveMatch* live() override { return this; }

  const Simulation& simulation() const { return match_->simulation(); }
  bool has_time_limit() const { return simulation().scenario().ticks < kMaxTicks; }
  const std::vector<ReplaySeat>& earlier_seats() const { return history_.seats; }
  RecordedClients earlier_clients() const { return recorded_clients(*match_); }
  // The mode's choices, and each player's options of them, player 1's first.
  LobbyRules lobby_rules() const;
  std::vector<std::vector<std::uint8_t>> picks() const;

  // Before the first step. Returns the file that the match is to be recorded to, if any.
  std::filesystem::path begin();
  // After begin(), and before the first step. Later calls do nothing.
  void open_replay();
  // Null unless it is recorded to the file that begin() gave.
  std::shared_ptr<Recorder> recorder();
  // For a match that is stopped before its end, so that a later release can go on from it.
  void save_into_replay();
  MatchCopy copy() const { return {match_->save(), *bots_}; }
  ClientRecords& records() { return records_; }
  void write_records() { records_.write(*match_); }
  // Writes to the replay, if there is one, at the present tick.
  void note(std::vector<Note> notes);

  // Queues an order for the next step, and returns its index in verdicts(). It fails if the order
  // names a unit that the player does not know as one that it may order.
  Result<std::size_t> submit(net::Order&& order, sim::PlayerId player);
  std::span<const Result<void>> verdicts() const { return match_->verdicts(); }  // of the last step
  Result<net::Inspection> inspect(const net::Request& request, sim::PlayerId player) const;
  // False once the player has surrendered or is defeated.
  bool is_playing(sim::PlayerId player) const;
  // Hands a player's army to a bot, or takes it back. A bot that was loaded keeps its seat until
  // begin().
  void set_bot(sim::PlayerId player, bool plays);

 private:
  const TeamView& view_of(sim::PlayerId player) const;

  std::shared_ptr<Match> match_;
  std::shared_ptr<BotSeats> bots_;
  LiveSettings settings_;
  History history_;
  ClientRecords records_;
};

LobbyRules lobby_rules_of(const game::ModeInfo& mode);
// The names sort by time. The random part lets several servers share a folder.
std::filesystem::path new_replay_in(const std::filesystem::path& folder);

// Creates the folder if need be, and tries writing a file in it.
Result<void> check_replay_folder(const std::filesystem::path& folder);

// Each match plays the scenario. A match from a lobby has that lobby's teams and picks, and its own
// seed.
RotationEntry scenario_entry(Scenario scenario, LiveSettings settings);
// Goes on from a tick of the replay, by default its last, and with the mode and the rules that it
// had, unless others are given. It prunes no replays.
RotationEntry resumed_entry(std::filesystem::path replay, std::optional<sim::Tick> tick,
                            LiveSettings settings, std::optional<game::ModeInfo> mode = {},
                            SharedRules rules = {});

}  // namespace tickmarch::server
