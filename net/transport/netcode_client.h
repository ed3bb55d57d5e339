// The client's end of one netcode 1.02 connection. It tries the token's servers in turn, and once
// Closed leaves reconnecting to the Connector.
#pragma once

#include <optional>

#include "tickmarch/net/transport/netcode_packet.h"
#include "tickmarch/net/transport/token.h"

namespace tickmarch::net {

class NetcodeClient {
 public:
  enum class State : std::uint8_t { Requesting, Responding, Connected, Closed };

  NetcodeClient(ConnectToken token, DatagramSink& sink, Time now, std::uint64_t first_sequence = 0);

  // Returns the decrypted payload, if the datagram has one; valid until the next call.
  std::optional<Bytes> receive(Time now, const Address& from, Bytes datagram);
  void update(Time now);
  void send(Time now, Bytes payload);
  void disconnect(Time now);
  // Starts again from this one of the token's servers. Only for a client that has not connected.
  void try_server(Time now, std::size_t index);

  State state() const { return state_; }
  Cause cause() const { return cause_; }  // once Closed
  const Address& server() const { return token_.params.servers[server_]; }

 private:
  void enter(Time now, State state);
  void fail(Time now, Cause cause);
  void send(Time now, NetcodeType type, Bytes body);
  void send_for_state(Time now);

  ConnectToken token_;
  DatagramSink& sink_;
  State state_ = State::Requesting;
  Cause cause_ = Cause::Other;
  std::size_t server_ = 0;
  Time started_, last_heard_, last_sent_;
  std::uint64_t next_sequence_;
  AntiReplayWindow window_;
  ByteArray<kChallengeBytes> challenge_{};
  PayloadBuffer buffer_{};
};

}  // namespace tickmarch::net
