#include "tickmarch/net/transport/crypto.h"

#include <sodium.h>

#include <stdexcept>

namespace tickmarch::net {
namespace {

void start_sodium() {
  static const bool started = sodium_init() >= 0;
  if (!started) throw std::runtime_error("libsodium cannot start");
}

ByteArray<12> short_nonce(std::uint64_t sequence) {
  ByteArray<12> nonce{};
  ByteWriter(nonce).number<std::uint32_t>(0).number(sequence);
  return nonce;
}

}  // namespace

void fill_random(std::span<std::uint8_t> target) {
  start_sodium();
  randombytes_buf(target.data(), target.size());
}

void seal(Bytes plain, Bytes associated, std::uint64_t sequence, const Key& key,
          std::span<std::uint8_t> sealed) {
  start_sodium();
  crypto_aead_chacha20poly1305_ietf_encrypt(sealed.data(), nullptr, plain.data(), plain.size(),
                                            associated.data(), associated.size(), nullptr,
                                            short_nonce(sequence).data(), key.data());
}

void seal(Bytes plain, Bytes associated, const LongNonce& nonce, const Key& key,
          std::span<std::uint8_t> sealed) {
  start_sodium();
  crypto_aead_xchacha20poly1305_ietf_encrypt(sealed.data(), nullptr, plain.data(), plain.size(),
                                             associated.data(), associated.size(), nullptr,
                                             nonce.data(), key.data());
}

bool unseal(Bytes sealed, Bytes associated, std::uint64_t sequence, const Key& key,
            std::span<std::uint8_t> plain) {
  start_sodium();
  return sealed.size() == plain.size() + kMacBytes &&
         crypto_aead_chacha20poly1305_ietf_decrypt(
             plain.data(), nullptr, nullptr, sealed.data(), sealed.size(), associated.data(),
             associated.size(), short_nonce(sequence).data(), key.data()) == 0;
}

bool unseal(Bytes sealed, Bytes associated, const LongNonce& nonce, const Key& key,
            std::span<std::uint8_t> plain) {
  start_sodium();
  return sealed.size() == plain.size() + kMacBytes &&
         crypto_aead_xchacha20poly1305_ietf_decrypt(
             plain.data(), nullptr, nullptr, sealed.data(), sealed.size(), associated.data(),
             associated.size(), nonce.data(), key.data()) == 0;
}

Key keyed_hash(const Key& key, Bytes message) {
  start_sodium();
  Key hash{};
  crypto_generichash(hash.data(), hash.size(), message.data(), message.size(), key.data(),
                     key.size());
  return hash;
}

bool secure_equal(Bytes a, Bytes b) {
  return a.size() == b.size() && sodium_memcmp(a.data(), b.data(), a.size()) == 0;
}

KeyPair KeyPair::derived_from(const Key& private_key) {
  const Key seed = keyed_hash(private_key, bytes_of("tickmarch key exchange"));
  KeyPair pair;
  crypto_kx_seed_keypair(pair.public_key.data(), pair.secret_key.data(), seed.data());
  return pair;
}

std::optional<SessionKeys> agree_as_client(const KeyPair& own, const Key& server) {
  SessionKeys keys;
  const int error =
      crypto_kx_client_session_keys(keys.to_client.data(), keys.to_server.data(),
                                    own.public_key.data(), own.secret_key.data(), server.data());
  return error == 0 ? std::optional(keys) : std::nullopt;
}

std::optional<SessionKeys> agree_as_server(const KeyPair& own, const Key& client) {
  SessionKeys keys;
  const int error =
      crypto_kx_server_session_keys(keys.to_server.data(), keys.to_client.data(),
                                    own.public_key.data(), own.secret_key.data(), client.data());
  return error == 0 ? std::optional(keys) : std::nullopt;
}

}  // namespace tickmarch::net
