#pragma once

#include <map>

#include "tickmarch/server/hosting/room/outbox.h"
#include "tickmarch/server/hosting/source/match_source.h"

namespace tickmarch::server {

// Replicates a source's snapshots to some of a room's clients: under fog with one view for each
// team, and otherwise with one for all. It also sends each client the notices about its own units,
// and the player fields that it may see.
class Broadcast {
 public:
  // The outbox and the source must outlive it.
  Broadcast(ViewOutbox& outbox, const SnapshotSource& source, net::MatchInfo info)
      : outbox_(outbox), source_(source), info_(std::move(info)) {}
  Broadcast(const Broadcast&) = delete;
  Broadcast& operator=(const Broadcast&) = delete;
  ~Broadcast() { close({}); }  // or the host would keep its views for ever

  void add(net::PeerId peer, net::Seat seat);
  void remove(net::PeerId peer);
  // Sends the player fields again. The host restores the view by itself.
  void on_reconnected(net::PeerId peer);
  // After each step of the source.
  void publish();
  // Does not read the source, which may have failed.
  void close(std::string_view result);

 private:
  // One team's view. It is opened for its first client, so a team of bots costs no encoding.
  struct Stream {
    net::ViewId view = 0;
    net::Tick tick = 0;  // the last that was published
    std::map<net::PeerId, net::Seat> clients;
  };

  void notify(net::PeerId peer, net::PlayerId player, net::Tick tick);
  void tell_fields(net::PeerId peer, net::Seat seat, net::Tick tick);

  ViewOutbox& outbox_;
  const SnapshotSource& source_;
  net::MatchInfo info_;
  std::map<sim::TeamId, Stream> streams_;
  std::vector<game::Event> events_;  // sorted by kind
  std::vector<net::UnitId> noticed_;
};

}  // namespace tickmarch::server
