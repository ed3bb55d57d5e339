#include "tickmarch/net/session/messages.h"

#include "tickmarch/net/session/id_list.h"
#include "tickmarch/net/session/serialize.h"

namespace tickmarch::net {
namespace {

using net::get;
using net::put;
using net::read;
using ByteVector = flatbuffers::Vector<std::uint8_t>;

Offset<ByteVector> put(FlatBufferBuilder& out, Bytes bytes) {
  return out.CreateVector(bytes.data(), bytes.size());
}

wire::Area to_wire(Area area) { return {area.x, area.y, area.width, area.height}; }

auto write(FlatBufferBuilder& /*out*/, const message::Unknown& /*unknown*/) {
  return Offset<void>();
}

auto write(FlatBufferBuilder& out, const message::Hello& hello) {
  return wire::CreateHello(out, hello.version, put(out, hello.name, kMaxNameBytes), hello.spectate,
                           put(out, hello.match, kMaxNameBytes), hello.first_unanswered);
}

auto write(FlatBufferBuilder& out, const message::Order& numbered) {
  const Order& order = numbered.order;
  const wire::Point to(order.to.x, order.to.y, order.to.height);
  return wire::CreateOrder(out, numbered.number, static_cast<std::uint16_t>(order.kind),
                           order.queued, put(out, numbered.packed_units), &to, order.target,
                           order.facing_x, order.facing_y,
                           order.data.empty() ? 0 : put(out, order.data));
}

auto write(FlatBufferBuilder& out, const message::Camera& camera) {
  const wire::Area area = to_wire(camera.area);
  return wire::CreateCamera(out, &area);
}

auto write(FlatBufferBuilder& out, const message::Welcome& welcome) {
  return wire::CreateWelcome(out, welcome.seat.player, welcome.seat.team, welcome.tick,
                             welcome.next_order, put(out, welcome.ticket),
                             put(out, welcome.server_key), welcome.grace_ms);
}

auto write(FlatBufferBuilder& out, const message::Goodbye& goodbye) {
  return wire::CreateGoodbye(out, static_cast<std::uint8_t>(goodbye.cause),
                             put(out, goodbye.reason, kMaxReasonBytes));
}

auto write(FlatBufferBuilder& out, const message::Verdict& verdict) {
  return wire::CreateVerdict(out, verdict.number, verdict.accepted, verdict.tick,
                             put(out, verdict.reason, kMaxReasonBytes));
}

auto write(FlatBufferBuilder& out, const message::Terrain& terrain) {
  const wire::Area area = to_wire(terrain.area);
  return wire::CreateTerrain(out, &area, put(out, terrain.compressed));
}

auto write(FlatBufferBuilder& out, const message::Synced& /*synced*/) {
  return wire::CreateSynced(out);
}

auto write(FlatBufferBuilder& out, const message::Notice& notice) {
  return wire::CreateNotice(out, static_cast<std::uint16_t>(notice.kind), notice.tick,
                            put(out, notice.packed_units));
}

auto write(FlatBufferBuilder& out, const message::MatchEnd& end) {
  return wire::CreateMatchEnd(out, end.tick, put(out, on_one_line(end.result), kMaxResultBytes));
}

std::vector<std::uint8_t> get(const ByteVector* bytes) {
  if (bytes == nullptr) return {};
  return {bytes->data(), bytes->data() + bytes->size()};
}

Area get(const wire::Area* area) { return {area->x(), area->y(), area->width(), area->height()}; }

std::optional<Message> read(const wire::Hello& in) {
  return message::Hello{in.version(), get(in.name(), kMaxNameBytes), in.spectate(),
                        get(in.match(), kMaxNameBytes), in.first_unanswered()};
}

std::optional<Message> read(const wire::Order& in) {
  message::Order numbered;
  numbered.number = in.number();
  numbered.packed_units = get(in.units());
  Order& order = numbered.order;
  order.kind = static_cast<OrderKind>(in.kind());
  order.queued = in.queued();
  order.target = in.target();
  order.facing_x = in.facing_x();
  order.facing_y = in.facing_y();
  order.data = get(in.data());
  if (in.to() != nullptr) order.to = {in.to()->x(), in.to()->y(), in.to()->height()};
  if (!count_ids(numbered.packed_units) || order.data.size() > kMaxOrderDataBytes) {
    return {};
  }
  return numbered;
}

std::optional<Message> read(const wire::Welcome& in) {
  message::Welcome welcome{{in.player(), in.team()}, in.tick(), in.next_order()};
  if (in.ticket()->size() != welcome.ticket.size() ||
      in.server_key()->size() != welcome.server_key.size()) {
    return {};
  }
  ByteReader(get(in.ticket())).fill(welcome.ticket);
  ByteReader(get(in.server_key())).fill(welcome.server_key);
  welcome.grace_ms = in.grace_ms();
  return welcome;
}

std::optional<Message> read(const wire::Notice& in) {
  message::Notice notice{static_cast<NoticeKind>(in.kind()), in.tick(), get(in.units())};
  if (!count_ids(notice.packed_units)) return {};
  return notice;
}

std::optional<Message> read(const wire::Message& in) {
  if (const auto* hello = in.body_as_Hello()) return read(*hello);
  if (const auto* order = in.body_as_Order()) return read(*order);
  if (const auto* welcome = in.body_as_Welcome()) return read(*welcome);
  if (const auto* start = in.body_as_MatchStart()) return read(*start);
  if (const auto* notice = in.body_as_Notice()) return read(*notice);
  if (const auto* request = in.body_as_Request()) return read(*request);
  if (const auto* refusal = in.body_as_Refusal()) return read(*refusal);
  if (const auto* lobby = in.body_as_Lobby()) return read(*lobby);
  if (const auto* chat = in.body_as_Chat()) return read(*chat);
  if (const auto* fields = in.body_as_PlayerFields()) return read(*fields);
  if (const auto* inspection = in.body_as_Inspection()) return read(*inspection);
  if (const auto* camera = in.body_as_Camera()) return message::Camera{get(camera->area())};
  if (in.body_as_Synced() != nullptr) return message::Synced{};
  if (const auto* goodbye = in.body_as_Goodbye()) {
    return message::Goodbye{static_cast<Cause>(goodbye->cause()),
                            get(goodbye->reason(), kMaxReasonBytes)};
  }
  if (const auto* verdict = in.body_as_Verdict()) {
    return message::Verdict{verdict->number(), verdict->accepted(), verdict->tick(),
                            get(verdict->reason(), kMaxReasonBytes)};
  }
  if (const auto* terrain = in.body_as_Terrain()) {
    return message::Terrain{get(terrain->area()), get(terrain->cells())};
  }
  if (const auto* end = in.body_as_MatchEnd()) {
    return message::MatchEnd{end->tick(), get(end->result(), kMaxResultBytes)};
  }
  if (in.body_type() > wire::Body::MAX) return message::Unknown{};
  return {};  // the verifier lets a missing body pass
}

}  // namespace

EncodedMessage encode(const Message& message) {
  static_assert(std::variant_size_v<Message> == static_cast<std::size_t>(wire::Body::MAX) + 1,
                "Message lists the schema's bodies, in the same order");
  FlatBufferBuilder out(256);
  const Offset<void> body =
      std::visit([&](const auto& value) { return write(out, value).Union(); }, message);
  out.FinishSizePrefixed(wire::CreateMessage(out, static_cast<wire::Body>(message.index()), body));
  return std::make_shared<const std::vector<std::uint8_t>>(out.GetBufferPointer(),
                                                           out.GetBufferPointer() + out.GetSize());
}

std::optional<Message> decode(Bytes bytes) {
  constexpr flatbuffers::uoffset_t kMaxDepth = 16;
  constexpr flatbuffers::uoffset_t kMaxTables = 4096;
  flatbuffers::Verifier verifier(bytes.data(), bytes.size(), kMaxDepth, kMaxTables);
  if (!verifier.VerifySizePrefixedBuffer<wire::Message>(nullptr)) return {};
  return read(*flatbuffers::GetSizePrefixedRoot<wire::Message>(bytes.data()));
}

}  // namespace tickmarch::net
