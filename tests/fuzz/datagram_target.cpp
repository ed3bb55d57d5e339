// Datagrams from strangers to either end, and what lies inside tokens and handshakes.
#include "tickmarch/net/client.h"
#include "tickmarch/net/replication/terrain.h"
#include "tickmarch/net/session/id_list.h"
#include "tickmarch/net/session/status_query.h"
#include "tickmarch/tests/fuzz/peer_script.h"

namespace tickmarch::net {
namespace {

constexpr Key kKey = {1};
constexpr SessionKeys kKeys = {{2}, {3}};
constexpr HostTime kNow = {Time() + 1h, 1000};

struct Counter final : DatagramSink {
  void send(const Address& /*to*/, Bytes datagram) override { bytes += datagram.size(); }
  std::size_t bytes = 0;
};

const std::vector<std::uint8_t>& sample_token() {
  static const auto token =
      make_token({{kServerAddress}, 1, kDefaultProtocolId, 999}, kKey).value();
  return token;
}

const ServerSummary& sample_summary() {
  static const ServerSummary summary{"1",  true, true,
                                     true, 9,    {9, {std::string(64, 'a'), "b", "c"}}};
  return summary;
}

void feed_both_ends(Bytes datagram) {
  static Counter replies;
  static Host host =
      Host::create({.private_key = kKey, .public_addresses = {kServerAddress}}, replies).value();
  host.set_summary(sample_summary());
  replies.bytes = 0;
  host.receive(kNow, kServerAddress, datagram);
  if (replies.bytes > datagram.size()) __builtin_trap();

  for (const bool with_token : {false, true}) {
    ClientOptions options;
    if (with_token) options.token = sample_token();
    Client client = Client::create({kServerAddress}, options, replies, kNow.steady).value();
    client.receive(kNow.steady, kServerAddress, datagram);
  }
}

// As a token service with the right key, but a wrong idea of the format, would make it.
void feed_request(Bytes patches) {
  SealedToken sealed = read_connect_token(sample_token())->sealed;
  ByteArray<29> associated{};
  ByteWriter(associated)
      .bytes(kNetcodeVersion)
      .number(sealed.protocol_id)
      .number(sealed.expires_unix_s);
  ByteArray<1008> plain{};
  if (!unseal(sealed.secret, associated, sealed.nonce, kKey, plain)) __builtin_trap();
  seal(patched(plain, patches), associated, sealed.nonce, kKey, sealed.secret);
  if (const auto token = unseal_token(sealed, kKey)) read_claims(token->user_data);
  feed_both_ends(write_request(sealed));
}

// A box that opens, with anything in it.
std::vector<std::uint8_t> boxed(std::vector<std::uint8_t> head, Bytes plain, const Key& key) {
  std::vector<std::uint8_t> sealed(plain.size() + kMacBytes);
  seal(plain, head, LongNonce{}, key, sealed);
  head.resize(head.size() + sizeof(LongNonce));
  head.insert(head.end(), sealed.begin(), sealed.end());
  return head;
}

// The other two targets reach these as well, but far more slowly.
void feed_flatbuffers(Bytes bytes, std::size_t choice) {
  static const std::vector<Message> samples = sample_messages();
  const bool is_raw = choice >= samples.size();
  const std::vector<std::uint8_t> raw(bytes.begin(), bytes.end());
  const auto message = decode(is_raw ? raw : patched(*encode(samples[choice]), bytes));
  if (const auto* piece = message ? std::get_if<message::Terrain>(&*message) : nullptr) {
    std::vector<std::uint8_t> cells(150 * 130);
    apply_terrain(*piece, {"", 150, 130}, cells);
  }
  Packet packet;
  read_packet(is_raw ? raw : patched_packet(bytes), packet);
}

}  // namespace
}  // namespace tickmarch::net

void tickmarch::fuzz::datagram(Input input) {
  using namespace net;
  if (input.empty()) return;
  const Bytes bytes = input.subspan(1);
  switch (input[0] % 8) {
    case 0:
      feed_both_ends(bytes);
      break;
    case 1:
      feed_request(bytes);
      break;
    case 2:
      feed_both_ends(patched(write_cookie_request({}), bytes));
      feed_both_ends(patched(write_auth_request({}, {}, kKeys), bytes));
      feed_both_ends(patched(write_query({}), bytes));
      read_page(patched(write_page({1, 8}, sample_summary()), bytes));
      break;
    case 3: {
      constexpr std::size_t kParamsOffset = 1085;
      std::vector<std::uint8_t> token = sample_token();
      ByteWriter(std::span(token).subspan(input[0] < 128 ? 0 : kParamsOffset)).bytes(bytes);
      if (const auto read = read_connect_token(token)) write_connect_token(*read);
      break;
    }
    case 4:
      read_auth_reply(boxed({kHandshakePrefix, 4}, bytes, kKeys.to_client), kKeys);
      read_auth_reply(boxed({kHandshakePrefix, 5}, bytes, kKeys.to_client), kKeys);
      read_credentials(boxed(std::vector<std::uint8_t>(50), bytes, kKeys.to_server), kKeys);
      break;
    case 5:
      if (const auto count = count_ids(bytes); count && *count != unpack_ids(bytes).size()) {
        __builtin_trap();
      }
      break;
    case 6:
      feed_flatbuffers(bytes, input[0] / 8);
      break;
    default:
      for (BatchReader reader(bytes, 9, input[0] / 8); reader.next() != nullptr;) continue;
  }
}
