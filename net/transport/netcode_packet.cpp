#include "tickmarch/net/transport/netcode_packet.h"

#include <bit>

#include "tickmarch/net/transport/token.h"

namespace tickmarch::net {
namespace {

bool has_size_for(EnvelopeType type, std::size_t size) {
  switch (type) {
    case EnvelopeType::Denied:
    case EnvelopeType::Disconnect:
      return size == 0;
    case EnvelopeType::Challenge:
    case EnvelopeType::Response:
      return size == kChallengeBytes;
    case EnvelopeType::KeepAlive:
    case EnvelopeType::Probe:
    case EnvelopeType::ProbeReply:
      return size == 8;
    case EnvelopeType::Payload:
      return size >= 1 && size <= kMaxPayloadBytes;
    case EnvelopeType::Refusal:
      return size == 1;
  }
  return false;
}

ByteArray<22> associated_data(std::uint64_t protocol_id, std::uint8_t prefix) {
  ByteArray<22> data{};
  Writer(data).bytes(kNetcodeVersion).number(protocol_id).number(prefix);
  return data;
}

}  // namespace

std::optional<Envelope> read_envelope(Bytes datagram) {
  Reader in(datagram);
  Envelope envelope;
  envelope.prefix = in.number<std::uint8_t>();
  envelope.type = static_cast<EnvelopeType>(envelope.prefix & 0xF);
  const std::size_t width = envelope.prefix >> 4;
  if (width < 1 || width > 8) return {};
  envelope.sequence = in.number<std::uint64_t>(width);
  envelope.sealed = in.rest();
  if (!in.ok() || envelope.sealed.size() < kMacBytes ||
      !has_size_for(envelope.type, envelope.sealed.size() - kMacBytes)) {
    return {};
  }
  return envelope;
}

std::optional<Bytes> open_envelope(const Envelope& envelope, std::uint64_t protocol_id,
                                   const Key& key, PayloadBuffer& buffer) {
  const std::span plain(buffer.data(), envelope.sealed.size() - kMacBytes);
  if (!unseal(envelope.sealed, associated_data(protocol_id, envelope.prefix), envelope.sequence,
              key, plain)) {
    return {};
  }
  return plain;
}

SealedEnvelope::SealedEnvelope(EnvelopeType type, std::uint64_t sequence, Bytes plain,
                               std::uint64_t protocol_id, const Key& key) {
  plain = plain.first(std::min(plain.size(), kMaxPayloadBytes));
  const std::size_t width = (std::bit_width(sequence | 1) + 7) / 8;
  const auto prefix = static_cast<std::uint8_t>(width << 4 | static_cast<std::size_t>(type));
  Writer(buffer_).number(prefix).number(sequence, width);
  seal(plain, associated_data(protocol_id, prefix), sequence, key,
       std::span(buffer_).subspan(1 + width));
  size_ = 1 + width + plain.size() + kMacBytes;
}

bool ReplayWindow::has_seen(std::uint64_t sequence) const {
  return sequence <= newest_ && (newest_ - sequence >= kSize || seen_[newest_ - sequence]);
}

void ReplayWindow::record(std::uint64_t sequence) {
  if (sequence > newest_) {
    seen_ <<= std::min(sequence - newest_, kSize);
    newest_ = sequence;
  }
  if (newest_ - sequence < kSize) seen_.set(newest_ - sequence);
}

}  // namespace tickmarch::net
