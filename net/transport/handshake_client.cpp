#include "tickmarch/net/transport/handshake_client.h"

#include "tickmarch/net/transport/netcode_packet.h"

namespace tickmarch::net {

HandshakeClient::HandshakeClient(Target target, DatagramSink& sink)
    : target_(std::move(target)), sink_(sink) {}

std::optional<AuthReply> HandshakeClient::receive(Time now, const Address& from, Bytes datagram) {
  if (exchange_) {
    auto auth_reply = read_auth_reply(datagram, exchange_->keys);
    if (auth_reply && *auth_reply) (*auth_reply)->params.servers = {exchange_->server};
    return auth_reply;
  }
  // The nonce identifies the reply, not its sender: a server may reply from another of its
  // addresses.
  const auto reply = read_cookie_reply(datagram);
  if (!reply || reply->echo.nonce != opening_.nonce) return {};
  const auto refusal = authenticate(now, from, *reply);
  return refusal ? std::optional(AuthReply(tl::unexpect, *refusal)) : std::nullopt;
}

std::optional<Cause> HandshakeClient::authenticate(Time now, const Address& from,
                                                   const CookieReply& reply) {
  if (reply.echo.version != kProtocolVersion) return Cause::WrongVersion;
  if (target_.server_key && reply.server_key != *target_.server_key) return Cause::WrongServerKey;
  const KeyPair own = KeyPair::derived_from(random_key());
  const auto keys = agree_as_client(own, reply.server_key);
  if (!keys) return Cause::ProtocolError;

  constexpr Duration kExchangeLife = std::chrono::seconds(5);
  const Credentials credentials{prove_password(target_.password, *keys), target_.ticket};
  exchange_ = {from, *keys, write_auth_request({reply.cookie, own.public_key}, credentials, *keys),
               now + kExchangeLife};
  next_send_ = now;
  update(now);
  return {};
}

void HandshakeClient::update(Time now) {
  if (now < next_send_) return;
  next_send_ = now + kResendInterval;
  if (exchange_ && now >= exchange_->expires_at) exchange_.reset();
  if (exchange_) {
    sink_.send(exchange_->server, exchange_->auth_request);
  } else {
    for (const Address& to : target_.addresses) sink_.send(to, write_cookie_request(opening_));
  }
}

}  // namespace tickmarch::net
