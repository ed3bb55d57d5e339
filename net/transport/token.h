// The connect tokens of netcode 1.02. A token has a public part, which tells the client where to
// connect and with what keys, and a private part, which only the server can decrypt.
#pragma once

#include <optional>
#include <vector>

#include "tickmarch/net/transport/crypto.h"

namespace tickmarch::net {

inline constexpr ByteArray<13> kNetcodeVersion = {"NETCODE 1.02"};
inline constexpr std::size_t kMaxTokenServers = 32;
inline constexpr std::size_t kRequestBytes = 1078;

using UserData = ByteArray<256>;
using TokenSecret = ByteArray<1024>;  // a PrivateToken, encrypted

// What the public and the private part both hold.
struct TokenParams {
  std::int32_t timeout_s = 0;  // negative: never
  std::vector<Address> servers;
  SessionKeys keys;

  Duration timeout() const;
};

struct PrivateToken {
  std::uint64_t client_id = 0;
  TokenParams params;
  UserData user_data{};
};

// The private part, encrypted. The client sends it as its connection request.
struct SealedToken {
  std::uint64_t protocol_id = 0;
  std::uint64_t expires_unix_s = 0;
  LongNonce nonce{};
  TokenSecret secret{};
};

struct ConnectToken {
  std::uint64_t created_unix_s = 0;
  SealedToken sealed;
  TokenParams params;
};

SealedToken seal_token(const PrivateToken& token, std::uint64_t protocol_id,
                       std::uint64_t expires_unix_s, const Key& key);
std::optional<PrivateToken> unseal_token(const SealedToken& sealed, const Key& key);

void write_sealed_token(ByteWriter& out, const SealedToken& sealed);
SealedToken read_sealed_token(ByteReader& in);

ByteArray<kRequestBytes> write_request(const SealedToken& sealed);
std::optional<SealedToken> read_request(Bytes datagram);

std::vector<std::uint8_t> write_connect_token(const ConnectToken& token);
Result<ConnectToken> read_connect_token(Bytes bytes);

UserData write_claims(const Claims& claims);
// User data in any other format claims nothing.
Claims read_claims(const UserData& data);

}  // namespace tickmarch::net
