// The server's end of the handshake. It keeps nothing for a client but rate limits.
#pragma once

#include <functional>
#include <vector>

#include "tickmarch/net/common/token_bucket.h"
#include "tickmarch/net/host.h"
#include "tickmarch/net/transport/handshake.h"

namespace tickmarch::net {

class HandshakeServer {
 public:
  using TicketCheck = std::function<bool(const Ticket&)>;

  HandshakeServer(const HostSettings& settings, DatagramSink& sink, HostCounters& counters,
                  TicketCheck holds_seat);

  void receive(HostTime now, const Address& from, Bytes datagram);

  const Key& public_key() const { return identity_.public_key; }
  // Seals the tokens that it grants. Their user data starts with the client's ticket.
  const Key& grant_key() const { return grant_key_; }

 private:
  struct SubnetLimits {
    TokenBucket handshakes, guesses;
    Key last_wrong_attempt{};
  };

  Cookie cookie_for(const Address& address, std::int64_t period) const;
  void authenticate(HostTime now, const Address& from, const AuthRequest& auth, Bytes datagram);
  std::optional<Cause> check_credentials(Time now, const Credentials& credentials,
                                         const SessionKeys& keys, SubnetLimits& limits) const;
  ConnectToken grant(HostTime now, const Address& client, const Ticket& ticket) const;

  const HostSettings& settings_;
  DatagramSink& sink_;
  HostCounters& counters_;
  TicketCheck holds_seat_;
  KeyPair identity_;
  Key grant_key_ = random_key(), cookie_key_ = random_key(), subnet_key_ = random_key();
  TokenBucket handshakes_;
  std::vector<SubnetLimits> limits_;  // by a secret hash of the subnet; a few may share one
};

}  // namespace tickmarch::net
