// The host's two records of a client. A Session lasts as long as one connection. A Peer lasts as
// long as the client's seat, through any number of sessions. Each points to the other, or neither.
#pragma once

#include <memory>
#include <optional>

#include "tickmarch/net/host/order_receiver.h"
#include "tickmarch/net/host/packet_scheduler.h"
#include "tickmarch/net/transport/acceptor.h"

namespace tickmarch::net {

struct Peer;

struct Session {
  PacketScheduler scheduler;
  VerifiedToken verified;
  Time hello_by;         // the connection is closed if no Hello has come by then
  Peer* peer = nullptr;  // from the Hello until the goodbye
};

struct Peer {
  // Null unless the peer is admitted and connected. Until then, the calls below send nothing.
  PacketScheduler* scheduler() const { return seat && session ? &session->scheduler : nullptr; }
  // Sends the Welcome, the verdicts that are owed, and the view or its end.
  void send_welcome();
  // Sends the Welcome first if that is still due, since no message may overtake it.
  void send(const Message& message);
  void answer(message::Verdict verdict);
  void send_verdicts();
  void show(std::shared_ptr<ReplicatedView> shown);
  void attach(Session& opened, const Address& from);
  // Detaches the session, which closes once its client has been told why.
  void close_session(Time now, Cause cause, std::string_view reason = {});

  PeerId id = 0;
  OrderReceiver orders;
  message::Welcome welcome;                // its ticket, key and grace time hold for every session
  std::optional<std::uint64_t> client_id;  // from a token service
  std::optional<ReturnId> returning;       // until it is admitted
  Session* session = nullptr;
  Address address;
  Time dropped_at;
  // A new connection from the same address has replaced the peer's, and is most likely the same
  // client. The Dropped event is held back, so that the game neither pauses nor starts a bot.
  bool is_reconnecting = false;
  std::optional<Seat> seat;  // once admitted
  bool is_welcomed = false;  // the Welcome waits for show() or a flush, so as to carry the tick
  std::shared_ptr<ReplicatedView> view;
  EncodedMessage match_end;  // once its view has closed
  Area camera;
  TokenBucket requests;
};

}  // namespace tickmarch::net
