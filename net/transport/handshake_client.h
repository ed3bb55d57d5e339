// The client's end of the handshake in handshake.h. It asks all the addresses at once, and gets a
// connect token from the first that answers.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "tickmarch/net/transport/handshake.h"

namespace tickmarch::net {

class HandshakeClient {
 public:
  struct Target {
    std::vector<Address> addresses;
    std::optional<Key> server_key;
    std::string password;
    Ticket ticket{};
  };

  HandshakeClient(Target target, DatagramSink& sink);

  // Returns the outcome once there is one. A token lists the address that answered.
  std::optional<AuthReply> receive(Time now, const Address& from, Bytes datagram);
  // Resends the current request.
  void update(Time now);

 private:
  struct Exchange {
    Address server;
    SessionKeys keys;
    std::vector<std::uint8_t> auth_request;
    Time expires_at;  // cookies expire, so the handshake then starts again
  };

  std::optional<Cause> authenticate(Time now, const Address& from, const CookieReply& reply);

  Target target_;
  DatagramSink& sink_;
  CookieRequest opening_{.nonce = random_bytes<16>()};
  std::optional<Exchange> exchange_;
  Time next_send_ = Time::min();
};

}  // namespace tickmarch::net
