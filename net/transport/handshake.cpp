#include "tickmarch/net/transport/handshake.h"

namespace tickmarch::net {
namespace {

enum class Step : std::uint8_t { Knock = 1, Offer, Ask, Grant, Refusal };

constexpr std::size_t kKnockBytes = 128;
constexpr std::size_t kOfferBytes = 68;
constexpr std::size_t kAskBytes = 1200;
constexpr std::size_t kAskHeadBytes = 50;
constexpr std::size_t kAnswerHeadBytes = 2;
constexpr std::size_t kGrantPlainBytes = 1132;
constexpr std::size_t kBoxOverhead = sizeof(LongNonce) + kMacBytes;

static_assert(kOfferBytes <= kKnockBytes);
static_assert(kAnswerHeadBytes + kBoxOverhead + kGrantPlainBytes <= kAskBytes);

Writer begin(std::span<std::uint8_t> datagram, Step step) {
  return Writer(datagram).number(kHandshakePrefix).number(static_cast<std::uint8_t>(step));
}

// Later versions may make any step longer.
std::optional<Reader> expect(Bytes datagram, Step step, std::size_t least_bytes) {
  if (datagram.size() < least_bytes || datagram[0] != kHandshakePrefix ||
      datagram[1] != static_cast<std::uint8_t>(step)) {
    return {};
  }
  return Reader(datagram.subspan(2));
}

// Appends a nonce and `plain`, sealed together with what is already there.
void append_box(std::vector<std::uint8_t>& datagram, Bytes plain, const Key& key) {
  const std::size_t head = datagram.size();
  datagram.resize(head + kBoxOverhead + plain.size());
  const LongNonce nonce = random_bytes<24>();
  const std::span whole(datagram);
  Writer(whole.subspan(head)).bytes(nonce);
  seal(plain, whole.first(head), nonce, key, whole.subspan(head + nonce.size()));
}

std::optional<std::vector<std::uint8_t>> open_box(Bytes datagram, std::size_t head,
                                                  const Key& key) {
  if (datagram.size() <= head + kBoxOverhead) return {};
  Reader in(datagram.subspan(head));
  LongNonce nonce{};
  in.fill(nonce);
  std::vector<std::uint8_t> plain(in.rest().size() - kMacBytes);
  if (!unseal(in.rest(), datagram.first(head), nonce, key, plain)) return {};
  return plain;
}

Knock read_knock_fields(Reader& in) {
  Knock knock{in.number<std::uint16_t>()};
  in.fill(knock.nonce);
  return knock;
}

}  // namespace

std::vector<std::uint8_t> write_knock(const Knock& knock) {
  std::vector<std::uint8_t> datagram(kKnockBytes);
  begin(datagram, Step::Knock).number(knock.version).bytes(knock.nonce);
  return datagram;
}

std::optional<Knock> read_knock(Bytes datagram) {
  auto in = expect(datagram, Step::Knock, kKnockBytes);
  return in ? std::optional(read_knock_fields(*in)) : std::nullopt;
}

std::vector<std::uint8_t> write_offer(const Offer& offer) {
  std::vector<std::uint8_t> datagram(kOfferBytes);
  Writer out = begin(datagram, Step::Offer);
  out.number(offer.echo.version).bytes(offer.echo.nonce);
  out.bytes(offer.server_key).bytes(offer.cookie);
  return datagram;
}

std::optional<Offer> read_offer(Bytes datagram) {
  auto in = expect(datagram, Step::Offer, kOfferBytes);
  if (!in) return {};
  Offer offer{read_knock_fields(*in)};
  in->fill(offer.server_key);
  in->fill(offer.cookie);
  return offer;
}

std::vector<std::uint8_t> write_ask(const Ask& ask, const Credentials& credentials,
                                    const SessionKeys& keys) {
  std::vector<std::uint8_t> datagram(kAskHeadBytes);
  begin(datagram, Step::Ask).bytes(ask.cookie).bytes(ask.client_key);
  ByteArray<kAskBytes - kAskHeadBytes - kBoxOverhead> plain{};
  Writer(plain).bytes(credentials.password_proof).bytes(credentials.ticket);
  append_box(datagram, plain, keys.to_server);
  return datagram;
}

std::optional<Ask> read_ask(Bytes datagram) {
  auto in = expect(datagram, Step::Ask, kAskBytes);
  if (!in) return {};
  Ask ask;
  in->fill(ask.cookie);
  in->fill(ask.client_key);
  return ask;
}

std::optional<Credentials> read_credentials(Bytes ask, const SessionKeys& keys) {
  const auto plain = open_box(ask, kAskHeadBytes, keys.to_server);
  if (!plain) return {};
  Reader in(*plain);
  Credentials credentials;
  in.fill(credentials.password_proof);
  in.fill(credentials.ticket);
  return credentials;
}

std::vector<std::uint8_t> write_answer(const Answer& answer, const SessionKeys& keys) {
  std::vector<std::uint8_t> datagram(kAnswerHeadBytes);
  begin(datagram, answer ? Step::Grant : Step::Refusal);
  ByteArray<kGrantPlainBytes> plain{};
  Writer out(plain);
  if (answer) {
    write_sealed_token(out, answer->sealed);
    out.number(answer->terms.timeout_s);
    out.bytes(answer->terms.keys.to_server).bytes(answer->terms.keys.to_client);
  } else {
    out.number(static_cast<std::uint8_t>(answer.error()));
  }
  append_box(datagram, out.written(), keys.to_client);
  return datagram;
}

std::optional<Answer> read_answer(Bytes datagram, const SessionKeys& keys) {
  const bool granted = expect(datagram, Step::Grant, kAnswerHeadBytes).has_value();
  if (!granted && !expect(datagram, Step::Refusal, kAnswerHeadBytes)) return {};
  const auto plain = open_box(datagram, kAnswerHeadBytes, keys.to_client);
  if (!plain) return {};
  Reader in(*plain);
  if (!granted) return Answer(tl::unexpect, static_cast<Cause>(in.number<std::uint8_t>()));

  ConnectToken token;
  token.sealed = read_sealed_token(in);
  token.created_unix_s = token.sealed.expires_unix_s - kGrantLifeS;
  token.terms.timeout_s = in.number<std::int32_t>();
  in.fill(token.terms.keys.to_server);
  in.fill(token.terms.keys.to_client);
  return in.ok() ? std::optional<Answer>(token) : std::nullopt;
}

Key prove_password(std::string_view password, const SessionKeys& keys) {
  return keyed_hash(keys.to_server, bytes_of(password));
}

}  // namespace tickmarch::net
