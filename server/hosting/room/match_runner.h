#pragma once

#include <filesystem>
#include <future>
#include <memory>
#include <optional>
#include <string>

#include "tickmarch/server/hosting/source/live_match.h"
#include "tickmarch/server/hosting/stats/status.h"

namespace tickmarch::server {

// Owns a room's match source: prepares it on another thread, then begins, steps and finishes it.
// What the room reports of the match, such as its tick, stays readable after the source is gone.
// It knows nothing of clients or of time: Room decides when to step, and sends the snapshots.
class MatchRunner {
 public:
  // If not `in_background`, the work is done by the first poll().
  void prepare(const SourceFactory& make_source, Lineup lineup, bool in_background);
  // Whether the source is ready. The error is why it could not be made.
  Result<bool> poll(bool waits = false);
  // While this holds, destroying the runner would block.
  bool is_preparing() const;

  void begin();
  // False if there is no source to step.
  bool step();
  // Gives an ending that has no result the players' standing, if the match can tell it.
  ReplayEnd with_standing(ReplayEnd ending) const;
  // Destroys the source. Returns its recorder, if any, which is still writing.
  std::unique_ptr<Recorder> finish(const ReplayEnd& ending);
  // The source may be inconsistent after an exception, so it is not asked for a standing.
  void set_failed(std::string why) { failure_ = std::move(why); }

  // Both are null before the source is ready and after finish(). live() is also null for a replay.
  const MatchSource* source() const { return source_.get(); }
  LiveMatch* live() const { return source_ ? source_->live() : nullptr; }
  Recorder* recorder() const { return live() ? live()->recorder() : nullptr; }
  // Writes to the replay, while the match runs and has one.
  void note(NoteKind kind, net::PlayerId player, std::string name, std::string text = {}) const;

  bool has_begun() const { return has_begun_; }
  const std::optional<std::string>& failure() const { return failure_; }
  const net::MatchInfo& info() const { return info_; }
  net::Tick tick() const { return tick_; }
  const std::filesystem::path& replay_file() const { return replay_file_; }
  // Fills in the figures of units and of the path queue.
  void measure(MatchStatus& status) const;

 private:
  Result<void> take_source();

  std::future<Result<std::unique_ptr<MatchSource>>> preparing_;
  std::unique_ptr<MatchSource> source_;
  std::optional<std::string> failure_;
  net::MatchInfo info_;
  net::Tick tick_ = 0;
  std::filesystem::path replay_file_;
  bool has_begun_ = false;
};

}  // namespace tickmarch::server
