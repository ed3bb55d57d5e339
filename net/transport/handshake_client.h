// The client's end of the handshake: from addresses to a token.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "tickmarch/net/transport/handshake.h"

namespace tickmarch::net {

class Dialer {
 public:
  struct Target {
    std::vector<Address> addresses;
    std::optional<Key> server_key;
    std::string password;
    Ticket ticket{};
  };

  Dialer(Target target, DatagramSink& sink);

  // A token, if it comes, names the address that answered.
  std::optional<Answer> receive(Time now, const Address& from, Bytes datagram);
  void update(Time now);

 private:
  struct Exchange {
    Address server;
    SessionKeys keys;
    std::vector<std::uint8_t> ask;
    Time stale_at;  // the cookie does not last
  };

  std::optional<Cause> take_offer(Time now, const Address& from, const Offer& offer);

  Target target_;
  DatagramSink* sink_;
  Knock knock_{.nonce = random_bytes<16>()};
  std::optional<Exchange> exchange_;
  Time next_send_ = Time::min();
};

}  // namespace tickmarch::net
