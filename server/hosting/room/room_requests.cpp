// What clients ask for besides orders, and what they are told of the lobby.
#include <fmt/core.h>

#include "tickmarch/server/game/text/escape.h"
#include "tickmarch/server/hosting/room/room.h"

namespace tickmarch::server {
namespace {

using net::Phase;

constexpr net::Rate kChatLines{1, 8};

}  // namespace

Result<void> Room::request(net::PeerId peer, Member& member, const net::Request& request) {
  using enum net::RequestKind;
  const net::PlayerId player = member.seat.player;
  if (request.kind > Inspect) {
    return fail(fmt::format("there is no request of kind {}", static_cast<int>(request.kind)));
  }
  if (request.kind == ChatToAll || request.kind == ChatToTeam) return chat(member, request);
  if (request.kind == Inspect) {
    if (!policy().debug || is_delayed(member)) return fail("the server does not allow debugging");
    if (!is_running()) return fail("the match is not running");
    Result<net::Inspection> inspection = stage_->inspect(request.unit, player);
    if (!inspection) return fail(inspection.error());
    inspection->tick_us = static_cast<std::uint32_t>(step_time_ / std::chrono::microseconds(1));
    context_.host.tell(peer, *inspection);
    return {};
  }
  if (player == 0) return fail("spectators can only watch and chat");
  if (request.kind == Pause) return request_pause(member);
  if (request.kind == Resume) {
    if (phase_ != Phase::Paused) return fail("the match is not paused");
    if (!may_resume(member)) return fail("only the one who paused may resume");
    resume(player);
    return {};
  }
  if (has_begun()) return fail("the match has begun");
  if (is_out_of_time() && phase_ == Phase::Countdown && request.kind != Ready) {
    return fail("the lobby's time is up");
  }
  const bool is_for_another = request.seat != 0 && request.seat != player;
  if (request.kind == AddBot || request.kind == RemoveBot ||
      (request.kind == SetTeam && is_for_another)) {
    if (auto allowed = may_arrange_bots(member); !allowed) return allowed;
  }
  if (auto done = seats_.rearrange(member, request); !done) return done;
  // Nobody should be sent into a match that changed in its last second.
  if (request.kind != Ready) enter(Phase::Lobby);
  lobby_changed_ = true;
  return {};
}

// The empty seats may be meant for others who are on their way.
Result<void> Room::may_arrange_bots(const Member& member) const {
  if (policy().empty_seats == EmptySeats::Wait) {
    return fail("this lobby waits for players, so its bots cannot be changed");
  }
  if (member.claimed.player != 0) return fail("a token that fixes the seat cannot change bots");
  return {};
}

Result<void> Room::request_pause(const Member& member) {
  const net::PlayerId player = member.seat.player;
  if (phase_ == Phase::Paused) return fail("the match is paused");
  if (phase_ != Phase::Playing) return fail("the match is not running");
  if (!stage_->playing(player)) return fail("only those who are still playing may pause");
  if (seats_.seat(player).pauses_left == 0) return fail("there are no pauses left");
  pause(player);
  return {};
}

void Room::pause(net::PlayerId player, bool for_drop) {
  paused_by_ = player;
  paused_for_drop_ = for_drop;
  paused_for_returns_ = false;
  if (player == 0) {
    enter(Phase::Paused);
  } else {
    --seats_.seat(player).pauses_left;
    enter(Phase::Paused, policy().pause_time);
  }
  note(NoteKind::Paused, player, player == 0 ? "" : seats_.seat(player).name,
       for_drop ? "dropped" : "");
}

void Room::resume(net::PlayerId player) {
  paused_by_ = 0;
  paused_for_returns_ = false;
  enter(Phase::Playing);
  note(NoteKind::Unpaused, player, player == 0 ? "" : seats_.seat(player).name);
}

// Those who wait for a dropped player may choose to go on.
bool Room::may_resume(const Member& member) const {
  const net::PlayerId player = member.seat.player;
  return phase_ == Phase::Paused && player != 0 && (paused_for_drop_ || player == paused_by_);
}

Result<void> Room::chat(Member& member, const net::Request& request) {
  if (request.text.find_first_not_of(' ') == std::string::npos) return fail("the line is empty");
  if (!member.chat.try_spend(context_.now, kChatLines)) return fail("too much chat; wait a second");
  net::Channel channel =
      request.kind == net::RequestKind::ChatToAll ? net::Channel::All : net::Channel::Team;
  if (member.seat.player == 0) channel = net::Channel::Spectators;
  deliver({channel, member.seat.player, member.name, request.text}, member.seat.team);
  note(channel == net::Channel::All ? NoteKind::Chat : NoteKind::TeamChat, member.seat.player,
       member.name, request.text);
  context_.order_log.log(
      LogLevel::Debug,
      describe(member, fmt::format("chat match={} to={} text={}", number_, net::name_of(channel),
                                   json_text(request.text))));
  return {};
}

void Room::announce(const std::string& text) {
  deliver({.channel = net::Channel::Announcement, .text = text});
  note(NoteKind::Chat, 0, "", text);
}

// A replay's team chat comes with team 0, and so reaches the spectators.
void Room::deliver(const net::Chat& chat, sim::TeamId team) {
  const bool is_of_play =
      chat.channel == net::Channel::All || (chat.channel == net::Channel::Team && team == 0);
  const bool waits = delay_ && is_of_play && !delay_->has_ended();
  if (waits) delay_->record(chat);
  for (const auto& [peer, member] : seats_.members()) {
    const bool is_private =
        chat.channel == net::Channel::Team || chat.channel == net::Channel::Spectators;
    if ((is_private && member.seat.team != team) || (waits && is_delayed(member))) continue;
    context_.host.tell(peer, is_delayed(member) ? delay_->snapshot(0).frame.tick : tick_, chat);
  }
}

void Room::tell_lobby() {
  using std::chrono::milliseconds;
  lobby_changed_ = false;
  const bool counts_down = phase_ends_ && !is_over();
  const auto remaining =
      std::chrono::ceil<milliseconds>(phase_ends_.value_or(context_.now) - context_.now);
  net::Lobby live{.match = name_,
                  .mode = mode(),
                  .map_name = map_name(),
                  .phase = phase_,
                  .seats = seats_.seats(),
                  .spectators = static_cast<std::uint32_t>(seats_.spectators()),
                  .remaining_ms = counts_down ? static_cast<std::uint32_t>(remaining.count()) : 0,
                  .paused_by = phase_ == Phase::Paused ? paused_by_ : net::PlayerId{0},
                  .spectator_delay_s = static_cast<std::uint32_t>(policy().spectator_delay.count()),
                  .debug = policy().debug};
  // A pause is told at once, since it stops the delayed snapshot too.
  net::Lobby delayed = live;
  if (delay_) {
    if (!delay_->has_ended()) delay_->record(live.seats);
    delayed.seats = delayed_seats_;
    delayed.debug = false;
    if (phase_ == Phase::Playing || is_over()) {
      delayed.phase = delay_->has_begun() ? Phase::Playing : Phase::Starting;
    }
  }
  for (const auto& [peer, member] : seats_.members()) {
    live.may_resume = may_resume(member);
    context_.host.admit(peer, member.seat);
    context_.host.tell(peer, is_delayed(member) ? delayed : live);
  }
}

}  // namespace tickmarch::server
