// The encrypted packets of netcode 1.02, and three more types that other implementations ignore.
#pragma once

#include <bitset>
#include <optional>

#include "tickmarch/net/transport/crypto.h"

namespace tickmarch::net {

inline constexpr std::size_t kMaxPayloadBytes = 1200;
inline constexpr std::size_t kChallengeBytes = 308;
inline constexpr Duration kResendInterval = std::chrono::milliseconds(100);
inline constexpr int kDisconnectCopies = 10;

enum class NetcodeType : std::uint8_t {
  Denied = 1,
  Challenge = 2,
  Response = 3,
  KeepAlive = 4,
  Payload = 5,
  Disconnect = 6,
  Refusal = 7,        // a Cause
  PathChallenge = 8,  // eight bytes, sent to a client's new address
  PathResponse = 9,   // the same bytes
};

struct NetcodePacket {
  NetcodeType type = NetcodeType::Payload;
  std::uint8_t prefix = 0;
  std::uint64_t sequence = 0;
  Bytes sealed;
};

// Checks all that can be checked without the key, the size for its type included.
std::optional<NetcodePacket> read_netcode_packet(Bytes datagram);

// FlatBuffers are read in place, so they must be aligned.
struct alignas(8) PayloadBuffer : ByteArray<kMaxPayloadBytes> {};

std::optional<Bytes> unseal_packet(const NetcodePacket& packet, std::uint64_t protocol_id,
                                   const Key& key, PayloadBuffer& buffer);

class SealedPacket {
 public:
  SealedPacket(NetcodeType type, std::uint64_t sequence, Bytes plain, std::uint64_t protocol_id,
               const Key& key);

  Bytes bytes() const { return Bytes(buffer_).first(size_); }

 private:
  ByteArray<kMaxDatagramBytes> buffer_;
  std::size_t size_;
};

// Where a sender's sequence starts under a token from a service. Such a token can meet a second
// server, or a restarted one, and counting from 0 again would repeat nonces under its keys.
inline std::uint64_t random_first_sequence() { return random_number() >> 17; }

class AntiReplayWindow {
 public:
  static constexpr std::uint64_t kSize = 256;

  bool has_seen(std::uint64_t sequence) const;
  // Only once the packet has proved genuine.
  void record(std::uint64_t sequence);
  std::uint64_t newest() const { return newest_; }

 private:
  std::uint64_t newest_ = 0;
  std::bitset<kSize> seen_;  // by distance behind the newest
};

}  // namespace tickmarch::net
