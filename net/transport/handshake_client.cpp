#include "tickmarch/net/transport/handshake_client.h"

#include "tickmarch/net/transport/netcode_packet.h"

namespace tickmarch::net {
namespace {

constexpr Duration kExchangeLife = std::chrono::seconds(5);

}  // namespace

Dialer::Dialer(Target target, DatagramSink& sink) : target_(std::move(target)), sink_(&sink) {}

std::optional<Answer> Dialer::receive(Time now, const Address& from, Bytes datagram) {
  if (exchange_) {
    auto answer = read_answer(datagram, exchange_->keys);
    if (answer && *answer) (*answer)->terms.servers = {exchange_->server};
    return answer;
  }
  // The nonce vouches for the sender: a server with several addresses may reply from another.
  const auto offer = read_offer(datagram);
  if (!offer || offer->echo.nonce != knock_.nonce) return {};
  if (const auto refusal = take_offer(now, from, *offer)) return Answer(tl::unexpect, *refusal);
  return {};
}

std::optional<Cause> Dialer::take_offer(Time now, const Address& from, const Offer& offer) {
  if (offer.echo.version != kProtocolVersion) return Cause::WrongVersion;
  if (target_.server_key && offer.server_key != *target_.server_key) return Cause::WrongServerKey;
  const KeyPair own = KeyPair::derived_from(random_key());
  const auto keys = agree_as_client(own, offer.server_key);
  if (!keys) return Cause::ProtocolError;

  const Credentials credentials{prove_password(target_.password, *keys), target_.ticket};
  exchange_ = {from, *keys, write_ask({offer.cookie, own.public_key}, credentials, *keys),
               now + kExchangeLife};
  next_send_ = now;
  update(now);
  return {};
}

void Dialer::update(Time now) {
  if (now < next_send_) return;
  next_send_ = now + kResendInterval;
  if (exchange_ && now >= exchange_->stale_at) exchange_.reset();
  if (exchange_) {
    sink_->send(exchange_->server, exchange_->ask);
  } else {
    for (const Address& address : target_.addresses) sink_->send(address, write_knock(knock_));
  }
}

}  // namespace tickmarch::net
