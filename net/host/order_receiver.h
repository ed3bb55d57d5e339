// The server's end of exactly-once order delivery; OrderSender is the client's. Orders are numbered
// without gaps, and the verdicts of the last kMaxWaitingOrders are kept, so that a client that
// reconnects can be told again what became of them. It also applies the rate limits on orders.
#pragma once

#include <deque>
#include <optional>

#include "tickmarch/net/common/token_bucket.h"
#include "tickmarch/net/host.h"
#include "tickmarch/net/session/messages.h"

namespace tickmarch::net {

class OrderReceiver {
 public:
  enum class Outcome : std::uint8_t {
    Queued,     // release() will return the order
    Throttled,  // the order is past a rate limit, and has been rejected
    Invalid,    // the order is out of sequence, or too many are unanswered
  };

  explicit OrderReceiver(const HostSettings& settings)
      : orders_per_second_(settings.orders_per_second),
        units_per_second_(settings.ordered_units_per_second) {}

  // For a client of an earlier run, before all else. The orders from `first_unanswered` that the
  // ledger has get their verdicts from it, and only later ones are taken again.
  void restore(const OrderLedger& ledger, std::uint64_t first_unanswered);
  Outcome receive(Time now, message::Order order);
  // The next order for the game, with its units unpacked. A burst is paced over several ticks.
  std::optional<message::Order> release(Time now);
  // Only the first verdict for an order counts.
  void answer(message::Verdict verdict);
  // The next verdict to send, or null. Verdicts go out in the sequence of their orders.
  const message::Verdict* next_verdict();
  // Makes next_verdict() start again from this order.
  void resend_from(std::uint64_t number);

  std::uint64_t next_number() const { return first_number_ + verdicts_.size(); }

 private:
  int orders_per_second_, units_per_second_;
  TokenBucket order_limit_, unit_limit_, pace_;
  std::deque<message::Order> queued_;
  std::deque<std::optional<message::Verdict>> verdicts_;  // from order `first_number_` on
  std::uint64_t first_number_ = 0, next_to_send_ = 0;
};

}  // namespace tickmarch::net
