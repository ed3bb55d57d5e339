#include "tickmarch/server/hosting/room/seat_announcer.h"

#include "tickmarch/server/hosting/room/seat_table.h"

namespace tickmarch::server {
namespace {

// Null if there is nothing to say.
const char* change_of(const net::LobbySeat& before, const net::LobbySeat& seat, bool surrendered) {
  using enum net::Occupant;
  if (before.occupant == Client && seat.occupant != Client) return "left";
  if (before.occupant != Client && seat.occupant == Client) return "joined";
  // One who has left is made to surrender, and has been announced already.
  if (seat.out && !before.out && (seat.occupant != Nobody || seat.bot_playing)) {
    return surrendered ? "surrendered" : "was defeated";
  }
  if (seat.connected == before.connected) return nullptr;
  return seat.connected ? "is back" : "lost the connection";
}

}  // namespace

std::vector<net::Chat> SeatAnnouncer::update(const std::vector<net::LobbySeat>& seats) {
  if (seats == last_) return {};
  std::vector<net::Chat> lines;
  for (std::size_t i = 0; i < std::min(seats.size(), last_.size()); ++i) {
    const char* change = change_of(last_[i], seats[i], surrendered_[i]);
    if (change == nullptr) continue;
    const auto player = static_cast<net::PlayerId>(i + 1);
    lines.push_back({.channel = net::Channel::Announcement,
                     .player = player,
                     .text = shown_name(seats[i].name, player) + " " + change});
  }
  last_ = seats;
  return lines;
}

}  // namespace tickmarch::server
