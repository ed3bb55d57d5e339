#include "tickmarch/server/hosting/room/match_runner.h"

#include <algorithm>

#include "tickmarch/net/session/messages.h"
#include "tickmarch/server/hosting/base/attempt.h"
#include "tickmarch/server/hosting/stats/durations.h"

namespace tickmarch::server {

void MatchRunner::prepare(const SourceFactory& make_source, Lineup lineup, bool in_background) {
  preparing_ = std::async(in_background ? std::launch::async : std::launch::deferred, make_source,
                          std::move(lineup));
}

bool MatchRunner::is_preparing() const {
  return preparing_.valid() &&
         preparing_.wait_for(std::chrono::seconds(0)) == std::future_status::timeout;
}

Result<bool> MatchRunner::poll(bool waits) {
  if (preparing_.valid() && (waits || !is_preparing())) {
    Result<void> taken;
    const Result<void> returned = attempt([&] { taken = take_source(); });
    if (!returned || !taken) failure_ = returned ? taken.error() : returned.error();
  }
  if (failure_) return fail(*failure_);
  return source_ != nullptr;
}

Result<void> MatchRunner::take_source() {
  Result<std::unique_ptr<MatchSource>> made = preparing_.get();
  if (!made) return fail(made.error());
  info_ = (*made)->info();
  if (auto valid = net::validate(info_); !valid) return valid;
  tick_ = (*made)->snapshot(0).frame.tick;
  source_ = std::move(*made);
  return {};
}

void MatchRunner::begin() {
  if (live()) replay_file_ = live()->begin();
  has_begun_ = true;
}

bool MatchRunner::step() {
  if (!source_) return false;
  source_->step();
  tick_ = source_->snapshot(0).frame.tick;
  return true;
}

ReplayEnd MatchRunner::with_standing(ReplayEnd ending) const {
  if (ending.result_json.empty() && has_begun_ && !failure_ && live()) {
    ending.result_json = live()->simulation().result_json(ending.reason);
  }
  return ending;
}

std::unique_ptr<Recorder> MatchRunner::finish(const ReplayEnd& ending) {
  LiveMatch* match = live();
  const std::unique_ptr<MatchSource> source = std::move(source_);
  return match ? match->finish(ending) : nullptr;
}

void MatchRunner::note(NoteKind kind, net::PlayerId player, std::string name,
                       std::string text) const {
  if (!has_begun_ || recorder() == nullptr) return;
  recorder()->note({tick_, kind, player, std::move(name), std::move(text)});
}

void MatchRunner::measure(MatchStatus& status) const {
  if (!source_) return;
  const std::span<const net::PlayerId> owners = source_->snapshot(0).frame.player;
  status.units = owners.size() - std::ranges::count(owners, 0);
  if (!live()) return;
  const sim::PathStats paths = live()->simulation().world().path_stats();
  status.path_queue_depth = paths.queue_depth;
  status.path_wait_p99_ticks = percentile(paths.waits, 0.99);
  status.path_wait_max_ticks = percentile(paths.waits, 1);
}

}  // namespace tickmarch::server
