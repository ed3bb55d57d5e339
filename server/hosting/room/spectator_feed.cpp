#include "tickmarch/server/hosting/room/spectator_feed.h"

#include <utility>

namespace tickmarch::server {

void SpectatorFeed::add(net::PeerId peer) {
  spectators_.insert(peer);
  broadcast_.add(peer, {});
}

void SpectatorFeed::remove(net::PeerId peer) {
  spectators_.erase(peer);
  broadcast_.remove(peer);
}

void SpectatorFeed::record(const Publication& live) {
  const auto view = live.views.find(0);
  if (view == live.views.end()) return;
  if (!queue_.back().publication.views.empty()) queue_.emplace_back();
  queue_.back().publication = {live.tick, {*view}, live.player_fields, live.player_status};
}

// A pause is not delayed, since it stops the feed too.
net::Lobby SpectatorFeed::delay(net::Lobby live) {
  using enum net::Phase;
  queue_.back().seats = std::exchange(live.seats, seats_);
  live.debug = false;
  live.replay.clear();
  if (live.phase == Playing || live.phase == Over) live.phase = tick_ ? Playing : Starting;
  return live;
}

bool SpectatorFeed::publish() {
  if (ticks_to_wait_ > 0) --ticks_to_wait_;
  if (ticks_to_wait_ > 0 || queue_.empty()) return false;
  const Step step = std::move(queue_.front());
  queue_.pop_front();
  const bool is_first = !std::exchange(tick_, step.publication.tick);
  broadcast_.publish(step.publication);
  for (const net::PeerId peer : spectators_) {
    for (const net::Chat& chat : step.chat) clients_.tell(peer, tick(), chat);
  }
  const bool has_new_seats = step.seats && *step.seats != seats_;
  if (has_new_seats) seats_ = *step.seats;
  return has_new_seats || is_first;
}

}  // namespace tickmarch::server
