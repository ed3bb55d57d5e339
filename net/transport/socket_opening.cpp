#include "tickmarch/net/transport/socket_opening.h"

#include "tickmarch_generated.h"

namespace tickmarch::net {
namespace {

Bytes bytes_in(const flatbuffers::Vector<std::uint8_t>* list) {
  return list == nullptr ? Bytes() : Bytes(list->data(), list->size());
}

template <class Table>
std::vector<std::uint8_t> finished(flatbuffers::FlatBufferBuilder& out,
                                   flatbuffers::Offset<Table> root) {
  out.Finish(root);
  return {out.GetBufferPointer(), out.GetBufferPointer() + out.GetSize()};
}

}  // namespace

std::vector<std::uint8_t> write_socket_request(const SocketRequest& request) {
  flatbuffers::FlatBufferBuilder out;
  const auto list = [&](Bytes bytes) {
    return bytes.empty() ? 0 : out.CreateVector(bytes.data(), bytes.size());
  };
  return finished(
      out, wire::CreateSocketRequest(out, request.version, out.CreateString(request.password),
                                     list(request.token), list(request.ticket),
                                     list(request.server_key ? *request.server_key : Bytes())));
}

tl::expected<SocketRequest, Cause> read_socket_request(Bytes message) {
  flatbuffers::Verifier verifier(message.data(), message.size());
  if (!verifier.VerifyBuffer<wire::SocketRequest>(nullptr)) {
    return tl::unexpected(Cause::ProtocolError);
  }
  const auto& in = *flatbuffers::GetRoot<wire::SocketRequest>(message.data());
  if (in.version() != kProtocolVersion) return tl::unexpected(Cause::WrongVersion);
  const Bytes token = bytes_in(in.token()), ticket = bytes_in(in.ticket());
  const Bytes key = bytes_in(in.server_key());
  if ((!ticket.empty() && ticket.size() != sizeof(Ticket)) ||
      (!key.empty() && key.size() != sizeof(Key))) {
    return tl::unexpected(Cause::ProtocolError);
  }
  SocketRequest request{.password = flatbuffers::GetString(in.password()),
                        .token = {token.begin(), token.end()}};
  std::ranges::copy(ticket, request.ticket.begin());
  if (!key.empty()) request.server_key = ByteReader(key).array<Key>();
  return request;
}

std::vector<std::uint8_t> write_socket_grant(Duration timeout) {
  flatbuffers::FlatBufferBuilder out;
  const auto timeout_ms = static_cast<std::uint32_t>(timeout / std::chrono::milliseconds(1));
  return finished(out, wire::CreateSocketGrant(out, timeout_ms));
}

}  // namespace tickmarch::net
