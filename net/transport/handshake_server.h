// The server's end of the handshake. It keeps nothing for a client but rate limits.
#pragma once

#include <functional>
#include <vector>

#include "tickmarch/net/common/token_bucket.h"
#include "tickmarch/net/host.h"
#include "tickmarch/net/transport/handshake.h"

namespace tickmarch::net {

class Gate {
 public:
  using TicketCheck = std::function<bool(const Ticket&)>;

  Gate(const HostSettings& settings, DatagramSink& sink, HostCounters& counters,
       TicketCheck holds_seat);

  void receive(HostTime now, const Address& from, Bytes datagram);

  const Key& public_key() const { return identity_.public_key; }
  // Seals the tokens that it grants. Their user data starts with the client's ticket.
  const Key& grant_key() const { return grant_key_; }

 private:
  struct Record {
    TokenBucket asks, guesses;
    Key last_wrong_attempt{};
  };

  Cookie cookie_for(const Address& address, std::int64_t period) const;
  void answer(HostTime now, const Address& from, const Ask& ask, Bytes datagram);
  std::optional<Cause> judge(Time now, const Credentials& credentials, const SessionKeys& keys,
                             Record& record) const;
  ConnectToken grant(HostTime now, const Address& client, const Ticket& ticket) const;

  const HostSettings& settings_;
  DatagramSink& sink_;
  HostCounters& counters_;
  TicketCheck holds_seat_;
  KeyPair identity_;
  Key grant_key_ = random_key(), cookie_key_ = random_key(), record_key_ = random_key();
  TokenBucket asks_;
  std::vector<Record> records_;  // by a secret hash of the household; a few may share one
};

}  // namespace tickmarch::net
