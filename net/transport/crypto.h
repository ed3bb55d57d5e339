// The few libsodium primitives in use, over spans.
#pragma once

#include <optional>

#include "tickmarch/net/common/bytes.h"
#include "tickmarch/net/keys.h"

namespace tickmarch::net {

inline constexpr std::size_t kMacBytes = 16;

using LongNonce = ByteArray<24>;

void fill_random(std::span<std::uint8_t> target);

template <std::size_t N>
ByteArray<N> random_bytes() {
  ByteArray<N> bytes{};
  fill_random(bytes);
  return bytes;
}

inline std::uint64_t random_number() {
  return ByteReader(random_bytes<8>()).number<std::uint64_t>();
}

// `sealed` is kMacBytes longer than `plain`. A sequence number as the nonce picks
// ChaCha20-Poly1305, and a long nonce XChaCha20-Poly1305.
void seal(Bytes plain, Bytes associated, std::uint64_t sequence, const Key& key,
          std::span<std::uint8_t> sealed);
void seal(Bytes plain, Bytes associated, const LongNonce& nonce, const Key& key,
          std::span<std::uint8_t> sealed);
bool unseal(Bytes sealed, Bytes associated, std::uint64_t sequence, const Key& key,
            std::span<std::uint8_t> plain);
bool unseal(Bytes sealed, Bytes associated, const LongNonce& nonce, const Key& key,
            std::span<std::uint8_t> plain);

// BLAKE2b-256.
Key keyed_hash(const Key& key, Bytes message);
// In constant time.
bool secure_equal(Bytes a, Bytes b);

struct KeyPair {
  Key public_key{}, secret_key{};

  static KeyPair derived_from(const Key& private_key);
};

struct SessionKeys {
  Key to_server{}, to_client{};
};

// Nothing for a public key that is not fit for use.
std::optional<SessionKeys> agree_as_client(const KeyPair& own, const Key& server);
std::optional<SessionKeys> agree_as_server(const KeyPair& own, const Key& client);

}  // namespace tickmarch::net
