#include "raw_peers.h"

#include "tickmarch/net/replication/terrain.h"
#include "tickmarch/net/session/id_list.h"

namespace tickmarch::net {
namespace {

message::MatchStart sample_start() {
  return {5, {"field", 200, 100, 20, {{"foot", 400, 4096}}, {"health"}}};
}

message::MatchStart whole_start() {
  return {5,
          {"field",
           200,
           100,
           20,
           {{"keep", 400, 0, 9000, 3, true}},
           {"target"},
           1,
           "skirmish",
           true,
           R"({"gold": 5})",
           {"attack"},
           {"built"},
           {"gold"},
           {{"Ada", 2, true}},
           {{512, 1536}},
           4,
           true}};
}

}  // namespace

void RawPeer::send_bytes(Bytes bytes) {
  if (bytes.empty()) return;
  endpoint_.outgoing().post(
      std::make_shared<std::vector<std::uint8_t>>(bytes.begin(), bytes.end()));
  while (endpoint_.outgoing().has_due(network_.now())) {
    endpoint_.begin_packet(network_.now(), true, packet_);
    send_packet();
  }
}

void RawPeer::send_units(Tick tick, Bytes batches) {
  endpoint_.begin_packet(network_.now(), false, packet_);
  packet_.tick = tick;
  packet_.units = batches.first(std::min(batches.size(), kPacketRoomBytes));
  send_packet();
}

void RawPeer::send_packet() {
  const Bytes payload = writer_.write(packet_);
  endpoint_.end_packet(network_.now(), packet_, payload.size());
  send_payload(payload);
}

void RawPeer::take(Bytes payload) {
  Packet packet;
  if (!read_packet(payload, packet) || !endpoint_.receive(network_.now(), packet)) {
    throw std::logic_error("the real peer sent a malformed packet");
  }
  while (auto message = endpoint_.incoming().next(kMaxMessageBytes).value()) {
    messages.push_back(std::move(*message));
  }
}

RawClient::RawClient(Network& network)
    : RawPeer(network),
      port_(network.open()),
      connector_({{kServerAddress}}, std::nullopt, port_, network.now()) {
  port_.receive = [this, &network](const Address& from, Bytes datagram) {
    if (const auto payload = connector_.receive(network.now(), from, datagram)) take(*payload);
  };
  network.advance(100ms);
}

void RawClient::send_payload(Bytes payload) {
  if (is_connected()) connector_.send(network().now(), payload);
}

RawServer::RawServer(Network& network)
    : RawPeer(network),
      port_(network.open(kServerAddress)),
      handshake_(host_, [](const Ticket&) { return false; }),
      netcode_(host_, *this) {
  port_.receive = [this, &network](const Address& from, Bytes datagram) {
    if (datagram[0] == kHandshakePrefix) {
      handshake_.receive(network.host_time(), from, datagram);
    } else {
      netcode_.receive(network.host_time(), from, datagram);
    }
  };
}

void RawServer::send_payload(Bytes payload) {
  if (client_) netcode_.send(network().now(), *client_, payload);
}

void RawServer::welcome() {
  send_message(message::Welcome{{1, 0}, 5, 0, {1}, host_.identity.public_key, 1000});
  send_message(sample_start());
}

void RawServer::on_connected(Time /*now*/, ConnectionIndex index,
                             const VerifiedToken& /*verified*/) {
  client_ = index;
}

void RawServer::on_payload(Time /*now*/, ConnectionIndex /*index*/, Bytes payload) {
  take(payload);
}

void RawServer::on_closed(Time /*now*/, ConnectionIndex /*index*/, Cause /*cause*/) {
  client_.reset();
}

std::vector<Message> sample_messages() {
  const std::vector<std::uint8_t> units = pack_ids(std::vector<UnitId>{7, 8, 9, 3, 1 << 20});
  TerrainUpdate terrain;
  TerrainEncoder(4, 3).encode_all(std::vector<std::uint8_t>(12, 'W'), terrain);
  message::Order order{0, {}, units};
  order.order = {OrderKind::Formation, true, {}, {1024, 2048, 512}, 6, -3, 4, {1, 2}};
  return {message::Hello{kProtocolVersion, "Ada", true, "first", 3},
          order,
          message::Camera{{1, 2, 30, 20}},
          message::Welcome{{2, 1}, 40, 9, {1, 2, 3}, {4, 5, 6}, 60'000},
          message::Goodbye{Cause::Kicked, "idle"},
          message::Verdict{0, true, 41, "why"},
          sample_start(),
          *decode(*terrain.tiles.at(0)),
          message::Synced{},
          message::Notice{NoticeKind::GaveUp, 50, units},
          message::MatchEnd{60, R"({"reason": "draw"})"},
          Request{RequestKind::ChatToTeam, 2, 3, "hello", 7},
          message::Refusal{RequestKind::Pause, "not now"},
          message::Lobby{{1, 2},
                         {"first",
                          "skirmish",
                          "field",
                          Phase::Paused,
                          {{Occupant::Client, "Ada", 2, true, true, true, 3}},
                          4,
                          5000,
                          1,
                          true,
                          6,
                          true}},
          message::Chat{70, {Channel::Team, 2, "Ada", "hello"}},
          message::PlayerFields{80, 2, {-50}},
          Inspection{
              90, 3, 4, 500, 7, "Computing", "WaitingForPath", {{1, 2, 3}}, {{4, 5, 6}, {7, 8, 9}}},
          whole_start(),
          message::PlayerStatus{100, 2, {4, 8, 16}}};
}

}  // namespace tickmarch::net
