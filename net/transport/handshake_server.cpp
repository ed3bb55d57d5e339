#include "tickmarch/net/transport/handshake_server.h"

namespace tickmarch::net {
namespace {

constexpr std::size_t kRecords = 4096;
constexpr Duration kCookiePeriod = std::chrono::seconds(10);
// Each Ask costs a key exchange, so all together are held to a small share of a core.
constexpr Rate kAsksFromAll{1000, 400};
constexpr Rate kAsksFromOne{100, 200};
constexpr Rate kGuessesFromOne{0.2, 5};

std::int64_t period_of(Time time) { return time.time_since_epoch() / kCookiePeriod; }

}  // namespace

Gate::Gate(const HostSettings& settings, DatagramSink& sink, HostCounters& counters,
           TicketCheck holds_seat)
    : settings_(settings),
      sink_(sink),
      counters_(counters),
      holds_seat_(std::move(holds_seat)),
      identity_(KeyPair::derived_from(settings.private_key.value_or(random_key()))),
      records_(kRecords) {}

void Gate::receive(HostTime now, const Address& from, Bytes datagram) {
  const std::int64_t period = period_of(now.steady);
  if (const auto knock = read_knock(datagram)) {
    sink_.send(
        from,
        write_offer({{kProtocolVersion, knock->nonce}, public_key(), cookie_for(from, period)}));
    return;
  }
  const auto ask = read_ask(datagram);
  if (ask && (same_secret(ask->cookie, cookie_for(from, period)) ||
              same_secret(ask->cookie, cookie_for(from, period - 1)))) {
    answer(now, from, *ask, datagram);
  } else {
    ++counters_.datagrams_malformed;
  }
}

Cookie Gate::cookie_for(const Address& address, std::int64_t period) const {
  ByteArray<26> message{};
  Writer(message).bytes(address.ip).number(address.port).number(period);
  Cookie cookie{};
  Reader(keyed_hash(cookie_key_, message)).fill(cookie);
  return cookie;
}

// The cookie has proved the address, so nobody can use up another's allowance.
void Gate::answer(HostTime now, const Address& from, const Ask& ask, Bytes datagram) {
  const Key hash = keyed_hash(record_key_, household_of(from).ip);
  Record& record = records_[Reader(hash).number<std::uint32_t>() % kRecords];
  if (!record.asks.try_spend(now.steady, kAsksFromOne) ||
      !asks_.try_spend(now.steady, kAsksFromAll)) {
    ++counters_.datagrams_throttled;
    return;
  }
  const auto keys = agree_as_server(identity_, ask.client_key);
  const auto credentials = keys ? read_credentials(datagram, *keys) : std::nullopt;
  if (!credentials) {
    ++counters_.datagrams_malformed;
  } else if (const auto refusal = judge(now.steady, *credentials, *keys, record)) {
    ++counters_.joins_refused;
    sink_.send(from, write_answer(Answer(tl::unexpect, *refusal), *keys));
  } else {
    sink_.send(from, write_answer(grant(now, from, credentials->ticket), *keys));
  }
}

std::optional<Cause> Gate::judge(Time now, const Credentials& credentials, const SessionKeys& keys,
                                 Record& record) const {
  if (credentials.ticket != Ticket{}) {
    return holds_seat_(credentials.ticket) ? std::nullopt : std::optional(Cause::SeatLost);
  }
  if (settings_.require_token) return Cause::TokenRequired;
  if (settings_.password.empty()) return {};

  // A resent Ask is not another guess. The hash ties the proof to its exchange, so that one
  // proof cannot be tried for free against many.
  const Key attempt = keyed_hash(keys.to_client, credentials.password_proof);
  if (attempt == record.last_wrong_attempt) return Cause::WrongPassword;
  if (record.guesses.left(now, kGuessesFromOne) < 1) return Cause::TooManyTries;
  if (same_secret(credentials.password_proof, prove_password(settings_.password, keys))) return {};
  record.guesses.spend(1);
  record.last_wrong_attempt = attempt;
  return Cause::WrongPassword;
}

ConnectToken Gate::grant(HostTime now, const Address& client, const Ticket& ticket) const {
  const auto timeout_s = std::chrono::ceil<std::chrono::seconds>(settings_.timeout).count();
  // Behind a NAT the server cannot know its own address, so the token names the client's.
  PrivateToken secret{
      random_number(),
      {static_cast<std::int32_t>(timeout_s), {client}, {random_key(), random_key()}}};
  Writer(secret.user_data).bytes(ticket);
  return {now.unix_s,
          seal_token(secret, settings_.protocol_id, now.unix_s + kGrantLifeS, grant_key_),
          secret.terms};
}

}  // namespace tickmarch::net
