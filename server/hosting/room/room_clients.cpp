// Clients join, order, drop and leave.
#include <fmt/core.h>

#include <algorithm>

#include "tickmarch/server/game/text/escape.h"
#include "tickmarch/server/hosting/base/addresses.h"
#include "tickmarch/server/hosting/room/room.h"
#include "tickmarch/server/hosting/stats/durations.h"

namespace tickmarch::server {

using net::Occupant;
using net::Phase;

std::string describe(const Member& member, const std::string& what) {
  const std::string id = member.client_id ? fmt::format(" client={}", *member.client_id) : "";
  return fmt::format("{} address={}{} name={}", what, net::to_string(member.address), id,
                     json_text(member.name));
}

bool Room::lets_watch(const Member& member) const {
  const bool has_secrets = plan_->seating.players > 0 && (venue().fog || info_.fog);
  return !policy().guards_fog || !has_secrets || member.client_id || is_loopback(member.address);
}

void Room::join(net::PeerId peer, const Member& member, const std::string& match_name) {
  if (is_unclaimed() && !is_named() && !match_name.empty()) name_ = match_name;
  seats_.add(peer, member);
  ++context_.totals.joins;
  context_.host.admit(peer, member.seat);
  lobby_changed_ = true;
  if (!plan_->lobby) open_broadcasts();
  if (live_) show(peer, member);
  const bool has_empty_seat =
      std::ranges::count(seats_.seats(), Occupant::Nobody, &net::LobbySeat::occupant) > 0;
  if (!plan_->lobby && !has_begun() && (member.seat.player != 0 || !has_empty_seat)) begin();
  report(member, NoteKind::Joined, "joined");
  std::erase(overdue_, member.seat.player);
  if (phase_ == Phase::Paused && paused_for_drop_ && paused_by_ == member.seat.player) resume(0);
}

void Room::show(net::PeerId peer, const Member& member) {
  if (!is_delayed(member)) return live_->add(peer, member.seat);
  if (delay_->has_begun()) delayed_->add(peer, member.seat);
}

void Room::handle(net::HostEvent& event) {
  using enum net::HostEventKind;
  Member& member = seats_.members().at(event.peer);
  if (event.kind == Ordered) return order(event, member);
  if (event.kind == Left) return leave(event.peer, net::describe(event.cause));
  if (event.kind == Requested) {
    const Result<void> done = request(event.peer, member, event.request);
    if (!done) context_.host.refuse(event.peer, event.request.kind, done.error());
    return;
  }
  const bool is_back = event.kind == Resumed;
  lobby_changed_ = true;
  member.awaited = !is_back;
  if (member.seat.player != 0) seats_.seat(member.seat.player).connected = is_back;
  if (!is_back) return report(member, NoteKind::Dropped, "fell silent");
  member.address = event.address;
  report(member, NoteKind::Resumed, "is back");
  if (live_) live_->resume(event.peer);
  if (delayed_) delayed_->resume(event.peer);
  if (phase_ == Phase::Paused && paused_for_drop_ && paused_by_ == member.seat.player) resume(0);
}

void Room::dismiss(net::PeerId peer, net::Cause cause, std::string_view reason) {
  context_.host.dismiss(peer, cause, reason);
  leave(peer, net::describe(cause));
}

void Room::leave(net::PeerId peer, std::string_view why) {
  const Member member = seats_.members().at(peer);
  report(member, NoteKind::Left, fmt::format("left ({})", why));
  seats_.remove(peer);
  if (live_) live_->remove(peer);
  if (delayed_) delayed_->remove(peer);
  lobby_changed_ = true;
  const bool is_held_by_token = std::ranges::any_of(
      seats_.members(), [](const auto& entry) { return entry.second.client_id.has_value(); });
  if (is_unclaimed() && (member.seat.player != 0 || !is_held_by_token)) forget_players();
  if (member.seat.player == 0) return;
  if (phase_ == Phase::Countdown && !is_out_of_time()) enter(Phase::Lobby);
  if (phase_ == Phase::Paused && paused_by_ == member.seat.player) resume(0);
  if (is_running()) forfeit(member.seat.player);
}

// The next to come should find nothing of those who were here.
void Room::forget_players() {
  name_ = std::to_string(number_);
  if (!plan_->lobby) return;
  Members spectators = std::move(seats_.members());
  seats_ = SeatTable(plan_->seating, policy().pauses);
  seats_.members() = std::move(spectators);
}

// Without a lobby, the army waits for the next joiner instead.
void Room::forfeit(net::PlayerId player) {
  if (policy().on_drop == DropPolicy::Bot) {
    seats_.seat(player).bot_playing = true;
  } else if (plan_->lobby) {
    (void)stage_->submit({.kind = net::OrderKind::Surrender}, player);
  }
}

std::vector<net::PlayerId> Room::yet_to_return() const {
  std::vector<net::PlayerId> players = seats_.empty_kept_seats();
  std::erase_if(players, [&](net::PlayerId player) { return !stage_->playing(player); });
  return players;
}

void Room::await_returns() {
  if (yet_to_return().empty()) return;
  pause(0);
  paused_for_returns_ = true;
  phase_ends_ = returns_due_ = context_.now + context_.grace;
}

void Room::end_wait_for_returns() {
  const std::vector<net::PlayerId> absent = yet_to_return();
  if (!absent.empty() && context_.now < returns_due_) return;
  returns_due_.reset();
  if (paused_for_returns_) resume(0);
  if (policy().on_drop == DropPolicy::Wait) overdue_ = absent;
  for (const net::PlayerId player : absent) forfeit(player);
}

void Room::cover_absences() {
  while (phase_ == Phase::Playing && !overdue_.empty()) {
    const net::PlayerId player = overdue_.back();
    overdue_.pop_back();
    if (seats_.seat(player).pauses_left > 0 && stage_->playing(player)) pause(player, true);
  }
  for (auto& [peer, member] : seats_.members()) {
    const net::PlayerId player = member.seat.player;
    if (player == 0) continue;
    net::LobbySeat& seat = seats_.seat(player);
    seat.bot_playing = !seat.connected && policy().on_drop == DropPolicy::Bot;
    if (policy().on_drop == DropPolicy::Wait && phase_ == Phase::Playing &&
        std::exchange(member.awaited, false) && seat.pauses_left > 0 && stage_->playing(player)) {
      pause(player, true);
    }
  }
  for (net::PlayerId player = 1; player <= static_cast<net::PlayerId>(seats_.seats().size());
       ++player) {
    const bool plays = seats_.seat(player).bot_playing;
    if (bots_[player - 1] == plays) continue;
    bots_[player - 1] = plays;
    stage_->set_bot(player, plays);
    if (plays) note(NoteKind::Bot, player, "bot");
  }
}

void Room::order(net::HostEvent& event, const Member& member) {
  const auto submit = [&]() -> Result<void> {
    if (member.seat.player == 0) return fail("spectators cannot give orders");
    // A pause would let orders pile up without bound, all for one tick.
    if (phase_ == Phase::Paused) return fail("the match is paused");
    if (phase_ != Phase::Playing) {
      return fail(is_over() ? "the match is over" : "the match has not begun");
    }
    return stage_->submit(std::move(event.order), member.seat.player);
  };
  const Result<void> taken = submit();
  if (taken) {
    ++context_.totals.orders_accepted;
    return context_.host.accept(event.peer, event.order_number, tick_);
  }
  ++context_.totals.orders_rejected;
  context_.host.reject(event.peer, event.order_number, taken.error());
  context_.order_log.log(LogLevel::Debug,
                         describe(member, "rejected an order (" + taken.error() + ")"));
}

void Room::report(const Member& member, NoteKind kind, const std::string& what) {
  const net::PlayerId player = member.seat.player;
  const std::string who = player == 0 ? "a spectator" : fmt::format("player {}", player);
  context_.client_log.log(LogLevel::Info,
                          describe(member, fmt::format("match {}: {} {}", number_, who, what)));
  if (player != 0) note(kind, player, member.name);
}

void Room::note(NoteKind kind, net::PlayerId player, std::string name, std::string text) {
  if (Recorder* replay = is_running() ? recorder() : nullptr) {
    replay->note({tick_, kind, player, std::move(name), std::move(text)});
  }
}

MatchStatus Room::status() const {
  MatchStatus status{.name = name_,
                     .mode = mode(),
                     .map = map_name(),
                     .phase = phase_,
                     .replay = replay_file_,
                     .tick = tick_,
                     .seats = seats_.seats(),
                     .last_tick_ms = net::seconds(step_time_) * 1000};
  for (const auto& [peer, member] : seats_.members()) {
    const net::PeerStats stats = context_.host.stats(peer).value_or(net::PeerStats{member.address});
    status.clients.push_back({peer, member.seat, member.name, stats.connected, stats.link,
                              stats.address, member.client_id});
  }
  if (!stage_) return status;
  const std::span<const net::PlayerId> owners = stage_->snapshot(0).frame.player;
  status.units = owners.size() - std::ranges::count(owners, 0);
  const sim::PathStats paths = stage_->path_stats();
  status.path_queue_depth = paths.queue_depth;
  status.path_wait_p99_ticks = percentile(paths.waits, 0.99);
  status.path_wait_max_ticks = percentile(paths.waits, 1);
  return status;
}

net::MatchSummary Room::summary() const {
  const auto count = [&](Occupant occupant) {
    return static_cast<std::uint8_t>(
        std::ranges::count(seats_.seats(), occupant, &net::LobbySeat::occupant));
  };
  return {.name = name_,
          .mode = mode(),
          .map_name = map_name(),
          .phase = phase_,
          .seats = static_cast<std::uint8_t>(seats_.seats().size()),
          .players = count(Occupant::Client),
          .bots = count(Occupant::Bot),
          .spectators = static_cast<std::uint16_t>(seats_.spectators()),
          .tick = tick_};
}

}  // namespace tickmarch::server
