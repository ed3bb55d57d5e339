#include "tickmarch/server/hosting/room/broadcast.h"

#include <algorithm>
#include <stdexcept>
#include <utility>

namespace tickmarch::server {

void Broadcast::add(net::PeerId peer, net::Seat seat) { refresh(peer, clients_[peer] = {seat}); }

void Broadcast::remove(net::PeerId peer) { clients_.erase(peer); }

void Broadcast::on_reconnected(net::PeerId peer) {
  if (const auto found = clients_.find(peer); found != clients_.end()) refresh(peer, found->second);
}

TeamSet Broadcast::watched_teams() const {
  TeamSet teams;
  for (const auto& [peer, client] : clients_) teams.insert(team_of(client));
  return teams;
}

bool Broadcast::has_waiting_clients() const {
  return std::ranges::any_of(clients_, [](const auto& entry) { return !entry.second.is_shown; });
}

void Broadcast::publish(const Publication& publication) {
  tick_ = publication.tick;
  player_fields_ = publication.player_fields;
  player_status_ = publication.player_status;
  for (const auto& [team, view] : publication.views) {
    if (!streams_.contains(team)) {
      const Result<net::ViewId> opened = outbox_.open_view(info_);
      if (!opened) throw std::runtime_error(opened.error());
      streams_[team].view = *opened;
    }
    Stream& stream = streams_[team];
    outbox_.publish(stream.view, view.update);
    if (view.update->has_frame) stream.tick = tick_;
  }
  for (auto& [peer, client] : clients_) {
    const auto view = publication.views.find(team_of(client));
    if (client.is_shown && view != publication.views.end()) {
      for (const auto& [kind, player, units] : view->second.notices) {
        if (player == 0 || may_order(client.seat.player, player))
          outbox_.notify(peer, kind, tick_, units);
      }
    }
    refresh(peer, client);
  }
}

bool Broadcast::may_order(net::PlayerId player, net::PlayerId owner) const {
  if (player == owner) return true;
  return player != 0 && player <= player_status_.size() && owner <= net::kMaxPlayers &&
         (player_status_[player - 1].controls >> owner & 1) != 0;
}

void Broadcast::refresh(net::PeerId peer, Client& client) {
  if (!client.is_shown) {
    const auto stream = streams_.find(team_of(client));
    if (stream == streams_.end() || stream->second.tick != tick_) return;
    outbox_.show(peer, stream->second.view);
    client.is_shown = true;
  }
  const net::Seat seat = client.seat;
  for (std::size_t index = 0; index < player_fields_.size(); ++index) {
    const auto player = static_cast<net::PlayerId>(index + 1);
    if (seat.player != 0 && seat.player != player && info_.players[index].team != seat.team)
      continue;
    if (!info_.player_field_names.empty())
      outbox_.tell_fields(peer, tick_, player, player_fields_[index]);
    if (index < player_status_.size())
      outbox_.tell_status(peer, tick_, player, player_status_[index]);
  }
}

void Broadcast::close(std::string_view result) {
  for (const auto& [team, stream] : std::exchange(streams_, {})) {
    outbox_.close_view(stream.view, result);
  }
}

}  // namespace tickmarch::server
