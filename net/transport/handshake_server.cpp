#include "tickmarch/net/transport/handshake_server.h"

namespace tickmarch::net {
namespace {

constexpr std::size_t kSubnetBuckets = 4096;
constexpr Duration kCookiePeriod = std::chrono::seconds(10);
// Each AuthRequest costs a key exchange, so their total is held to a small share of a core.
constexpr Rate kHandshakesInAll{1000, 400};
constexpr Rate kHandshakesPerSubnet{100, 200};
constexpr Rate kGuessesPerSubnet{0.2, 5};

std::int64_t period_of(Time time) { return time.time_since_epoch() / kCookiePeriod; }

}  // namespace

HandshakeServer::HandshakeServer(HostContext& host, TicketCheck holds_seat)
    : host_(host), holds_seat_(std::move(holds_seat)), limits_(kSubnetBuckets) {}

void HandshakeServer::receive(HostTime now, const Address& from, Bytes datagram) {
  const std::int64_t period = period_of(now.steady);
  if (const auto request = read_cookie_request(datagram)) {
    const CookieRequest echo{kProtocolVersion, request->nonce};
    const Cookie cookie = cookie_for(from, period);
    host_.send(from, write_cookie_reply({echo, host_.identity.public_key, cookie}));
    return;
  }
  const auto auth = read_auth_request(datagram);
  if (auth && (secure_equal(auth->cookie, cookie_for(from, period)) ||
               secure_equal(auth->cookie, cookie_for(from, period - 1)))) {
    authenticate(now, from, *auth, datagram);
  } else {
    ++host_.counters.datagrams_malformed;
  }
}

std::optional<Cause> HandshakeServer::check(Time now, const Address& from,
                                            std::string_view password, const Ticket& ticket) {
  const SessionKeys keys{random_key(), random_key()};  // so that each attempt counts as a guess
  return check_credentials(now, {prove_password(password, keys), ticket}, keys, limits_of(from));
}

HandshakeServer::SubnetLimits& HandshakeServer::limits_of(const Address& address) {
  const Key hash = keyed_hash(subnet_key_, subnet_of(address).ip);
  return limits_[ByteReader(hash).number<std::uint32_t>() % kSubnetBuckets];
}

Cookie HandshakeServer::cookie_for(const Address& address, std::int64_t period) const {
  ByteArray<26> message{};
  ByteWriter(message).bytes(address.ip).number(address.port).number(period);
  return ByteReader(keyed_hash(cookie_key_, message)).array<Cookie>();
}

// The cookie has proved the address, so a forged sender cannot use up another subnet's limits.
void HandshakeServer::authenticate(HostTime now, const Address& from, const AuthRequest& auth,
                                   Bytes datagram) {
  SubnetLimits& limits = limits_of(from);
  if (!limits.handshakes.try_spend(now.steady, kHandshakesPerSubnet) ||
      !handshakes_.try_spend(now.steady, kHandshakesInAll)) {
    ++host_.counters.datagrams_throttled;
    return;
  }
  const auto keys = agree_as_server(host_.identity, auth.client_key);
  const auto credentials = keys ? read_credentials(datagram, *keys) : std::nullopt;
  if (!credentials) {
    ++host_.counters.datagrams_malformed;
  } else if (const auto refusal = check_credentials(now.steady, *credentials, *keys, limits)) {
    ++host_.counters.joins_refused;
    host_.send(from, write_auth_reply(AuthReply(tl::unexpect, *refusal), *keys));
  } else {
    host_.send(from, write_auth_reply(grant(now, from, credentials->ticket), *keys));
  }
}

std::optional<Cause> HandshakeServer::check_credentials(Time now, const Credentials& credentials,
                                                        const SessionKeys& keys,
                                                        SubnetLimits& limits) const {
  if (credentials.ticket != Ticket{}) {
    return holds_seat_(credentials.ticket) ? std::nullopt : std::optional(Cause::SeatLost);
  }
  if (host_.settings.require_token) return Cause::TokenRequired;
  if (host_.settings.password.empty()) return {};

  // A resent AuthRequest does not count as another guess. The hash ties the proof to its exchange,
  // so that the same proof in another exchange does count.
  const Key attempt = keyed_hash(keys.to_client, credentials.password_proof);
  if (attempt == limits.last_wrong_attempt) return Cause::WrongPassword;
  if (limits.guesses.available(now, kGuessesPerSubnet) < 1) return Cause::TooManyTries;
  const Key expected = prove_password(host_.settings.password, keys);
  if (secure_equal(credentials.password_proof, expected)) return {};
  limits.guesses.spend(1);
  limits.last_wrong_attempt = attempt;
  return Cause::WrongPassword;
}

ConnectToken HandshakeServer::grant(HostTime now, const Address& client,
                                    const Ticket& ticket) const {
  const auto timeout_s = std::chrono::ceil<std::chrono::seconds>(host_.settings.timeout).count();
  // Behind a NAT the server cannot know its own address, so the token names the client's.
  PrivateToken secret{
      random_number(),
      {static_cast<std::int32_t>(timeout_s), {client}, {random_key(), random_key()}}};
  ByteWriter(secret.user_data).bytes(ticket);
  return {now.unix_s,
          seal_token(secret, host_.settings.protocol_id, now.unix_s + kGrantLifeS, host_.grant_key),
          secret.params};
}

}  // namespace tickmarch::net
