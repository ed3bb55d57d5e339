// The server's side of netcode's connection set-up: request, challenge, response. It checks the
// connect token, proves the client's address with the challenge, and lets each token connect once.
#pragma once

#include <deque>
#include <map>
#include <optional>

#include "tickmarch/net/transport/host_context.h"
#include "tickmarch/net/transport/netcode_packet.h"
#include "tickmarch/net/transport/transport.h"

namespace tickmarch::net {

class Acceptor {
 public:
  // What the acceptor has to ask about the established connections.
  class Connections {
   public:
    virtual ~Connections() = default;
    virtual bool is_connected(const Address& address, const VerifiedToken& verified) const = 0;
    virtual bool has_room_for(const Address& address) const = 0;
  };

  Acceptor(HostContext& host, const Connections& connections)
      : host_(host), connections_(connections) {}

  void receive_request(HostTime now, const Address& from, Bytes datagram);
  // Returns the token of a client that has passed the challenge, and is to be connected.
  std::optional<VerifiedToken> receive_response(const Address& from, const NetcodePacket& packet);
  void expire_pending(Time now);
  // Checks and spends a whole connect token that came over TLS, and so needs no challenge.
  tl::expected<VerifiedToken, Cause> redeem(HostTime now, const Address& from, Bytes token);

 private:
  using TokenMac = ByteArray<kMacBytes>;
  struct TokenUse {
    Address address;
    bool spent = false;  // a token is good for one connection
  };
  // A client that has been sent a challenge.
  struct Pending {
    VerifiedToken verified;
    TokenMac mac{};
    std::uint64_t first_challenge = 0;  // responses to earlier challenges are stale
    Time deadline;
  };

  static TokenMac mac_of(const SealedToken& sealed);
  std::optional<VerifiedToken> verify(const SealedToken& sealed) const;
  std::optional<Cause> check_token(HostTime now, const Address& from, const SealedToken& sealed,
                                   const VerifiedToken& verified) const;
  // Binds a token to the first address that presents it. False for any other, and once it is spent.
  bool claim(const TokenMac& mac, const Address& address);
  void challenge(const Address& to, const PrivateToken& token);
  void refuse(const Address& to, Cause cause, std::uint64_t protocol_id, const Key& key);

  HostContext& host_;
  const Connections& connections_;
  Key challenge_key_ = random_key();
  std::uint64_t next_challenge_ = 0;
  // Sequences are nonces. These stay clear of the connections' own, and of those of an earlier run
  // that saw the same tokens.
  std::uint64_t next_sequence_ = std::uint64_t{1} << 63 | random_number() >> 2;
  std::map<Address, Pending> pending_;
  std::map<TokenMac, TokenUse> uses_;
  std::deque<TokenMac> uses_by_age_;
};

}  // namespace tickmarch::net
