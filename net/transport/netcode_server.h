// The Transport for native clients: encrypted connections over UDP, by the netcode 1.02 standard.
//
// Beyond the standard, a connection can move to a new address after QUIC-style path validation. An
// address that has not proved itself is never sent more bytes than it sent.
#pragma once

#include <map>
#include <optional>
#include <vector>

#include "tickmarch/net/common/token_bucket.h"
#include "tickmarch/net/transport/acceptor.h"

namespace tickmarch::net {

class NetcodeServer final : public Transport, private Acceptor::Connections {
 public:
  NetcodeServer(HostContext& host, Handler& handler);

  void receive(HostTime now, const Address& from, Bytes datagram);
  // Times out silent clients, and sends keep-alives.
  void update(Time now);

  void send(Time now, ConnectionIndex index, Bytes payload) override;
  void disconnect(Time now, ConnectionIndex index, Cause cause) override;
  const Address& address_of(ConnectionIndex index) const override {
    return clients_[index]->address;
  }
  bool queues() const override { return false; }
  ConnectionIndex capacity() const { return static_cast<ConnectionIndex>(clients_.size()); }
  Acceptor& acceptor() { return acceptor_; }

 private:
  struct PathValidation {
    Address address;
    ByteArray<8> challenge{};
  };
  struct Connection {
    Address address;
    std::optional<std::uint64_t> client_id;  // from a token service
    SessionKeys keys;
    Duration timeout{};
    Time last_heard, last_sent;
    bool confirmed = false;  // a packet from the client has shown that it knows it is connected
    std::uint64_t next_sequence = 0;
    AntiReplayWindow window;
    TokenBucket datagrams;
    std::optional<PathValidation> new_path;  // a new address that has yet to answer its challenge
  };

  bool is_connected(const Address& address, const VerifiedToken& verified) const override;
  bool has_room_for(const Address& address) const override;

  void connect(Time now, const Address& from, const VerifiedToken& verified);
  bool try_receive(Time now, ConnectionIndex index, const Received& datagram,
                   const NetcodePacket& packet);
  bool try_migrated(Time now, const Received& datagram, const NetcodePacket& packet);
  void validate_path(ConnectionIndex index, const Received& datagram, NetcodeType type, Bytes body);
  SealedPacket seal_for(Connection& client, NetcodeType type, Bytes body) const;
  void send(Time now, Connection& client, NetcodeType type, Bytes body);
  void send_keep_alive(Time now, ConnectionIndex index);
  void close(Time now, ConnectionIndex index, Cause cause);
  void release(ConnectionIndex index);

  HostContext& host_;
  Handler& handler_;
  Acceptor acceptor_{host_, *this};
  std::vector<std::optional<Connection>> clients_;
  std::map<Address, ConnectionIndex> by_address_;
  TokenBucket trial_decryptions_;
};

}  // namespace tickmarch::net
