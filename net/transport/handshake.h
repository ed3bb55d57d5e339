// How a client with no token gets one from the server itself: Knock, Offer, Ask, Answer.
#pragma once

#include <optional>
#include <vector>

#include "tickmarch/net/transport/token.h"

namespace tickmarch::net {

// Goes up only for changes that an older peer could not skip.
inline constexpr std::uint16_t kProtocolVersion = 1;
// No netcode packet starts with this.
inline constexpr std::uint8_t kHandshakePrefix = 0x0F;
inline constexpr std::uint64_t kGrantLifeS = 30;

using Cookie = ByteArray<16>;
using Ticket = ByteArray<16>;  // names a seat; all zeros for none

struct Knock {
  std::uint16_t version = kProtocolVersion;
  ByteArray<16> nonce{};
};

struct Offer {
  Knock echo;  // the client's nonce, with the server's version
  Key server_key{};
  Cookie cookie{};
};

struct Credentials {
  Key password_proof{};
  Ticket ticket{};
};

// The part of an Ask that is not encrypted.
struct Ask {
  Cookie cookie{};
  Key client_key{};
};

// A token that names no server, or why there is none.
using Answer = tl::expected<ConnectToken, Cause>;

// Requests are padded to be no shorter than their replies.
std::vector<std::uint8_t> write_knock(const Knock& knock);
std::vector<std::uint8_t> write_offer(const Offer& offer);
std::vector<std::uint8_t> write_ask(const Ask& ask, const Credentials& credentials,
                                    const SessionKeys& keys);
std::vector<std::uint8_t> write_answer(const Answer& answer, const SessionKeys& keys);

std::optional<Knock> read_knock(Bytes datagram);
std::optional<Offer> read_offer(Bytes datagram);
std::optional<Ask> read_ask(Bytes datagram);
std::optional<Credentials> read_credentials(Bytes ask, const SessionKeys& keys);
std::optional<Answer> read_answer(Bytes datagram, const SessionKeys& keys);

// Bound to this one exchange, so it is of no use in another.
Key prove_password(std::string_view password, const SessionKeys& keys);

}  // namespace tickmarch::net
