// How a client with no connect token gets one from the server itself. The first round trip fetches
// a stateless cookie that proves the client's address, as in DTLS. The second exchanges keys,
// presents a password or a ticket, and returns the token.
#pragma once

#include <optional>
#include <vector>

#include "tickmarch/net/transport/token.h"

namespace tickmarch::net {

// Goes up only for changes that an older peer could not skip.
inline constexpr std::uint16_t kProtocolVersion = 1;
// No netcode packet starts with this.
inline constexpr std::uint8_t kHandshakePrefix = 0x0F;
// How long a self-issued token is valid.
inline constexpr std::uint64_t kGrantLifeS = 30;

using Cookie = ByteArray<16>;
using Ticket = ByteArray<16>;  // the secret that takes a seat back; all zeros for none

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

// The unencrypted part of the request. Its Credentials follow, encrypted.
struct AuthRequest {
  Cookie cookie{};
  Key client_key{};
};

// A token whose list of servers is left to the client, or the cause of the refusal.
using AuthReply = tl::expected<ConnectToken, Cause>;

// Requests are padded to the size of their replies, so that the server cannot amplify an attack.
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

// A hash of the password under this exchange's key, so that it cannot be replayed in another.
Key prove_password(std::string_view password, const SessionKeys& keys);

}  // namespace tickmarch::net
