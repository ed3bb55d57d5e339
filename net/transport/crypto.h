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

// Authenticated encryption: ChaCha20-Poly1305 with a sequence number as the nonce, and
// XChaCha20-Poly1305 with a long nonce. `sealed` is kMacBytes longer than `plain`.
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
// Compares in constant time.
bool secure_equal(Bytes a, Bytes b);

struct KeyPair {
  Key public_key{}, secret_key{};

  static KeyPair derived_from(const Key& private_key);
};

struct SessionKeys {
  Key to_server{}, to_client{};
};

// X25519 key exchange, by crypto_kx. Returns nothing if the other public key is unusable.
std::optional<SessionKeys> agree_as_client(const KeyPair& own, const Key& server);
std::optional<SessionKeys> agree_as_server(const KeyPair& own, const Key& client);

}  // namespace tickmarch::net
