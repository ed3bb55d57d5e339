#pragma once

#include <map>

#include "tickmarch/server/hosting/room/outbox.h"
#include "tickmarch/server/hosting/room/publisher.h"

namespace tickmarch::server {

// Routes a match's publications to some of a room's clients: under fog one view for each team, and
// otherwise one for all. It also sends each client the notices about the units that it may order,
// and the players' fields and status that it may see.
class Broadcast {
 public:
  // The outbox must outlive it.
  Broadcast(ViewOutbox& outbox, net::MatchInfo info) : outbox_(outbox), info_(std::move(info)) {}
  Broadcast(const Broadcast&) = delete;
  Broadcast& operator=(const Broadcast&) = delete;
  ~Broadcast() { close({}); }  // or the host would keep its views for ever

  // The client is shown its view at once if that is up to date, and otherwise waits until it is.
  void add(net::PeerId peer, net::Seat seat);
  void remove(net::PeerId peer);
  // Sends the players' fields and status again. The host restores the view by itself.
  void on_reconnected(net::PeerId peer);
  // The views that the next publication should have.
  TeamSet watched_teams() const;
  bool has_waiting_clients() const;

  // Takes every publication of the match, in order.
  void publish(const Publication& publication);
  void close(std::string_view result);

 private:
  struct Client {
    net::Seat seat;
    bool is_shown = false;
  };
  struct Stream {
    net::ViewId view = 0;
    net::Tick tick = 0;  // of its last frame
  };

  sim::TeamId team_of(const Client& client) const { return info_.fog ? client.seat.team : 0; }
  bool may_order(net::PlayerId player, net::PlayerId owner) const;
  // Shows the client its view if that is due, and sends the players' fields and status that have
  // changed.
  void refresh(net::PeerId peer, Client& client);

  ViewOutbox& outbox_;
  net::MatchInfo info_;
  std::map<net::PeerId, Client> clients_;
  std::map<sim::TeamId, Stream> streams_;
  // As of the last publication.
  net::Tick tick_ = 0;
  std::vector<std::vector<std::int32_t>> player_fields_;
  std::vector<net::PlayerStatus> player_status_;
};

}  // namespace tickmarch::server
