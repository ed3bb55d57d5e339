// Sends a scene to some of a match's clients: under fog one view for each team, else one for all.
#pragma once

#include <map>

#include "tickmarch/server/hosting/room/seat_table.h"

namespace tickmarch::server {

class Broadcast {
 public:
  // The host and the scene must outlive it.
  Broadcast(net::Host& host, const SnapshotSource& scene, net::MatchInfo info)
      : host_(host), scene_(scene), info_(std::move(info)) {}
  Broadcast(const Broadcast&) = delete;
  Broadcast& operator=(const Broadcast&) = delete;
  ~Broadcast() { close({}); }  // or the host would keep its views for ever

  void add(net::PeerId peer, net::Seat seat);
  void remove(net::PeerId peer);
  // The host shows the view again by itself.
  void resume(net::PeerId peer);
  // After each step of the scene.
  void publish();
  // Does not touch the scene, which may have failed.
  void close(std::string_view result);

 private:
  // Opened for its first client, since encoding for a team of bots would be wasted.
  struct Feed {
    net::ViewId view = 0;
    net::Tick tick = 0;  // the last that was published
    std::map<net::PeerId, net::Seat> clients;
  };

  void notify(net::PeerId peer, net::PlayerId player, net::Tick tick);
  void tell_fields(net::PeerId peer, net::Seat seat, net::Tick tick);

  net::Host& host_;
  const SnapshotSource& scene_;
  net::MatchInfo info_;
  std::map<sim::TeamId, Feed> feeds_;
  std::vector<game::Event> events_;  // sorted by kind
  std::vector<net::UnitId> noticed_;
};

}  // namespace tickmarch::server
