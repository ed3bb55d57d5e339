// The server's end of a netcode connection until it is made: requests, challenges and responses.
#pragma once

#include <deque>
#include <map>
#include <optional>

#include "tickmarch/net/host.h"
#include "tickmarch/net/transport/netcode_packet.h"
#include "tickmarch/net/transport/token.h"

namespace tickmarch::net {

struct Applicant {
  PrivateToken token;
  bool granted = false;  // by this server's gate, rather than by a token service
};

class Vetting {
 public:
  // What depends on who is connected.
  class Seating {
   public:
    virtual ~Seating() = default;
    virtual bool is_connected(const Address& address, const Applicant& applicant) const = 0;
    virtual bool has_room_for(const Address& address) const = 0;
  };

  Vetting(const HostSettings& settings, const Key& grant_key, const Seating& seating,
          DatagramSink& sink, HostCounters& counters);

  void receive_request(HostTime now, const Address& from, Bytes datagram);
  // The client that is now to be connected, if any.
  std::optional<Applicant> receive_response(const Address& from, const Envelope& envelope);
  void forget_stale(Time now);

 private:
  using TokenMac = ByteArray<kMacBytes>;
  struct Use {
    Address address;
    bool spent = false;  // a token is good for one connection
  };
  struct Pending {
    Applicant applicant;
    TokenMac mac{};
    std::uint64_t first_challenge = 0;
    Time deadline;
  };

  std::optional<Applicant> open(const SealedToken& sealed) const;
  std::optional<Cause> fault_of(HostTime now, const Address& from, const SealedToken& sealed,
                                const Applicant& applicant) const;
  bool claim(const TokenMac& mac, const Address& address);
  void challenge(const Address& to, const PrivateToken& token);
  void refuse(const Address& to, Cause cause, std::uint64_t protocol_id, const Key& key);

  const HostSettings& settings_;
  Key grant_key_;
  const Seating& seating_;
  DatagramSink& sink_;
  HostCounters& counters_;
  Key challenge_key_ = random_key();
  std::uint64_t next_challenge_ = 0;
  // Clear of the connections' own sequences, and of those of an earlier run with the same tokens.
  std::uint64_t next_sequence_ = std::uint64_t{1} << 63 | random_number() >> 2;
  std::map<Address, Pending> pending_;
  std::map<TokenMac, Use> uses_;
  std::deque<TokenMac> uses_by_age_;
};

}  // namespace tickmarch::net
