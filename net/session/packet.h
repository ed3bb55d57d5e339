// The content of one netcode payload: acks, fragments of the reliable stream, and unit batches.
// schema/tickmarch.fbs describes the fields.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "tickmarch/net/datagram.h"
#include "tickmarch/net/types.h"

namespace tickmarch::net {

inline constexpr std::size_t kMaxFragmentsInPacket = 16;
inline constexpr std::size_t kMaxFragmentBytes = 1024;
// What a payload has left for units and fragments. Each fragment also costs the overhead.
inline constexpr std::size_t kPacketRoomBytes = 1136;
inline constexpr std::size_t kFragmentOverheadBytes = 28;

struct Fragment {
  std::uint32_t index = 0;
  Bytes bytes;
};

struct Packet {
  std::uint16_t sequence = 0, ack = 0;
  std::uint32_t ack_bits = 0;
  std::uint8_t ack_delay_ms = 0;
  std::optional<Tick> tick;
  Bytes units;
  bool more = false;
  std::vector<Fragment> fragments;
};

// The payload must be aligned to 8 bytes, and outlive the packet.
bool read_packet(Bytes payload, Packet& packet);

class PacketWriter {
 public:
  PacketWriter();
  ~PacketWriter();

  // Valid until the next call.
  Bytes write(const Packet& packet);

 private:
  struct Builder;
  std::unique_ptr<Builder> builder_;
};

}  // namespace tickmarch::net
