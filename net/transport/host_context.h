#pragma once

#include "tickmarch/net/host.h"
#include "tickmarch/net/transport/crypto.h"

namespace tickmarch::net {

// What the classes of one Host share: its settings, keys and counters, and the way to send.
struct HostContext {
  void send(const Address& to, Bytes datagram) {
    ++counters.datagrams_sent;
    counters.bytes_sent += datagram.size();
    sink.send(to, datagram);
  }

  const HostSettings settings;
  DatagramSink& sink;
  HostCounters counters{};
  bool is_suspended = false;
  const KeyPair identity = KeyPair::derived_from(settings.private_key.value_or(random_key()));
  const Key grant_key = random_key();  // seals the tokens that the server issues itself
};

}  // namespace tickmarch::net
