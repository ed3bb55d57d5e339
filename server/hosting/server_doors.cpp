// Which room each client goes to.
#include <fmt/core.h>

#include <algorithm>

#include "tickmarch/server/hosting/server_parts.h"

namespace tickmarch::server {

void Server::Parts::handle(net::HostEvent& event) {
  if (event.kind == net::HostEventKind::Joining) {
    if (!answer_joiner(event)) joiners_.push_back(event);
    return;
  }
  Room* room = room_of(event.peer);
  if (room == nullptr) {
    std::erase_if(joiners_,
                  [&](const net::HostEvent& joiner) { return joiner.peer == event.peer; });
    return;
  }
  guard(*room, [&] { room->handle(event); });
  if (event.kind == net::HostEventKind::Resumed) remove_banned();
}

bool Server::Parts::answer_joiner(const net::HostEvent& event) {
  Member member{.name = event.claims.name,
                .address = event.address,
                .client_id = event.client_id,
                .claimed = event.claims.seat};
  const auto refuse = [&](net::Cause cause, std::string_view why = {}) {
    context_.host.dismiss(event.peer, cause, why);
    ++context_.totals.joins_refused;
    context_.refusal_log.log(LogLevel::Info,
                             describe(member, fmt::format("refused a client ({})",
                                                          why.empty() ? describe(cause) : why)));
    return true;
  };
  if (is_done()) return refuse(net::Cause::ServerClosed);
  if (bans_.bans(member.address, member.client_id)) return refuse(net::Cause::Banned);
  const Result<Room*> found = room_for(event);
  if (!found) return refuse(net::Cause::Full, found.error());
  Room& room = **found;
  const Result<bool> is_open = room.takes_joiners();
  if (!is_open) {
    room.crash(is_open.error());
    return refuse(net::Cause::Other, "the server cannot start a match");
  }
  if (!*is_open) return false;
  const Result<net::Seat> seat = room.roster().seat_for(event.claims);
  if (!seat) return refuse(net::Cause::Full, seat.error());
  if (seat->player == 0 && !room.lets_watch(member)) {
    return refuse(net::Cause::Other,
                  "spectators would see through the fog; the server needs --spectator-delay");
  }
  member.seat = *seat;
  guard(room, [&] { room.join(event.peer, member, event.match); });
  return true;
}

Result<Room*> Server::Parts::room_for(const net::HostEvent& event) {
  const std::string& name = event.match;
  const bool watches = event.claims.spectator || plan_->seating.players == 0;
  std::string trouble;
  for (const auto& room : rooms_) {
    if (room->is_over() || room->is_vacant()) continue;
    if (name == room->name()) return room.get();
    if (!name.empty() || (room->is_named() && !watches)) continue;
    const Result<net::Seat> seat = room->roster().seat_for(event.claims);
    if (seat) return room.get();
    trouble = seat.error();
  }
  Room* vacant = vacant_room();
  // Numbers are the server's to give out.
  const bool is_number = !name.empty() && name.find_first_not_of("0123456789") == std::string::npos;
  if (is_number) {
    const auto found = std::ranges::find_if(
        rooms_, [&](const auto& room) { return room->is_vacant() && room->name() == name; });
    if (found == rooms_.end()) return fail("there is no match " + name);
    vacant = found->get();
  } else if (!name.empty() && watches && !event.client_id) {
    return fail("there is no match " + name);
  } else if (!name.empty() && vacant == nullptr) {
    // Spectators alone do not keep players out of a lobby.
    const auto found = std::ranges::find_if(
        rooms_, [](const auto& room) { return room->is_unclaimed() && !room->is_named(); });
    if (found != rooms_.end()) vacant = found->get();
  }
  if (vacant == nullptr) {
    return fail(trouble.empty() ? "the server has no room for another match" : trouble);
  }
  if (overloaded_ && is_playing()) return fail("the server is overloaded");
  return vacant;
}

// Opens one if there is none, and the limits allow.
Room* Server::Parts::vacant_room() {
  int open = 0;
  std::uint64_t to_come = 0;
  for (const auto& room : rooms_) {
    if (room->is_vacant()) return room.get();
    open += room->is_over() ? 0 : 1;
    to_come += room->phase() <= net::Phase::Starting ? 1 : 0;
  }
  if (draining_ || open >= settings_.max_matches ||
      (settings_.matches > 0 && context_.totals.matches_started + to_come >= settings_.matches)) {
    return nullptr;
  }
  return rooms_.emplace_back(std::make_unique<Room>(context_, ++rooms_opened_, plan_, turn_++))
      .get();
}

Room* Server::Parts::room_of(net::PeerId peer) {
  const auto found = std::ranges::find_if(
      rooms_, [&](const auto& room) { return room->roster().members().contains(peer); });
  return found == rooms_.end() ? nullptr : found->get();
}

void Server::Parts::remove_banned() {
  for (const auto& room : rooms_) {
    for (const auto& [peer, member] : Members(room->roster().members())) {
      const std::optional<net::PeerStats> stats = context_.host.stats(peer);
      if (!stats || !bans_.bans(stats->address, member.client_id)) continue;
      guard(*room, [&, id = peer] { room->dismiss(id, net::Cause::Banned); });
    }
  }
}

}  // namespace tickmarch::server
