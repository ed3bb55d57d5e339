#include "tickmarch/server/hosting/roster.h"

#include <algorithm>

namespace tickmarch::server {

int Roster::count(int player) const {
  return static_cast<int>(std::ranges::count(
      members_, player, [](const auto& entry) -> int { return entry.second.seat.player; }));
}

// 0 if there is none.
int Roster::free_seat(const std::string& reserved_for) const {
  for (int player = 1; player <= seating_.players; ++player) {
    const auto found = seating_.reserved.find(static_cast<net::PlayerId>(player));
    const std::string holder = found == seating_.reserved.end() ? "" : found->second;
    if (holder == reserved_for && count(player) == 0) return player;
  }
  return 0;
}

Result<net::Seat> Roster::seat_for(const net::Claims& claims) const {
  if (claims.spectator || seating_.players == 0) {
    if (count(0) >= seating_.spectators) return fail("there is no room for another spectator");
    return net::Seat{0, claims.seat.team};
  }
  int player = claims.seat.player;
  if (player > seating_.players) return fail("the match has no seat " + std::to_string(player));
  if (player != 0 && count(player) > 0) return fail("seat " + std::to_string(player) + " is taken");
  if (player == 0) player = free_seat(claims.name);
  if (player == 0) player = free_seat("");
  if (player == 0) return fail("the match is full");
  const auto id = static_cast<net::PlayerId>(player);
  return net::Seat{id, claims.seat.team != 0 ? claims.seat.team : id};
}

}  // namespace tickmarch::server
