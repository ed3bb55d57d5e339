// How a client with no token gets one from the server itself: CookieRequest, CookieReply,
// AuthRequest, AuthReply.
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

struct CookieRequest {
  std::uint16_t version = kProtocolVersion;
  ByteArray<16> nonce{};
};

struct CookieReply {
  CookieRequest echo;  // the client's nonce, with the server's version
  Key server_key{};
  Cookie cookie{};
};

struct Credentials {
  Key password_proof{};
  Ticket ticket{};
};

// The part of an AuthRequest that is not encrypted.
struct AuthRequest {
  Cookie cookie{};
  Key client_key{};
};

// A token that names no server, or why there is none.
using AuthReply = tl::expected<ConnectToken, Cause>;

// Requests are padded to be no shorter than their replies.
std::vector<std::uint8_t> write_cookie_request(const CookieRequest& request);
std::vector<std::uint8_t> write_cookie_reply(const CookieReply& reply);
std::vector<std::uint8_t> write_auth_request(const AuthRequest& request,
                                             const Credentials& credentials,
                                             const SessionKeys& keys);
std::vector<std::uint8_t> write_auth_reply(const AuthReply& reply, const SessionKeys& keys);

std::optional<CookieRequest> read_cookie_request(Bytes datagram);
std::optional<CookieReply> read_cookie_reply(Bytes datagram);
std::optional<AuthRequest> read_auth_request(Bytes datagram);
std::optional<Credentials> read_credentials(Bytes request, const SessionKeys& keys);
std::optional<AuthReply> read_auth_reply(Bytes datagram, const SessionKeys& keys);

// Bound to this one exchange, so it is of no use in another.
Key prove_password(std::string_view password, const SessionKeys& keys);

}  // namespace tickmarch::net
