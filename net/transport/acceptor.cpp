#include "tickmarch/net/transport/acceptor.h"

namespace tickmarch::net {
namespace {

constexpr std::size_t kMaxPending = 16384;
constexpr std::size_t kMaxRememberedTokens = 65536;
constexpr Duration kLongestPending = std::chrono::seconds(10);

using PlainChallenge = ByteArray<kChallengeBytes - 8 - kMacBytes>;

}  // namespace

void Acceptor::receive_request(HostTime now, const Address& from, Bytes datagram) {
  const auto sealed = read_request(datagram);
  const auto verified = sealed ? verify(*sealed) : std::nullopt;
  if (!verified) {
    ++host_.counters.datagrams_malformed;
    return;
  }
  const PrivateToken& token = verified->token;
  if (connections_.is_connected(from, *verified)) return;

  const TokenMac mac = mac_of(*sealed);
  auto refusal = check_token(now, from, *sealed, *verified);
  if (!refusal && !claim(mac, from)) refusal = Cause::TokenInvalid;
  if (!refusal && !connections_.has_room_for(from)) refusal = Cause::Full;
  if (refusal) return refuse(from, *refusal, sealed->protocol_id, token.params.keys.to_client);

  if (const auto known = pending_.find(from); known == pending_.end() || known->second.mac != mac) {
    if (pending_.size() >= kMaxPending) {
      ++host_.counters.datagrams_throttled;
      return;
    }
    pending_[from] = {*verified, mac, next_challenge_,
                      now.steady + std::min(token.params.timeout(), kLongestPending)};
  }
  challenge(from, token);
}

std::optional<VerifiedToken> Acceptor::receive_response(const Address& from,
                                                        const NetcodePacket& packet) {
  const auto found = pending_.find(from);
  if (found == pending_.end()) return {};  // most likely a resend after connecting
  const Pending& pending = found->second;
  const PrivateToken& token = pending.verified.token;

  PayloadBuffer buffer;
  ByteReader in(
      unseal_packet(packet, host_.settings.protocol_id, token.params.keys.to_server, buffer)
          .value_or(Bytes{}));
  const auto number = in.number<std::uint64_t>();
  PlainChallenge plain{};
  if (number < pending.first_challenge || !unseal(in.rest(), {}, number, challenge_key_, plain) ||
      ByteReader(plain).number<std::uint64_t>() != token.client_id) {
    ++host_.counters.datagrams_malformed;
    return {};
  }
  if (connections_.is_connected(from, pending.verified)) return {};
  if (!connections_.has_room_for(from)) {
    refuse(from, Cause::Full, host_.settings.protocol_id, token.params.keys.to_client);
    return {};
  }
  if (const auto use = uses_.find(pending.mac); use != uses_.end()) use->second.spent = true;
  return std::move(pending_.extract(found).mapped().verified);
}

void Acceptor::expire_pending(Time now) {
  std::erase_if(pending_, [&](const auto& entry) { return entry.second.deadline <= now; });
}

tl::expected<VerifiedToken, Cause> Acceptor::redeem(HostTime now, const Address& from,
                                                    Bytes token) {
  const Result<ConnectToken> whole = read_connect_token(token);
  auto verified = whole ? verify(whole->sealed) : std::nullopt;
  // Over UDP, anyone on the path sees the sealed part. Only the holder has the key beside it.
  if (!verified || verified->self_issued ||
      !secure_equal(whole->params.keys.to_server, verified->token.params.keys.to_server)) {
    return tl::unexpected(Cause::TokenInvalid);
  }
  if (const auto refusal = check_token(now, from, whole->sealed, *verified)) {
    return tl::unexpected(*refusal);
  }
  const TokenMac mac = mac_of(whole->sealed);
  if (uses_.contains(mac) || !claim(mac, from)) return tl::unexpected(Cause::TokenInvalid);
  uses_.at(mac).spent = true;
  return std::move(*verified);
}

Acceptor::TokenMac Acceptor::mac_of(const SealedToken& sealed) {
  return ByteReader(Bytes(sealed.secret).last(kMacBytes)).array<TokenMac>();
}

std::optional<VerifiedToken> Acceptor::verify(const SealedToken& sealed) const {
  const std::optional<Key>& service_key = host_.settings.private_key;
  auto token = unseal_token(sealed, host_.grant_key);
  const bool self_issued = token.has_value();
  if (!token && service_key) token = unseal_token(sealed, *service_key);
  if (!token) return {};
  return VerifiedToken{std::move(*token), self_issued};
}

std::optional<Cause> Acceptor::check_token(HostTime now, const Address& from,
                                           const SealedToken& sealed,
                                           const VerifiedToken& verified) const {
  if (sealed.protocol_id != host_.settings.protocol_id) return Cause::WrongVersion;
  if (sealed.expires_unix_s <= now.unix_s) return Cause::TokenExpired;
  const auto& named = verified.token.params.servers;
  const std::span wanted =
      verified.self_issued ? std::span(&from, 1) : host_.settings.public_addresses;
  if (std::ranges::find_first_of(named, wanted) == named.end()) return Cause::TokenInvalid;
  return {};
}

bool Acceptor::claim(const TokenMac& mac, const Address& address) {
  const auto [use, is_new] = uses_.try_emplace(mac, TokenUse{address});
  if (!is_new) return use->second.address == address && !use->second.spent;
  uses_by_age_.push_back(mac);
  if (uses_by_age_.size() > kMaxRememberedTokens) {
    uses_.erase(uses_by_age_.front());
    uses_by_age_.pop_front();
  }
  return true;
}

void Acceptor::challenge(const Address& to, const PrivateToken& token) {
  PlainChallenge plain{};
  ByteWriter(plain).number(token.client_id).bytes(token.user_data);
  ByteArray<kChallengeBytes> body{};
  ByteWriter(body).number(next_challenge_);
  seal(plain, {}, next_challenge_++, challenge_key_, std::span(body).subspan(8));
  host_.send(to, SealedPacket(NetcodeType::Challenge, next_sequence_++, body,
                              host_.settings.protocol_id, token.params.keys.to_client)
                     .bytes());
}

// Standard netcode clients ignore a Refusal, so they see the silence that the standard asks for.
void Acceptor::refuse(const Address& to, Cause cause, std::uint64_t protocol_id, const Key& key) {
  ++host_.counters.joins_refused;
  const ByteArray<1> body = {static_cast<std::uint8_t>(cause)};
  const bool full = cause == Cause::Full;
  host_.send(to, SealedPacket(full ? NetcodeType::Denied : NetcodeType::Refusal, next_sequence_++,
                              full ? Bytes{} : body, protocol_id, key)
                     .bytes());
}

}  // namespace tickmarch::net
