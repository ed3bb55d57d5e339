// A match that another program steps: a Match with its bots, which takes orders in the ids of their
// player's view, and can begin again. It does all its work on the caller's thread.
#pragma once

#include "tickmarch/server/game/match/match.h"
#include "tickmarch/server/library/prepared_scenario.h"
#include "tickmarch/server/modes/bots/bot_seats.h"

namespace tickmarch::server {

std::string seat_name(sim::PlayerId player, bool is_bot);

class LocalMatch {
 public:
  static Result<LocalMatch> create(const PreparedScenario& prepared, std::uint64_t seed);
  // The bots that the replay has go on. If their memory is not there, they are new, and hard.
  static Result<LocalMatch> load(const Replay& replay, const ModeRegistry& modes,
                                 ResumeOptions options);
  // With the bots and the orders that wait, but not the recording.
  Result<LocalMatch> clone() const;
  // Ends any recording. The bots' seats get new bots. A failure changes nothing.
  Result<void> reset(std::uint64_t seed);

  LocalMatch(LocalMatch&&) noexcept = default;
  LocalMatch& operator=(LocalMatch&&) = delete;
  ~LocalMatch();

  // Nothing takes the seat back. The player must have a seat.
  Result<void> set_bot(sim::PlayerId player, std::optional<BotLevel> level);
  // Queues an order for the next step, and returns its index in verdicts(). To give one in the
  // simulation's ids, with no verdict here, use match().submit().
  std::size_t submit(sim::Order order, sim::PlayerId player);
  std::size_t waiting_orders() const { return waiting_.size(); }
  // One tick, unless the match is over. If the mode throws, it fails until the next reset.
  Result<void> step();
  // Hands over those of the last step, one for each submit() before it.
  void take_verdicts(std::vector<Result<void>>& verdicts);
  // Fails once the mode has thrown, since the state may then be anything.
  const Result<void>& health() const { return health_; }
  // For whoever steps match() itself, and catches what the mode throws.
  void set_failed(std::string_view error);

  SavedMatch save() const;
  // The recording ends with the match, or at stop_recording(), which returns any fault in writing.
  Result<void> record_to(const std::filesystem::path& file);
  Result<void> stop_recording();

  const Match& match() const { return match_; }
  Match& match() { return match_; }
  const Simulation& simulation() const { return match_.simulation(); }
  const BotSeats& bots() const { return bots_; }
  BotSeats& bots() { return bots_; }
  // What loading could not keep; empty if nothing.
  const std::string& lost() const { return lost_; }

 private:
  LocalMatch(Match match, BotSeats bots) : match_(std::move(match)), bots_(std::move(bots)) {}

  void end_recording(std::string reason);

  Match match_;
  BotSeats bots_;
  std::vector<Result<std::size_t>> waiting_;  // each order's index in the Match, or why it has none
  std::vector<Result<void>> verdicts_;
  Result<void> health_, written_;
  std::string lost_;
};

}  // namespace tickmarch::server
