// Keys, and the netcode 1.02 connect tokens that a studio's backend hands to players.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "tickmarch/net/datagram.h"
#include "tickmarch/net/types.h"

namespace tickmarch::net {

inline constexpr std::uint64_t kDefaultProtocolId = 0x3148'4352'414D'4B54;  // "TKMARCH1"
inline constexpr std::size_t kConnectTokenBytes = 2048;

using Key = std::array<std::uint8_t, 32>;

Key random_key();
// The key that clients pin to recognise the server that has this private key.
Key public_key_of(const Key& private_key);

std::string to_base64(Bytes bytes);
// Ignores white space. The error never quotes the text, which may be a secret.
Result<std::vector<std::uint8_t>> from_base64(std::string_view text);
// From base64 or 64 hexadecimal digits.
Result<Key> parse_key(std::string_view text);

// What the issuer of a token grants its holder. It travels in the token's user data.
struct Claims {
  Seat seat;  // 0 leaves the choice to the server
  bool spectator = false;
  std::string name;
  std::string match;  // if not empty, the only match that the holder may join

  friend bool operator==(const Claims&, const Claims&) = default;
};

struct TokenRequest {
  std::vector<Address> servers;  // 1 to 32, tried in order
  std::uint64_t client_id = 0;   // a new token with the same id takes back a dropped seat
  std::uint64_t protocol_id = kDefaultProtocolId;
  std::uint64_t created_unix_s = 0;
  std::uint64_t valid_s = 60;
  std::int32_t timeout_s = 5;
  Claims claims;
};

Result<std::vector<std::uint8_t>> make_token(const TokenRequest& request, const Key& private_key);

}  // namespace tickmarch::net
