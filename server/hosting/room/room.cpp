#include "tickmarch/server/hosting/room/room.h"

#include <fmt/core.h>

#include "tickmarch/net/session/messages.h"
#include "tickmarch/server/game/text/escape.h"

namespace tickmarch::server {
namespace {

using namespace std::chrono_literals;
using net::Phase;
using Clock = std::chrono::steady_clock;

}  // namespace

Room::Room(ServerContext& context, std::uint64_t number, std::shared_ptr<const MatchPlan> plan,
           std::size_t turn)
    : context_(context),
      number_(number),
      name_(std::to_string(number)),
      plan_(std::move(plan)),
      turn_(turn),
      seats_(plan_->seating, policy().pauses) {
  if (!plan_->lobby) prepare();
}

bool Room::is_closed() const {
  return is_over() && seats_.members().empty() &&
         (!preparing_.valid() || preparing_.wait_for(0s) != std::future_status::timeout);
}

void Room::enter(Phase phase, std::optional<net::Duration> lasts) {
  phase_ = phase;
  phase_ends_.reset();
  if (lasts) phase_ends_ = context_.now + *lasts;
  lobby_changed_ = true;
}

void Room::update() {
  if (!plan_->lobby && !has_begun()) {
    (void)takes_joiners();
  } else if (!has_begun()) {
    run_lobby();
  }
  if (phase_ == Phase::Starting) {
    const Result<bool> ready = take_stage(false);
    if (!ready) return crash(ready.error());
    if (*ready) begin();
  }
  if (returns_due_ && is_running()) end_wait_for_returns();
  if (phase_ == Phase::Paused && phase_ends_ && context_.now >= *phase_ends_) resume(0);
  if (is_running()) cover_absences();
  if (const auto ending = is_running() ? stage_->ending() : std::nullopt) end(*ending);
  const bool plays_out = stage_ && !plan_->lobby && stage_->plays_out();
  if (has_begun() && seats_.members().empty() && !plays_out) end({"abandoned"});

  const bool ticks = phase_ == Phase::Playing || (is_over() && delay_);
  if (!ticks) clock_.reset();
  if (ticks && !clock_) clock_.emplace(info_.ticks_per_second, context_.steady, policy().speed);
  if (lobby_changed_) tell_lobby();
  if (is_over()) see_off();
}

Result<void> Room::can_start() const {
  const bool gives_up = policy().empty_seats == EmptySeats::Wait && is_out_of_time();
  return seats_.can_start(gives_up ? EmptySeats::Closed : policy().empty_seats);
}

void Room::run_lobby() {
  if (!seats_.has_players()) {
    lobby_ends_.reset();
  } else if (!lobby_ends_ && policy().lobby_time > 0s) {
    lobby_ends_ = context_.now + policy().lobby_time;
  }
  if (is_out_of_time() && !can_start()) {
    seats_.restore_teams();
    if (!can_start()) {
      return close("stopped", net::Cause::MatchEnded,
                   "the lobby's time is up, and there is no second team");
    }
    announce("the lobby's time is up, so the teams are as the server dealt them");
    enter(Phase::Lobby);
  }
  const Result<void> possible = can_start();
  const bool ready = seats_.all_ready() || is_out_of_time();
  const std::string obstacle = ready && !possible ? possible.error() : "";
  if (std::exchange(obstacle_, obstacle) != obstacle && !obstacle.empty()) announce(obstacle);
  if (!ready || !possible) {
    if (phase_ == Phase::Countdown) enter(Phase::Lobby);
    return;
  }
  if (phase_ == Phase::Lobby) enter(Phase::Countdown, policy().countdown);
  if (context_.now < phase_ends_) return;
  seats_.lock(policy().empty_seats);
  enter(Phase::Starting);
  prepare();
}

void Room::prepare() {
  Lineup lineup{.match = number_};
  for (const net::LobbySeat& seat : seats_.seats()) {
    if (plan_->lobby) lineup.teams.push_back(seat.team);
  }
  preparing_ =
      std::async(context_.prepares_in_background ? std::launch::async : std::launch::deferred,
                 venue().make_source, std::move(lineup));
}

// Whether the stage is there.
Result<bool> Room::take_stage(bool waits) {
  if (!failure_.empty()) return fail(failure_);
  if (stage_) return true;
  if (!waits && preparing_.wait_for(0s) == std::future_status::timeout) return false;
  try {
    Result<std::unique_ptr<MatchSource>> made = preparing_.get();
    if (!made) return fail(failure_ = made.error());
    info_ = (*made)->info();
    if (auto valid = net::validate(info_); !valid) return fail(failure_ = valid.error());
    tick_ = (*made)->snapshot(0).frame.tick;
    stage_ = std::move(*made);
  } catch (const std::exception& error) {
    return fail(failure_ = error.what());
  }
  if (!plan_->lobby) seats_.fit(info_, stage_->earlier_seats());
  return true;
}

Result<bool> Room::takes_joiners(bool waits) {
  if (plan_->lobby || has_begun()) return true;
  return take_stage(waits);
}

void Room::open_broadcasts() {
  if (live_) return;
  info_.speed = policy().speed;
  for (std::size_t i = 0; i < std::min(info_.players.size(), seats_.seats().size()); ++i) {
    const net::LobbySeat& seat = seats_.seats()[i];
    if (seat.occupant == net::Occupant::Nobody) continue;
    info_.players[i].name = seat.name;
    info_.players[i].bot = seat.occupant == net::Occupant::Bot;
  }
  live_.emplace(context_.host, *stage_, info_);
  const auto delay_ticks = policy().spectator_delay.count() * info_.ticks_per_second;
  if (delay_ticks == 0) return;
  delay_.emplace(static_cast<net::Tick>(delay_ticks), info_.players.size()).record(*stage_);
  delayed_.emplace(context_.host, *delay_, info_);
  delayed_seats_ = seats_.seats();
}

void Room::begin() {
  enter(Phase::Playing);
  replay_file_ = stage_->begin();
  context_.last_replay = replay_file_;
  counted_ = true;
  ++context_.totals.matches_started;
  context_.match_log.log(
      LogLevel::Info,
      fmt::format("match {} begins on {}{}{}", number_, map_name(),
                  replay_file_.empty() ? "" : ", recorded to " + replay_file_.string(),
                  is_named() ? " name=" + json_text(name_) : ""));
  if (!plan_->lobby) return await_returns();
  open_broadcasts();
  tell_lobby();  // a client learns its final seat before the match
  for (const auto& [peer, member] : seats_.members()) {
    show(peer, member);
    if (member.seat.player != 0) note(NoteKind::Joined, member.seat.player, member.name);
  }
  for (net::PlayerId player = 1; player <= static_cast<net::PlayerId>(seats_.seats().size());
       ++player) {
    if (seats_.seat(player).occupant == net::Occupant::Nobody) forfeit(player);
  }
}

void Room::step() {
  const net::Time started = Clock::now();
  try {
    if (stage_) stage_->step();
    if (stage_ && delay_) delay_->record(*stage_);
  } catch (const std::exception& error) {
    failure_ = std::string("in a step: ") + error.what();
  } catch (...) {
    failure_ = "in a step: an exception of unknown type";
  }
  step_time_ = Clock::now() - started;
}

net::Duration Room::publish() {
  const net::Time started = Clock::now();
  if (!failure_.empty()) {
    crash(failure_);
  } else if (stage_) {
    tick_ = stage_->snapshot(0).frame.tick;
    live_->publish();
    for (const Note& said : stage_->notes()) {
      using enum net::Channel;
      if (said.kind != NoteKind::Chat && said.kind != NoteKind::TeamChat) continue;
      const bool to_all = said.kind == NoteKind::Chat;
      const net::Channel nobodys = to_all ? Announcement : Spectators;
      deliver(
          {said.player == 0 ? nobodys : (to_all ? All : Team), said.player, said.name, said.text});
    }
    if (const std::optional<ReplayEnd> ending = stage_->ending()) end(*ending);
  }
  if (delay_) publish_delayed();
  return step_time_ += Clock::now() - started;
}

void Room::publish_delayed() {
  const bool had_begun = delay_->has_begun();
  if (!delay_->advance()) return;
  delayed_->publish();
  const net::Tick tick = delay_->snapshot(0).frame.tick;
  for (const auto& [peer, member] : seats_.members()) {
    if (!is_delayed(member)) continue;
    if (!had_begun) show(peer, member);
    for (const net::Chat& said : delay_->chat()) context_.host.tell(peer, tick, said);
  }
  const std::vector<net::LobbySeat> seats = delay_->new_seats().value_or(delayed_seats_);
  lobby_changed_ |= std::exchange(delayed_seats_, seats) != seats || !had_begun;
  if (!is_over() || !delay_->has_ended()) return;
  delayed_->close(result_);
  delayed_.reset();
  delay_.reset();
  enter(Phase::Over, policy().result_time);
}

void Room::end(const ReplayEnd& ending) {
  if (is_over()) return;
  enter(Phase::Over, policy().result_time);
  ReplayEnd whole = ending;
  // A stage that has failed is asked for nothing more.
  if (whole.result_json.empty() && counted_ && stage_ && failure_.empty()) {
    whole.result_json = stage_->standing(ending.reason);
  }
  result_ = whole.result_json.empty() ? fmt::format(R"({{"reason": {}}})", json_text(ending.reason))
                                      : whole.result_json;
  if (live_) live_->close(result_);
  live_.reset();
  if (counted_) {
    ++context_.totals.matches_ended;
    context_.last_result = result_;
    context_.match_log.log(LogLevel::Info, fmt::format("match {} ends at tick {}: {} result={}",
                                                       number_, tick_, ending.reason, result_));
  }
  if (const std::unique_ptr<MatchSource> stage = std::move(stage_)) {
    context_.replays.adopt(stage->finish(whole));
  }
}

void Room::see_off() {
  if (context_.now < phase_ends_) return;
  std::erase_if(seats_.members(), [&](const auto& entry) {
    if (is_delayed(entry.second)) return false;
    context_.host.dismiss(entry.first, net::Cause::MatchEnded);
    return true;
  });
}

void Room::close(const std::string& reason, net::Cause cause, std::string_view why) {
  end({reason});
  if (delayed_) delayed_->close(result_);
  delayed_.reset();
  delay_.reset();
  clock_.reset();
  for (const auto& [peer, member] : std::exchange(seats_.members(), {})) {
    context_.host.dismiss(peer, cause, why);
  }
}

// What went wrong stays in the log, since it may tell of the server's files or of fogged units.
void Room::crash(const std::string& error) {
  ++context_.totals.matches_failed;
  context_.match_log.log(LogLevel::Error, fmt::format("match {} failed: {}", number_, error));
  failure_ = "the match failed on the server";
  close("error", net::Cause::Other, failure_);
}

bool Room::replan(std::shared_ptr<const MatchPlan> plan, std::size_t turn) {
  if (has_begun() || !plan_->lobby || !plan->lobby ||
      plan->seating.players != plan_->seating.players) {
    return false;
  }
  plan_ = std::move(plan);
  turn_ = turn;
  enter(Phase::Lobby);
  return true;
}

}  // namespace tickmarch::server
