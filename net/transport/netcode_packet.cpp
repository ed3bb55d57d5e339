#include "tickmarch/net/transport/netcode_packet.h"

#include <bit>

#include "tickmarch/net/transport/token.h"

namespace tickmarch::net {
namespace {

bool has_size_for(NetcodeType type, std::size_t size) {
  switch (type) {
    case NetcodeType::Denied:
    case NetcodeType::Disconnect:
      return size == 0;
    case NetcodeType::Challenge:
    case NetcodeType::Response:
      return size == kChallengeBytes;
    case NetcodeType::KeepAlive:
    case NetcodeType::PathChallenge:
    case NetcodeType::PathResponse:
      return size == 8;
    case NetcodeType::Payload:
      return size >= 1 && size <= kMaxPayloadBytes;
    case NetcodeType::Refusal:
      return size == 1;
  }
  return false;
}

ByteArray<22> associated_data(std::uint64_t protocol_id, std::uint8_t prefix) {
  ByteArray<22> data{};
  ByteWriter(data).bytes(kNetcodeVersion).number(protocol_id).number(prefix);
  return data;
}

}  // namespace

std::optional<NetcodePacket> read_netcode_packet(Bytes datagram) {
  ByteReader in(datagram);
  NetcodePacket packet;
  packet.prefix = in.number<std::uint8_t>();
  packet.type = static_cast<NetcodeType>(packet.prefix & 0xF);
  const std::size_t width = packet.prefix >> 4;
  if (width < 1 || width > 8) return {};
  packet.sequence = in.number<std::uint64_t>(width);
  packet.sealed = in.rest();
  if (!in.ok() || packet.sealed.size() < kMacBytes ||
      !has_size_for(packet.type, packet.sealed.size() - kMacBytes)) {
    return {};
  }
  return packet;
}

std::optional<Bytes> unseal_packet(const NetcodePacket& packet, std::uint64_t protocol_id,
                                   const Key& key, PayloadBuffer& buffer) {
  const std::span plain(buffer.data(), packet.sealed.size() - kMacBytes);
  const auto associated = associated_data(protocol_id, packet.prefix);
  if (!unseal(packet.sealed, associated, packet.sequence, key, plain)) return {};
  return plain;
}

SealedPacket::SealedPacket(NetcodeType type, std::uint64_t sequence, Bytes plain,
                           std::uint64_t protocol_id, const Key& key) {
  plain = plain.first(std::min(plain.size(), kMaxPayloadBytes));
  const std::size_t width = (std::bit_width(sequence | 1) + 7) / 8;
  const auto prefix = static_cast<std::uint8_t>(width << 4 | static_cast<std::size_t>(type));
  ByteWriter(buffer_).number(prefix).number(sequence, width);
  seal(plain, associated_data(protocol_id, prefix), sequence, key,
       std::span(buffer_).subspan(1 + width));
  size_ = 1 + width + plain.size() + kMacBytes;
}

bool AntiReplayWindow::has_seen(std::uint64_t sequence) const {
  return sequence <= newest_ && (newest_ - sequence >= kSize || seen_[newest_ - sequence]);
}

void AntiReplayWindow::record(std::uint64_t sequence) {
  if (sequence > newest_) {
    seen_ <<= std::min(sequence - newest_, kSize);
    newest_ = sequence;
  }
  if (newest_ - sequence < kSize) seen_.set(newest_ - sequence);
}

}  // namespace tickmarch::net
