#include "tickmarch/server/hosting/room/match_runner.h"

#include <algorithm>

#include "tickmarch/server/hosting/base/attempt.h"

namespace tickmarch::server {

void MatchRunner::lend(Job job, std::shared_ptr<Turn> turn, std::function<void(Turn&)> work,
                       const sim::Setup* map) {
  using enum WorkerPool::Kind;
  turn->source = std::move(source_);
  turn->publisher = std::move(publisher_);
  task_ = pool_.submit(
      job == Job::Prepare ? Preparation : Tick, [turn, work = std::move(work)] { work(*turn); },
      map);
  turn_ = std::move(turn);
  job_ = job;
  running_since_.reset();
}

std::shared_ptr<Turn> MatchRunner::take_back() {
  task_.reset();
  source_ = std::move(turn_->source);
  publisher_ = std::move(turn_->publisher);
  if (turn_->failure) {
    failure_ = std::move(turn_->failure);
  } else if (source_ && !is_finished_) {
    facts_ = std::move(turn_->facts);
    if (turn_->info) info_ = std::move(*turn_->info);
  }
  return std::move(turn_);
}

void MatchRunner::prepare(SourceFactory make_source, Lineup lineup, PlayerSet bots,
                          const sim::Setup* map) {
  auto turn = std::make_shared<Turn>();
  turn->input.bots = bots;
  lend(
      Job::Prepare, std::move(turn),
      [make = std::move(make_source), lineup = std::move(lineup),
       tolerance = tolerance_](Turn& lent) { lent.prepare(make, lineup, tolerance); },
      map);
}

Result<bool> MatchRunner::poll(bool waits) {
  if (is_preparing() && waits) pool_.wait(*task_);
  if (is_preparing() && task_->is_done()) take_back();
  if (failure_) return fail(*failure_);
  return source_ != nullptr;
}

void MatchRunner::begin() {
  if (live()) replay_file_ = live()->begin();
  has_begun_ = true;
}

void MatchRunner::note(NoteKind kind, net::PlayerId player, std::string name, std::string text) {
  if (!has_begun_ || is_finished_ || !facts_.is_live) return;
  input_.notes.push_back({0, kind, player, std::move(name), std::move(text)});
}

bool MatchRunner::set_bot(net::PlayerId player, bool plays) {
  const bool changes = input_.bots[player - 1] != plays;
  input_.bots[player - 1] = plays;
  return changes;
}

void MatchRunner::change_records(RecordChanges changes) {
  for (auto& [id, client] : changes) input_.records[id] = std::move(client);
}

void MatchRunner::play(bool steps, TeamSet watched) {
  auto turn = std::make_shared<Turn>();
  turn->input = std::exchange(input_, {.bots = input_.bots});
  // Only a step can judge an order, so any that there are wait for the next.
  if (!steps) input_.orders.swap(turn->input.orders);
  turn->input.watched = std::move(watched);
  turn->steps = steps;
  has_played_ = has_begun_;
  lend(Job::Play, std::move(turn), &Turn::play);
}

std::optional<MatchRunner::Played> MatchRunner::collect() {
  if (!is_playing_turn() || !task_->is_done()) return std::nullopt;
  Played played{.first_tick = tick(), .timing = task_->timing()};
  const std::shared_ptr<Turn> turn = take_back();
  played.orders = std::move(turn->input.orders);
  played.publication = std::move(turn->publication);
  played.stepped = turn->steps;
  played.saved = std::move(turn->saved);
  return played;
}

net::Duration MatchRunner::time_running(net::Time now) {
  if (!is_away() || !task_->has_started() || task_->is_done()) return {};
  if (!running_since_) running_since_ = now;
  // Even a busy machine gives a thread that wants to run more than this share of a core.
  constexpr int kBlockedBelowOneIn = 50;
  const net::Duration waited = now - *running_since_, computed = task_->cpu_so_far();
  return computed * kBlockedBelowOneIn < waited ? waited : std::min(waited, computed);
}

void MatchRunner::abandon(std::string why) {
  pool_.abandon(*task_);
  task_.reset();
  turn_.reset();
  failure_ = std::move(why);
}

ReplayEnd MatchRunner::with_standing(ReplayEnd ending) const {
  if (ending.result_json.empty() && has_begun_ && !failure_ && live()) {
    ending.result_json = live()->simulation().result_json(ending.reason);
  }
  return ending;
}

std::shared_ptr<Recorder> MatchRunner::finish(const ReplayEnd& ending, bool may_go_on) {
  std::shared_ptr<Recorder> recorder = std::move(facts_.recorder);
  if (LiveMatch* match = live()) {
    // A match that ends before its first turn still leaves a replay.
    if (has_begun_ && !has_played_) (void)attempt([&] { match->open_replay(); });
    (void)attempt([&] {
      match->records().apply(std::move(input_.records));
      match->write_records();
      match->note(std::move(input_.notes));
      if (may_go_on && !failure_) match->save_into_replay();
    });
    recorder = match->recorder();
  }
  is_finished_ = true;
  facts_ = {.tick = facts_.tick};
  if (recorder) recorder->finish(ending.reason, ending.result_json);
  dispose();
  return recorder;
}

void MatchRunner::dispose() {
  if (is_preparing() && !task_->has_started()) abandon("it is not needed");
  if (is_away() && task_->is_done()) take_back();
  if (!source_) return;
  lend(Job::Destroy, std::make_shared<Turn>(), [](Turn& lent) { lent = {}; });
  if (task_->is_done()) take_back();
}

void MatchRunner::measure(MatchStatus& status) const {
  status.units = facts_.units;
  status.path_queue_depth = facts_.path_queue_depth;
  status.path_wait_p99_ticks = facts_.path_wait_p99_ticks;
  status.path_wait_max_ticks = facts_.path_wait_max_ticks;
}

}  // namespace tickmarch::server
