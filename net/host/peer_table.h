// Owns the peers, and turns what their clients do into HostEvents. It decides whether a Hello makes
// a new peer, resumes one of this run or of an earlier one, or is refused, and holds a dropped
// peer's seat for the grace time. Which seat a peer gets is left to the game, and packets to the
// SessionTable.
#pragma once

#include <deque>
#include <map>

#include "tickmarch/net/host/expected_clients.h"
#include "tickmarch/net/host/peer.h"

namespace tickmarch::net {

class PeerTable {
 public:
  explicit PeerTable(HostContext& host) : host_(host), expected_(host.settings.private_key) {}

  // Returns false if the message breaks the protocol.
  bool receive(Time now, Session& session, const Address& from, Message& message);
  // The peer's connection has closed, and its session is about to be destroyed.
  void drop(Time now, Peer& peer, Cause cause);
  // Releases paced orders, and removes the peers whose grace time is over.
  void update(Time now);
  bool next_event(HostEvent& event);

  // Both destroy the peer. The first emits Left, and the second withdraws the peer's events.
  void remove(Time now, Peer& peer, Cause cause);
  void dismiss(Time now, PeerId id, Cause cause, std::string_view reason);
  // Destroys all peers and their events, and tells their clients nothing.
  void hang_up(Time now);
  // The view's peers that resume later get `end` in its place.
  void end_view(const ReplicatedView& view, const EncodedMessage& end);

  Peer* find(PeerId id);
  // Whether the ticket is that of a peer, or of an expected client.
  bool knows(const Ticket& ticket);
  ExpectedClients& expected() { return expected_; }

 private:
  Peer* holder_of(const Ticket& ticket);
  // Returns the cause if the client is refused.
  std::optional<Cause> greet(Time now, Session& session, const Address& from,
                             const message::Hello& hello);
  std::optional<Cause> take_back(Time now, Session& session, const Address& from,
                                 const message::Hello& hello,
                                 const ExpectedClients::Entry& expected);
  bool has_room_for(const Address& address) const;
  // Makes a peer, and returns its Joining event.
  HostEvent& add(Session& session, const Address& from, const message::Hello& hello,
                 const Ticket& ticket, std::optional<std::uint64_t> client_id);
  void release_orders(Time now, Peer& peer);
  template <class Predicate>
  Peer* find_welcomed(Predicate matches);

  HostContext& host_;
  ExpectedClients expected_;
  std::map<PeerId, Peer> peers_;
  PeerId next_id_ = 1;
  std::deque<HostEvent> events_;
};

}  // namespace tickmarch::net
