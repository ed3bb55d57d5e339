#include "tickmarch/net/session/packet.h"

#include <array>

#include "tickmarch_generated.h"

namespace tickmarch::net {

bool read_packet(Bytes payload, Packet& packet) {
  flatbuffers::Verifier verifier(payload.data(), payload.size());
  if (!wire::VerifyPacketBuffer(verifier)) return false;
  const wire::Packet& in = *wire::GetPacket(payload.data());
  packet.sequence = in.acks()->sequence();
  packet.ack = in.acks()->ack();
  packet.ack_bits = in.acks()->ack_bits();
  packet.ack_delay_ms = in.ack_delay_ms();
  packet.tick = in.tick();
  packet.units = in.units() ? Bytes(in.units()->data(), in.units()->size()) : Bytes{};
  packet.more = in.more();
  packet.fragments.clear();
  if (!in.fragments()) return true;
  if (in.fragments()->size() > kMaxFragmentsInPacket) return false;
  // FlatBuffers tables can share bytes, so fragments could add up to many times the payload.
  std::size_t total = 0;
  for (const wire::Fragment* fragment : *in.fragments()) {
    const Bytes bytes(fragment->bytes()->data(), fragment->bytes()->size());
    total += bytes.size();
    if (bytes.empty() || bytes.size() > kMaxFragmentBytes || total > payload.size()) return false;
    packet.fragments.push_back({fragment->index(), bytes});
  }
  return true;
}

struct PacketWriter::Builder : flatbuffers::FlatBufferBuilder {};

PacketWriter::PacketWriter() : builder_(std::make_unique<Builder>()) {}
PacketWriter::~PacketWriter() = default;

Bytes PacketWriter::write(const Packet& packet) {
  flatbuffers::FlatBufferBuilder& out = *builder_;
  out.Clear();
  std::array<flatbuffers::Offset<wire::Fragment>, kMaxFragmentsInPacket> fragments;
  std::size_t count = 0;
  for (const auto& [index, bytes] : packet.fragments) {
    fragments.at(count++) =
        wire::CreateFragment(out, index, out.CreateVector(bytes.data(), bytes.size()));
  }
  const auto fragment_list = count == 0 ? 0 : out.CreateVector(fragments.data(), count).o;
  const auto units =
      packet.units.empty() ? 0 : out.CreateVector(packet.units.data(), packet.units.size()).o;
  const wire::Acks acks(packet.sequence, packet.ack, packet.ack_bits);
  out.Finish(wire::CreatePacket(out, &acks, packet.ack_delay_ms, packet.tick, units, packet.more,
                                fragment_list));
  return {out.GetBufferPointer(), out.GetSize()};
}

}  // namespace tickmarch::net
