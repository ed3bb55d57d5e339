#include "tickmarch/net/transport/token.h"

#include <string>

#include "tickmarch/net/common/text.h"

namespace tickmarch::net {
namespace {

constexpr std::uint8_t kIpv4 = 1;
constexpr std::uint8_t kIpv6 = 2;
constexpr ByteArray<4> kClaimsMark = {'T', 'M', 'C', '1'};
constexpr std::uint8_t kSpectatorFlag = 1;
constexpr std::size_t kMatchClaimOffset = 72;

using PlainToken = ByteArray<sizeof(TokenSecret) - kMacBytes>;

// The standard writes IPv6 addresses as eight little-endian groups.
ByteArray<16> swap_groups(ByteArray<16> ip) {
  for (std::size_t i = 0; i < ip.size(); i += 2) std::swap(ip[i], ip[i + 1]);
  return ip;
}

void write_params(ByteWriter& out, const TokenParams& params) {
  out.number(params.timeout_s).number(static_cast<std::uint32_t>(params.servers.size()));
  for (const Address& server : params.servers) {
    if (server.is_v4()) {
      out.number(kIpv4).bytes(Bytes(server.ip).last(4));
    } else {
      out.number(kIpv6).bytes(swap_groups(server.ip));
    }
    out.number(server.port);
  }
  out.bytes(params.keys.to_server).bytes(params.keys.to_client);
}

bool read_params(ByteReader& in, TokenParams& params) {
  params.timeout_s = in.number<std::int32_t>();
  const auto count = in.number<std::uint32_t>();
  if (count == 0 || count > kMaxTokenServers) return false;
  params.servers.resize(count);
  for (Address& server : params.servers) {
    const auto type = in.number<std::uint8_t>();
    if (type != kIpv4 && type != kIpv6) return false;
    server = type == kIpv4 ? Address::v4(in.array<ByteArray<4>>(), 0)
                           : Address{swap_groups(in.array<ByteArray<16>>())};
    server.port = in.number<std::uint16_t>();
  }
  params.keys = {in.array<Key>(), in.array<Key>()};
  return in.ok();
}

ByteArray<29> associated_data(const SealedToken& sealed) {
  ByteArray<29> data{};
  ByteWriter(data).bytes(kNetcodeVersion).number(sealed.protocol_id).number(sealed.expires_unix_s);
  return data;
}

bool read_version(ByteReader& in) {
  return std::ranges::equal(in.bytes(kNetcodeVersion.size()), kNetcodeVersion);
}

}  // namespace

Duration TokenParams::timeout() const {
  return std::chrono::seconds(timeout_s < 0 ? std::numeric_limits<std::int32_t>::max() : timeout_s);
}

SealedToken seal_token(const PrivateToken& token, std::uint64_t protocol_id,
                       std::uint64_t expires_unix_s, const Key& key) {
  PlainToken plain{};
  ByteWriter out(plain);
  out.number(token.client_id);
  write_params(out, token.params);
  out.bytes(token.user_data);

  SealedToken sealed{protocol_id, expires_unix_s, random_bytes<24>()};
  seal(plain, associated_data(sealed), sealed.nonce, key, sealed.secret);
  return sealed;
}

std::optional<PrivateToken> unseal_token(const SealedToken& sealed, const Key& key) {
  PlainToken plain{};
  if (!unseal(sealed.secret, associated_data(sealed), sealed.nonce, key, plain)) return {};
  ByteReader in(plain);
  PrivateToken token;
  token.client_id = in.number<std::uint64_t>();
  if (!read_params(in, token.params)) return {};
  token.user_data = in.array<UserData>();
  return token;
}

void write_sealed_token(ByteWriter& out, const SealedToken& sealed) {
  out.number(sealed.protocol_id).number(sealed.expires_unix_s);
  out.bytes(sealed.nonce).bytes(sealed.secret);
}

SealedToken read_sealed_token(ByteReader& in) {
  return {in.number<std::uint64_t>(), in.number<std::uint64_t>(), in.array<LongNonce>(),
          in.array<TokenSecret>()};
}

ByteArray<kRequestBytes> write_request(const SealedToken& sealed) {
  ByteArray<kRequestBytes> datagram{};
  ByteWriter out(datagram);
  out.number<std::uint8_t>(0).bytes(kNetcodeVersion);
  write_sealed_token(out, sealed);
  return datagram;
}

std::optional<SealedToken> read_request(Bytes datagram) {
  ByteReader in(datagram);
  if (datagram.size() != kRequestBytes || in.number<std::uint8_t>() != 0 || !read_version(in)) {
    return {};
  }
  return read_sealed_token(in);
}

std::vector<std::uint8_t> write_connect_token(const ConnectToken& token) {
  std::vector<std::uint8_t> bytes(kConnectTokenBytes);
  ByteWriter out(bytes);
  out.bytes(kNetcodeVersion).number(token.sealed.protocol_id).number(token.created_unix_s);
  out.number(token.sealed.expires_unix_s).bytes(token.sealed.nonce).bytes(token.sealed.secret);
  write_params(out, token.params);
  return bytes;
}

Result<ConnectToken> read_connect_token(Bytes bytes) {
  if (bytes.size() != kConnectTokenBytes) {
    return failure("a connect token has 2048 bytes, not " + std::to_string(bytes.size()));
  }
  ByteReader in(bytes);
  if (!read_version(in)) return failure("this is not a netcode 1.02 connect token");
  ConnectToken token;
  token.sealed.protocol_id = in.number<std::uint64_t>();
  token.created_unix_s = in.number<std::uint64_t>();
  token.sealed.expires_unix_s = in.number<std::uint64_t>();
  token.sealed.nonce = in.array<LongNonce>();
  token.sealed.secret = in.array<TokenSecret>();
  if (!read_params(in, token.params)) return failure("the connect token's addresses are damaged");
  if (token.created_unix_s > token.sealed.expires_unix_s) {
    return failure("the connect token expires before it was made");
  }
  return token;
}

UserData write_claims(const Claims& claims) {
  UserData data{};
  ByteWriter(data)
      .bytes(kClaimsMark)
      .number(claims.seat.player)
      .number(claims.seat.team)
      .number<std::uint8_t>(claims.spectator ? kSpectatorFlag : 0)
      .number(claims.name.size(), 1)
      .bytes(bytes_of(claims.name));
  ByteWriter(std::span(data).subspan(kMatchClaimOffset))
      .number(claims.match.size(), 1)
      .bytes(bytes_of(claims.match));
  return data;
}

Claims read_claims(const UserData& data) {
  ByteReader in(data);
  if (!std::ranges::equal(in.bytes(kClaimsMark.size()), kClaimsMark)) return {};
  Claims claims;
  claims.seat.player = in.number<PlayerId>();
  claims.seat.team = in.number<std::uint8_t>();
  claims.spectator = (in.number<std::uint8_t>() & kSpectatorFlag) != 0;
  const auto read_name = [](ByteReader from) {
    const Bytes name = from.bytes(from.number<std::uint8_t>());
    return clean_text(std::string(name.begin(), name.end()), kMaxNameBytes);
  };
  claims.name = read_name(in);
  claims.match = read_name(ByteReader(Bytes(data).subspan(kMatchClaimOffset)));
  return claims;
}

}  // namespace tickmarch::net
