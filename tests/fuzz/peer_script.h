// Reads a fuzzer's input as a series of things for a connected peer to send.
#pragma once

#include "tickmarch/net/replication/batch.h"
#include "tickmarch/tests/fuzz/targets.h"
#include "tickmarch/tests/net/raw_peers.h"

namespace tickmarch::net {

// Random bytes seldom make a FlatBuffer, so some steps change a few bytes of a valid one instead.
inline std::vector<std::uint8_t> patched(Bytes original, Bytes patches) {
  std::vector<std::uint8_t> bytes(original.begin(), original.end());
  for (; patches.size() >= 2; patches = patches.subspan(2)) {
    bytes[patches[0] % bytes.size()] = patches[1];
  }
  return bytes;
}

inline std::vector<std::uint8_t> patched_packet(Bytes patches) {
  const ByteArray<12> filler = {4};
  return patched(PacketWriter().write({9, 1, 3, 4, 5, filler, true, {{2, filler}}}), patches);
}

inline void play_step(ByteReader& script, RawPeer& peer) {
  static const std::vector<Message> samples = sample_messages();
  const auto step = script.number<std::uint8_t>();
  const std::size_t wanted = script.number<std::uint8_t>();
  const Bytes bytes = script.bytes(std::min(wanted, script.rest().size()));
  const std::size_t choice = step / 8;
  switch (step % 8) {
    case 0:
      return peer.send_payload(bytes);
    case 1:
      return peer.send_bytes(bytes);
    case 2:
      return peer.send_units(static_cast<Tick>(choice), bytes);
    case 3: {
      std::vector<std::uint8_t> batch(5 + bytes.size());
      ByteWriter(batch)
          .number(bytes.size(), 2)
          .number(choice, 1)
          .number(wanted / 8, 2)
          .bytes(bytes);
      return peer.send_units(script.number<Tick>(), batch);
    }
    case 4:
      return peer.send_payload(patched_packet(bytes));
    default:
      return peer.send_bytes(patched(*encode(samples[choice % samples.size()]), bytes));
  }
}

inline bool has_steps(const ByteReader& script) { return script.ok() && !script.rest().empty(); }

}  // namespace tickmarch::net
