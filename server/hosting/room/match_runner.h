#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <utility>

#include "tickmarch/server/hosting/base/worker_pool.h"
#include "tickmarch/server/hosting/room/turn.h"
#include "tickmarch/server/hosting/stats/status.h"

namespace tickmarch::server {

// Owns a room's match source, and lends it to the worker pool for one Turn at a time: to be
// prepared, to play, and at last to be destroyed. Meanwhile it gathers the next turn's input, and
// answers from the facts of the last, so no call waits for the match. It belongs to the server's
// thread, and knows nothing of clients or of clocks.
class MatchRunner {
 public:
  // What a turn of play brought back.
  struct Played {
    net::Tick first_tick = 0;  // whose step applies the orders
    std::vector<PendingOrder> orders;
    bool stepped = false;
    Publication publication;
    WorkerPool::Timing timing;
    std::optional<Result<MatchCopy>> saved{};
  };

  // The pool must outlive it.
  explicit MatchRunner(WorkerPool& pool, net::Tolerance tolerance = {})
      : pool_(pool), tolerance_(tolerance) {}

  // `map` is as for WorkerPool::submit().
  void prepare(SourceFactory make_source, Lineup lineup, PlayerSet bots = {},
               const sim::Setup* map = nullptr);
  // Whether the source has been prepared. The error is why it could not be.
  Result<bool> poll(bool waits = false);
  void begin();

  // These are input for the next turn. Notes are dropped unless the match is running.
  void submit(PendingOrder order) { input_.orders.push_back(std::move(order)); }
  void note(NoteKind kind, net::PlayerId player, std::string name, std::string text = {});
  // Hands a player's army to a bot, or takes it back. False if that changes nothing.
  bool set_bot(net::PlayerId player, bool plays);
  void change_records(RecordChanges changes);
  // Only for a live match.
  void ask_for_save() { input_.saves = true; }
  bool has_notes() const { return !input_.notes.empty(); }

  // Starts a turn of play. The source must be here.
  void play(bool steps, TeamSet watched = {});
  // Takes the source back if its turn of play is done. The match may then have a failure().
  std::optional<Played> collect();
  // Whether it has had a turn since begin(). That one only opens the replay, so that the replay can
  // be finished whichever step is stuck.
  bool has_played() const { return has_played_; }

  // Whether the source is with the pool, for any kind of turn.
  bool is_away() const { return task_ != nullptr; }
  bool is_playing_turn() const { return is_away() && job_ == Job::Play; }
  bool is_preparing() const { return is_away() && job_ == Job::Prepare; }
  // For how long the present turn has computed or been blocked, since a call first saw it running.
  // The time that a busy machine kept it from a core is left out.
  net::Duration time_running(net::Time now);
  // Gives up on a turn that does not return. The source is lost, and the match has failed.
  void abandon(std::string why);

  // Gives an ending that has no result the players' standing, if the match can tell it.
  ReplayEnd with_standing(ReplayEnd ending) const;
  // Takes back the orders that no turn has judged.
  std::vector<PendingOrder> withdraw_orders() { return std::exchange(input_.orders, {}); }
  // Not during a turn of play. Returns the recorder, if any, which is still writing. A match that
  // `may_go_on` leaves a save in its replay.
  std::shared_ptr<Recorder> finish(const ReplayEnd& ending, bool may_go_on = false);
  // After finish(), call this until is_gone(). The pool destroys the source.
  void dispose();
  bool is_gone() const { return !is_away() && !source_; }
  // The source may be inconsistent after an exception, so it is not asked for a standing.
  void set_failed(std::string why) { failure_ = std::move(why); }

  // Both are null unless the source is here and unfinished. live() is also null for a replay.
  const MatchSource* source() const { return is_finished_ ? nullptr : source_.get(); }
  LiveMatch* live() const { return source() ? source_->live() : nullptr; }

  bool has_begun() const { return has_begun_; }
  const std::optional<std::string>& failure() const { return failure_; }
  const net::MatchInfo& info() const { return info_; }
  // As of the last turn that returned.
  const MatchFacts& facts() const { return facts_; }
  net::Tick tick() const { return facts_.tick; }
  const std::filesystem::path& replay_file() const { return replay_file_; }
  // Fills in the figures of units and of the path queue.
  void measure(MatchStatus& status) const;

 private:
  enum class Job : std::uint8_t { Prepare, Play, Destroy };

  void lend(Job job, std::shared_ptr<Turn> turn, std::function<void(Turn&)> work,
            const sim::Setup* map = nullptr);
  std::shared_ptr<Turn> take_back();

  WorkerPool& pool_;
  net::Tolerance tolerance_;
  // Both are null while it is away.
  std::unique_ptr<MatchSource> source_;
  std::unique_ptr<Publisher> publisher_;
  // Both are set while it is away. The turn is the worker's until the task is done.
  std::shared_ptr<WorkerPool::Task> task_;
  std::shared_ptr<Turn> turn_;
  Job job_ = Job::Prepare;
  std::optional<net::Time> running_since_;

  TurnInput input_;
  MatchFacts facts_;
  std::optional<std::string> failure_;
  net::MatchInfo info_;
  std::filesystem::path replay_file_;
  bool has_begun_ = false, has_played_ = false, is_finished_ = false;
};

}  // namespace tickmarch::server
