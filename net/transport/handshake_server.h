// The server's end of the handshake in handshake.h. It keeps no state for a client except rate
// limits. The user data of a token that it grants starts with the ticket that the client presented.
#pragma once

#include <functional>
#include <vector>

#include "tickmarch/net/common/token_bucket.h"
#include "tickmarch/net/transport/handshake.h"
#include "tickmarch/net/transport/host_context.h"

namespace tickmarch::net {

class HandshakeServer {
 public:
  using TicketCheck = std::function<bool(const Ticket&)>;

  HandshakeServer(HostContext& host, TicketCheck holds_seat);

  void receive(HostTime now, const Address& from, Bytes datagram);
  // Checks a password or a ticket that came over TLS. Returns the cause if it is refused.
  std::optional<Cause> check(Time now, const Address& from, std::string_view password,
                             const Ticket& ticket);

 private:
  struct SubnetLimits {
    TokenBucket handshakes, guesses;
    Key last_wrong_attempt{};
  };

  SubnetLimits& limits_of(const Address& address);
  Cookie cookie_for(const Address& address, std::int64_t period) const;
  void authenticate(HostTime now, const Address& from, const AuthRequest& auth, Bytes datagram);
  std::optional<Cause> check_credentials(Time now, const Credentials& credentials,
                                         const SessionKeys& keys, SubnetLimits& limits) const;
  ConnectToken grant(HostTime now, const Address& client, const Ticket& ticket) const;

  HostContext& host_;
  TicketCheck holds_seat_;
  Key cookie_key_ = random_key(), subnet_key_ = random_key();
  TokenBucket handshakes_;
  std::vector<SubnetLimits> limits_;  // by a keyed hash of the subnet; a few may collide
};

}  // namespace tickmarch::net
