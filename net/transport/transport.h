#pragma once

#include "tickmarch/net/transport/token.h"

namespace tickmarch::net {

using ConnectionIndex = std::uint32_t;

// A connect token that decrypted with one of the server's keys.
struct VerifiedToken {
  PrivateToken token;
  // By the server rather than by a token service. Its user data then starts with the ticket that
  // the client presented.
  bool self_issued = false;
};

// The server's side of a way to carry packets: netcode or WebSocket. A payload that reaches the
// handler is from a client that may join, and is not a duplicate. Payloads may be lost or
// reordered; reliability is left to net/session.
class Transport {
 public:
  // Only on_payload() may call back into the transport.
  class Handler {
   public:
    virtual ~Handler() = default;
    virtual void on_connected(Time now, ConnectionIndex index, const VerifiedToken& verified) = 0;
    virtual void on_payload(Time now, ConnectionIndex index, Bytes payload) = 0;
    virtual void on_closed(Time now, ConnectionIndex index, Cause cause) = 0;
  };

  virtual ~Transport() = default;

  virtual void send(Time now, ConnectionIndex index, Bytes payload) = 0;
  // Tells the client and frees its index. Does not call on_closed().
  virtual void disconnect(Time now, ConnectionIndex index, Cause cause) = 0;
  virtual const Address& address_of(ConnectionIndex index) const = 0;
  // Whether the network keeps what the client does not read, as TCP does, instead of losing it.
  virtual bool queues() const = 0;
};

// The connections beyond max_clients let a dropped player back into a full server, and let other
// joiners be told that it is full.
constexpr ConnectionIndex connections_for(int max_clients) { return max_clients * 2 + 16; }

}  // namespace tickmarch::net
