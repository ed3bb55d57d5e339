#include "tickmarch/server/hosting/room/broadcast.h"

#include <algorithm>
#include <stdexcept>

#include "tickmarch/server/hosting/wire.h"

namespace tickmarch::server {

void Broadcast::add(net::PeerId peer, net::Seat seat) {
  const sim::TeamId team = info_.fog ? seat.team : 0;
  const Snapshot snapshot = scene_.snapshot(team);
  const bool is_new = !feeds_.contains(team);
  if (is_new) {
    const Result<net::ViewId> view = host_.open_view(info_, snapshot.terrain);
    if (!view) throw std::runtime_error(view.error());
    feeds_[team].view = *view;
  }
  Feed& feed = feeds_[team];
  if (is_new || feed.tick != snapshot.frame.tick) host_.publish(feed.view, snapshot.frame);
  feed.tick = snapshot.frame.tick;
  feed.clients[peer] = seat;
  host_.show(peer, feed.view);
  tell_fields(peer, seat, feed.tick);
}

void Broadcast::remove(net::PeerId peer) {
  for (auto& [team, feed] : feeds_) feed.clients.erase(peer);
}

void Broadcast::resume(net::PeerId peer) {
  for (const auto& [team, feed] : feeds_) {
    const auto found = feed.clients.find(peer);
    if (found != feed.clients.end()) tell_fields(peer, found->second, feed.tick);
  }
}

void Broadcast::publish() {
  for (auto& [team, feed] : feeds_) {
    const Snapshot snapshot = scene_.snapshot(team);
    for (const CellRect cells : snapshot.terrain_changes) {
      host_.edit_terrain(feed.view, to_wire(cells), snapshot.terrain);
    }
    if (feed.clients.empty() || feed.tick == snapshot.frame.tick) continue;
    feed.tick = snapshot.frame.tick;
    events_.assign(snapshot.events.begin(), snapshot.events.end());
    std::ranges::stable_sort(events_, {}, &game::Event::kind);
    for (const auto& [peer, seat] : feed.clients) {
      notify(peer, seat.player, feed.tick);
      tell_fields(peer, seat, feed.tick);
    }
    host_.publish(feed.view, snapshot.frame);
  }
}

void Broadcast::notify(net::PeerId peer, net::PlayerId player, net::Tick tick) {
  for (auto event = events_.begin(); event != events_.end();) {
    const game::EventKind kind = event->kind;
    noticed_.clear();
    for (; event != events_.end() && event->kind == kind; ++event) {
      const bool is_own = player != 0 && event->player == player;
      if (is_own || kind == game::EventKind::Removed) noticed_.push_back(event->unit);
    }
    if (!noticed_.empty()) host_.notify(peer, static_cast<net::NoticeKind>(kind), tick, noticed_);
  }
}

void Broadcast::tell_fields(net::PeerId peer, net::Seat seat, net::Tick tick) {
  if (info_.player_field_names.empty()) return;
  for (net::PlayerId player = 1; player <= static_cast<net::PlayerId>(info_.players.size());
       ++player) {
    if (seat.player == 0 || seat.player == player || info_.players[player - 1].team == seat.team) {
      host_.tell_fields(peer, tick, player, scene_.player_fields(player));
    }
  }
}

void Broadcast::close(std::string_view result) {
  for (const auto& [team, feed] : std::exchange(feeds_, {})) host_.close_view(feed.view, result);
}

}  // namespace tickmarch::server
