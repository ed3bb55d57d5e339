#include "tickmarch/server/hosting/client_router.h"

#include <fmt/core.h>

namespace tickmarch::server {

void ClientRouter::update(bool overloaded) {
  std::erase_if(waiting_, [&](const auto& joiner) { return answer(joiner, overloaded); });
  for (net::HostEvent event; host_.next_event(event);) {
    if (event.kind == net::HostEventKind::Joining) {
      if (!answer(event, overloaded)) waiting_.push_back(event);
    } else if (Room* room = rooms_.room_of(event.peer)) {
      room->guard([&] { room->handle(event); });
      // It may have come back from a banned address.
      if (event.kind == net::HostEventKind::Resumed) remove_banned();
    } else {
      std::erase_if(waiting_, [&](const auto& joiner) { return joiner.peer == event.peer; });
    }
  }
}

bool ClientRouter::answer(const net::HostEvent& joiner, bool overloaded) {
  Member member{.name = joiner.claims.name,
                .address = joiner.address,
                .client_id = joiner.client_id,
                .claimed = joiner.claims.seat};
  const auto refuse = [&](net::Cause cause, std::string_view why = {}) {
    host_.dismiss(joiner.peer, cause, why);
    ++totals_.joins_refused;
    const std::string_view told = why.empty() ? describe(cause) : why;
    refusal_log_.log(LogLevel::Info, describe(member, fmt::format("refused a client ({})", told)));
    return true;
  };
  if (rooms_.is_done()) return refuse(net::Cause::ServerClosed);
  if (bans_.bans(member.address, member.client_id)) return refuse(net::Cause::Banned);
  const Result<Room*> found = rooms_.room_for(joiner, overloaded);
  if (!found) return refuse(net::Cause::Full, found.error());
  Room& room = **found;
  const Result<bool> is_open = room.takes_joiners();
  if (!is_open) {
    room.crash(is_open.error());
    return refuse(net::Cause::Other, "the server cannot start a match");
  }
  if (!*is_open) return false;
  const Result<net::Seat> seat = room.seats().seat_for(joiner.claims);
  if (!seat) return refuse(net::Cause::Full, seat.error());
  if (seat->player == 0 && !room.lets_watch(member)) {
    return refuse(net::Cause::Other,
                  "spectators would see through the fog; the server needs --spectator-delay");
  }
  member.seat = *seat;
  room.guard([&] { room.join(joiner.peer, member, joiner.match); });
  return true;
}

void ClientRouter::set_bans(BanList bans) {
  bans_ = std::move(bans);
  remove_banned();
}

void ClientRouter::remove_banned() {
  for (const auto& room : rooms_.all()) {
    // Over a copy, since dismissing edits the members.
    for (const auto& [peer, member] : Members(room->seats().members())) {
      const std::optional<net::PeerStats> stats = host_.stats(peer);
      if (!stats || !bans_.bans(stats->address, member.client_id)) continue;
      room->guard([&, id = peer] { room->dismiss(id, net::Cause::Banned); });
    }
  }
}

}  // namespace tickmarch::server
