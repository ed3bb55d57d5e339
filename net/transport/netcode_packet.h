// The encrypted packets of netcode 1.02, with three more types that other implementations ignore.
// Each is a prefix byte, a sequence number that is also the nonce, and a sealed body.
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

// A packet that has been parsed, but not yet decrypted. It points into the datagram.
struct NetcodePacket {
  NetcodeType type = NetcodeType::Payload;
  std::uint8_t prefix = 0;
  std::uint64_t sequence = 0;
  Bytes sealed;
};

// Checks all that can be checked without the key, including that the size suits the type.
std::optional<NetcodePacket> read_netcode_packet(Bytes datagram);

// FlatBuffers are read in place, so they must be aligned.
struct alignas(8) PayloadBuffer : ByteArray<kMaxPayloadBytes> {};

std::optional<Bytes> unseal_packet(const NetcodePacket& packet, std::uint64_t protocol_id,
                                   const Key& key, PayloadBuffer& buffer);

// An encrypted packet, ready to send.
class SealedPacket {
 public:
  SealedPacket(NetcodeType type, std::uint64_t sequence, Bytes plain, std::uint64_t protocol_id,
               const Key& key);

  Bytes bytes() const { return Bytes(buffer_).first(size_); }

 private:
  ByteArray<kMaxDatagramBytes> buffer_;
  std::size_t size_;
};

// For a token from a service. Such a token can reach a second server or a restarted one, and
// counting from 0 again would repeat nonces under its keys.
inline std::uint64_t random_first_sequence() { return random_number() >> 17; }

// Netcode's replay protection: a sliding window of the sequences received. Anything older than the
// window counts as seen.
class AntiReplayWindow {
 public:
  static constexpr std::uint64_t kSize = 256;

  bool has_seen(std::uint64_t sequence) const;
  // Call only once the packet has decrypted, or a forgery could move the window.
  void record(std::uint64_t sequence);
  std::uint64_t newest() const { return newest_; }

 private:
  std::uint64_t newest_ = 0;
  std::bitset<kSize> seen_;  // by distance behind the newest
};

}  // namespace tickmarch::net
