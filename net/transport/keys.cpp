#include "tickmarch/net/keys.h"

#include <sodium.h>

#include "tickmarch/net/common/text.h"
#include "tickmarch/net/transport/token.h"

namespace tickmarch::net {
namespace {

constexpr const char* kSpaces = " \t\r\n";
constexpr std::uint64_t kLongestValidityS = 366 * 24 * 3600;

}  // namespace

Key random_key() { return random_bytes<32>(); }

Key public_key_of(const Key& private_key) { return KeyPair::derived_from(private_key).public_key; }

std::string to_base64(Bytes bytes) {
  std::string text(sodium_base64_encoded_len(bytes.size(), sodium_base64_VARIANT_ORIGINAL), '\0');
  sodium_bin2base64(text.data(), text.size(), bytes.data(), bytes.size(),
                    sodium_base64_VARIANT_ORIGINAL);
  text.pop_back();
  return text;
}

Result<std::vector<std::uint8_t>> from_base64(std::string_view text) {
  std::vector<std::uint8_t> bytes(text.size() + 1);
  std::size_t size = 0;
  if (!text.empty() &&
      sodium_base642bin(bytes.data(), bytes.size(), text.data(), text.size(), kSpaces, &size,
                        nullptr, sodium_base64_VARIANT_ORIGINAL) != 0) {
    return failure("it is not base64");
  }
  bytes.resize(size);
  return bytes;
}

Result<Key> parse_key(std::string_view text) {
  Key key{};
  if (const auto bytes = from_base64(text); bytes && bytes->size() == key.size()) {
    return ByteReader(*bytes).array<Key>();
  }
  std::size_t size = 0;
  if (!text.empty() &&
      sodium_hex2bin(key.data(), key.size(), text.data(), text.size(), kSpaces, &size, nullptr) ==
          0 &&
      size == key.size()) {
    return key;
  }
  return failure("a key is 32 bytes, written as 44 characters of base64 or 64 hexadecimal digits");
}

Result<std::vector<std::uint8_t>> make_token(const TokenRequest& request, const Key& private_key) {
  if (request.servers.empty() || request.servers.size() > kMaxTokenServers) {
    return failure("a token names 1 to 32 server addresses");
  }
  if (request.valid_s == 0 || request.valid_s > kLongestValidityS) {
    return failure("a token is valid for at least a second and at most 366 days");
  }
  const Claims& claims = request.claims;
  if (auto valid = check_names(claims.name, claims.match); !valid) return failure(valid.error());

  const PrivateToken secret{request.client_id,
                            {request.timeout_s, request.servers, {random_key(), random_key()}},
                            write_claims(claims)};
  return write_connect_token({request.created_unix_s,
                              seal_token(secret, request.protocol_id,
                                         request.created_unix_s + request.valid_s, private_key),
                              secret.params});
}

}  // namespace tickmarch::net
