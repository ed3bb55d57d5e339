// One match, from its lobby until its last client has gone. room.cpp has its phases,
// room_clients.cpp its clients' comings and goings, and room_requests.cpp what they ask.
#pragma once

#include <bitset>
#include <future>
#include <optional>

#include "tickmarch/server/hosting/base/tick_clock.h"
#include "tickmarch/server/hosting/log/log.h"
#include "tickmarch/server/hosting/room/broadcast.h"
#include "tickmarch/server/hosting/room/delay_buffer.h"
#include "tickmarch/server/hosting/room/replay_monitor.h"
#include "tickmarch/server/hosting/stats/status.h"

namespace tickmarch::server {

// What all the rooms of a server share.
struct ServerContext {
  net::Host host;
  bool prepares_in_background = true;
  net::Duration grace{};  // for which a seat waits for its player
  net::Time now;          // by the AwakeClock, for all that waits for a client
  net::Time steady;       // for ticks
  Totals totals;
  ReplayMonitor replays;
  std::string last_replay, last_result;
  LogLimiter client_log, refusal_log, order_log, match_log;  // so that no flood hides another kind
};

// The name comes last and in quotes, so that it cannot pass for more of the line.
std::string describe(const Member& member, const std::string& what);

// Any call may throw what the stage throws; crash() then ends this match alone.
class Room {
 public:
  // `turn` picks the map from the plan's rotation.
  Room(ServerContext& context, std::uint64_t number, std::shared_ptr<const MatchPlan> plan,
       std::size_t turn);

  const std::string& name() const { return name_; }
  bool is_named() const { return name_ != std::to_string(number_); }
  net::Phase phase() const { return phase_; }
  bool has_begun() const { return phase_ > net::Phase::Countdown; }
  bool is_vacant() const { return !has_begun() && seats_.members().empty(); }
  // At most spectators are waiting in it.
  bool is_unclaimed() const { return !has_begun() && !seats_.has_players(); }
  bool is_running() const { return phase_ == net::Phase::Playing || phase_ == net::Phase::Paused; }
  bool is_over() const { return phase_ == net::Phase::Over; }
  bool lets_watch(const Member& member) const;
  // It can be destroyed without waiting.
  bool is_closed() const;
  const SeatTable& roster() const { return seats_; }
  Recorder* recorder() const { return stage_ ? stage_->recorder() : nullptr; }

  // Without a lobby, joiners wait until its stage is made. The error is why that failed.
  Result<bool> takes_joiners(bool waits = false);
  void join(net::PeerId peer, const Member& member, const std::string& match_name);
  void handle(net::HostEvent& event);
  void dismiss(net::PeerId peer, net::Cause cause, std::string_view reason = {});

  // Does all that is due but stepping.
  void update();
  TickClock* clock() { return clock_ ? &*clock_ : nullptr; }
  // Touches nothing outside this room, so rooms can step side by side. Does not throw.
  void step();
  // After step(). Returns how long the two took.
  net::Duration publish();

  void announce(const std::string& text);
  void pause(net::PlayerId player, bool for_drop = false);
  void resume(net::PlayerId player);
  // False if it has begun, or its seats would change.
  bool replan(std::shared_ptr<const MatchPlan> plan, std::size_t turn);
  void end(const ReplayEnd& ending);
  // Also sends everyone away at once.
  void close(const std::string& reason, net::Cause cause, std::string_view why = {});
  void crash(const std::string& error);

  MatchStatus status() const;
  net::MatchSummary summary() const;

 private:
  const MatchPolicy& policy() const { return plan_->policy; }
  const RotationEntry& venue() const { return plan_->rotation[turn_ % plan_->rotation.size()]; }
  // A replay's are known only once it is open.
  const std::string& mode() const { return info_.mode.empty() ? plan_->mode : info_.mode; }
  const std::string& map_name() const {
    return info_.mode.empty() ? venue().map_name : info_.map_name;
  }
  bool is_delayed(const Member& member) const { return delay_ && member.seat.player == 0; }
  void enter(net::Phase phase, std::optional<net::Duration> lasts = {});
  bool is_out_of_time() const { return lobby_ends_ && context_.now >= *lobby_ends_; }
  void run_lobby();
  Result<void> can_start() const;
  void prepare();
  Result<bool> take_stage(bool waits);
  void open_broadcasts();
  void begin();
  void publish_delayed();
  void see_off();

  void show(net::PeerId peer, const Member& member);
  void leave(net::PeerId peer, std::string_view why);
  void forget_players();
  void forfeit(net::PlayerId player);
  std::vector<net::PlayerId> yet_to_return() const;
  void await_returns();
  void end_wait_for_returns();
  void cover_absences();
  void order(net::HostEvent& event, const Member& member);
  void report(const Member& member, NoteKind kind, const std::string& what);
  void note(NoteKind kind, net::PlayerId player, std::string name, std::string text = {});

  Result<void> request(net::PeerId peer, Member& member, const net::Request& request);
  Result<void> may_arrange_bots(const Member& member) const;
  Result<void> request_pause(const Member& member);
  Result<void> chat(Member& member, const net::Request& request);
  void deliver(const net::Chat& chat, sim::TeamId team = 0);
  bool may_resume(const Member& member) const;
  void tell_lobby();

  ServerContext& context_;
  std::uint64_t number_;
  std::string name_;
  std::shared_ptr<const MatchPlan> plan_;
  std::size_t turn_;
  SeatTable seats_;

  net::Phase phase_ = net::Phase::Lobby;
  std::optional<net::Time> phase_ends_, lobby_ends_;
  net::PlayerId paused_by_ = 0;
  bool paused_for_drop_ = false, paused_for_returns_ = false;
  // A resumed match waits until then for its players. Those who miss that count as dropped.
  std::optional<net::Time> returns_due_;
  std::vector<net::PlayerId> overdue_;  // that the match has yet to pause for
  bool lobby_changed_ = false;
  std::string obstacle_;  // to starting, as last announced

  std::future<Result<std::unique_ptr<MatchSource>>> preparing_;
  std::string failure_;  // of preparing, of the last step, or of any call
  std::unique_ptr<MatchSource> stage_;
  net::MatchInfo info_;
  std::bitset<sim::kMaxPlayers> bots_;  // that the stage has
  std::optional<TickClock> clock_;      // while ticks are due
  net::Tick tick_ = 0;
  net::Duration step_time_{};
  std::filesystem::path replay_file_;
  std::string result_;
  bool counted_ = false;  // among the matches started

  std::optional<Broadcast> live_;
  // For spectators, if the plan has a delay, until they have seen the end.
  std::optional<DelayBuffer> delay_;
  std::optional<Broadcast> delayed_;
  std::vector<net::LobbySeat> delayed_seats_;
};

}  // namespace tickmarch::server
