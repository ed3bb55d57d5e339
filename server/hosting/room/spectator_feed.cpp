#include "tickmarch/server/hosting/room/spectator_feed.h"

#include <utility>

namespace tickmarch::server {

void SpectatorFeed::add(net::PeerId peer) {
  spectators_.insert(peer);
  if (buffer_.has_begun()) broadcast_.add(peer, {});
}

void SpectatorFeed::remove(net::PeerId peer) {
  spectators_.erase(peer);
  broadcast_.remove(peer);
}

// A pause is not delayed, since it stops the feed too.
net::Lobby SpectatorFeed::delay(net::Lobby live) {
  using enum net::Phase;
  buffer_.record(std::exchange(live.seats, seats_));
  live.debug = false;
  if (live.phase == Playing || live.phase == Over) {
    live.phase = buffer_.has_begun() ? Playing : Starting;
  }
  return live;
}

bool SpectatorFeed::publish() {
  const bool is_first = !buffer_.has_begun();
  if (!buffer_.advance()) return false;
  broadcast_.publish();
  for (const net::PeerId peer : spectators_) {
    if (is_first) broadcast_.add(peer, {});
    for (const net::Chat& chat : buffer_.chat()) clients_.tell(peer, tick(), chat);
  }
  const std::vector<net::LobbySeat> seats = buffer_.new_seats().value_or(seats_);
  return std::exchange(seats_, seats) != seats || is_first;
}

}  // namespace tickmarch::server
