#include "tickmarch/net/transport/handshake.h"

namespace tickmarch::net {
namespace {

enum class Step : std::uint8_t { CookieRequest = 1, CookieReply, AuthRequest, Grant, Refusal };

constexpr std::size_t kCookieRequestBytes = 128;
constexpr std::size_t kCookieReplyBytes = 68;
constexpr std::size_t kAuthRequestBytes = 1200;
constexpr std::size_t kAuthRequestHeadBytes = 50;
constexpr std::size_t kAuthReplyHeadBytes = 2;
constexpr std::size_t kGrantPlainBytes = 1132;
constexpr std::size_t kBoxOverhead = sizeof(LongNonce) + kMacBytes;

static_assert(kCookieReplyBytes <= kCookieRequestBytes);
static_assert(kAuthReplyHeadBytes + kBoxOverhead + kGrantPlainBytes <= kAuthRequestBytes);

ByteWriter begin(std::span<std::uint8_t> datagram, Step step) {
  return ByteWriter(datagram).number(kHandshakePrefix).number(static_cast<std::uint8_t>(step));
}

// Later versions may make any step longer.
std::optional<ByteReader> expect(Bytes datagram, Step step, std::size_t least_bytes) {
  if (datagram.size() < least_bytes || datagram[0] != kHandshakePrefix ||
      datagram[1] != static_cast<std::uint8_t>(step)) {
    return {};
  }
  return ByteReader(datagram.subspan(2));
}

// Appends a random nonce and `plain` encrypted. The bytes already there are authenticated too.
void append_box(std::vector<std::uint8_t>& datagram, Bytes plain, const Key& key) {
  const std::size_t head = datagram.size();
  datagram.resize(head + kBoxOverhead + plain.size());
  const LongNonce nonce = random_bytes<24>();
  const std::span whole(datagram);
  ByteWriter(whole.subspan(head)).bytes(nonce);
  seal(plain, whole.first(head), nonce, key, whole.subspan(head + nonce.size()));
}

std::optional<std::vector<std::uint8_t>> open_box(Bytes datagram, std::size_t head,
                                                  const Key& key) {
  if (datagram.size() <= head + kBoxOverhead) return {};
  ByteReader in(datagram.subspan(head));
  const auto nonce = in.array<LongNonce>();
  std::vector<std::uint8_t> plain(in.rest().size() - kMacBytes);
  if (!unseal(in.rest(), datagram.first(head), nonce, key, plain)) return {};
  return plain;
}

CookieRequest read_version_and_nonce(ByteReader& in) {
  return {in.number<std::uint16_t>(), in.array<ByteArray<16>>()};
}

}  // namespace

std::vector<std::uint8_t> write_cookie_request(const CookieRequest& request) {
  std::vector<std::uint8_t> datagram(kCookieRequestBytes);
  begin(datagram, Step::CookieRequest).number(request.version).bytes(request.nonce);
  return datagram;
}

std::optional<CookieRequest> read_cookie_request(Bytes datagram) {
  auto in = expect(datagram, Step::CookieRequest, kCookieRequestBytes);
  return in ? std::optional(read_version_and_nonce(*in)) : std::nullopt;
}

std::vector<std::uint8_t> write_cookie_reply(const CookieReply& reply) {
  std::vector<std::uint8_t> datagram(kCookieReplyBytes);
  ByteWriter out = begin(datagram, Step::CookieReply);
  out.number(reply.echo.version).bytes(reply.echo.nonce);
  out.bytes(reply.server_key).bytes(reply.cookie);
  return datagram;
}

std::optional<CookieReply> read_cookie_reply(Bytes datagram) {
  auto in = expect(datagram, Step::CookieReply, kCookieReplyBytes);
  if (!in) return {};
  return CookieReply{read_version_and_nonce(*in), in->array<Key>(), in->array<Cookie>()};
}

std::vector<std::uint8_t> write_auth_request(const AuthRequest& request,
                                             const Credentials& credentials,
                                             const SessionKeys& keys) {
  std::vector<std::uint8_t> datagram(kAuthRequestHeadBytes);
  begin(datagram, Step::AuthRequest).bytes(request.cookie).bytes(request.client_key);
  ByteArray<kAuthRequestBytes - kAuthRequestHeadBytes - kBoxOverhead> plain{};
  ByteWriter(plain).bytes(credentials.password_proof).bytes(credentials.ticket);
  append_box(datagram, plain, keys.to_server);
  return datagram;
}

std::optional<AuthRequest> read_auth_request(Bytes datagram) {
  auto in = expect(datagram, Step::AuthRequest, kAuthRequestBytes);
  if (!in) return {};
  return AuthRequest{in->array<Cookie>(), in->array<Key>()};
}

std::optional<Credentials> read_credentials(Bytes request, const SessionKeys& keys) {
  const auto plain = open_box(request, kAuthRequestHeadBytes, keys.to_server);
  if (!plain) return {};
  ByteReader in(*plain);
  return Credentials{in.array<Key>(), in.array<Ticket>()};
}

std::vector<std::uint8_t> write_auth_reply(const AuthReply& reply, const SessionKeys& keys) {
  std::vector<std::uint8_t> datagram(kAuthReplyHeadBytes);
  begin(datagram, reply ? Step::Grant : Step::Refusal);
  ByteArray<kGrantPlainBytes> plain{};
  ByteWriter out(plain);
  if (reply) {
    write_sealed_token(out, reply->sealed);
    out.number(reply->params.timeout_s);
    out.bytes(reply->params.keys.to_server).bytes(reply->params.keys.to_client);
  } else {
    out.number(static_cast<std::uint8_t>(reply.error()));
  }
  append_box(datagram, out.written(), keys.to_client);
  return datagram;
}

std::optional<AuthReply> read_auth_reply(Bytes datagram, const SessionKeys& keys) {
  const bool granted = expect(datagram, Step::Grant, kAuthReplyHeadBytes).has_value();
  if (!granted && !expect(datagram, Step::Refusal, kAuthReplyHeadBytes)) return {};
  const auto plain = open_box(datagram, kAuthReplyHeadBytes, keys.to_client);
  if (!plain) return {};
  ByteReader in(*plain);
  if (!granted) return AuthReply(tl::unexpect, static_cast<Cause>(in.number<std::uint8_t>()));

  ConnectToken token;
  token.sealed = read_sealed_token(in);
  token.created_unix_s = token.sealed.expires_unix_s - kGrantLifeS;
  token.params.timeout_s = in.number<std::int32_t>();
  token.params.keys = {in.array<Key>(), in.array<Key>()};
  return in.ok() ? std::optional<AuthReply>(token) : std::nullopt;
}

Key prove_password(std::string_view password, const SessionKeys& keys) {
  return keyed_hash(keys.to_server, bytes_of(password));
}

}  // namespace tickmarch::net
