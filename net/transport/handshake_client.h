// The client's end of the handshake: from addresses to a token.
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

  // A token, if it comes, names the address that answered.
  std::optional<AuthReply> receive(Time now, const Address& from, Bytes datagram);
  void update(Time now);

 private:
  struct Exchange {
    Address server;
    SessionKeys keys;
    std::vector<std::uint8_t> auth_request;
    Time expires_at;  // the cookie does not last
  };

  std::optional<Cause> authenticate(Time now, const Address& from, const CookieReply& reply);

  Target target_;
  DatagramSink* sink_;
  CookieRequest opening_{.nonce = random_bytes<16>()};
  std::optional<Exchange> exchange_;
  Time next_send_ = Time::min();
};

}  // namespace tickmarch::net
