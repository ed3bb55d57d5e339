#include "tickmarch/net/host/order_receiver.h"

#include "tickmarch/net/client.h"
#include "tickmarch/net/session/id_list.h"

namespace tickmarch::net {
namespace {

// How many seconds' worth of orders, or of ordered units, a client may send at once.
constexpr double kBurstSeconds = 5;
// The game gets this much of a burst at once and the rest at the steady rate, so no tick is long.
constexpr double kPaceSeconds = 0.1;

Rate with_burst(double per_second, double duration) { return {per_second, per_second * duration}; }

}  // namespace

void OrderReceiver::restore(const OrderLedger& ledger, std::uint64_t first_unanswered) {
  const std::uint64_t oldest =
      ledger.next - std::min<std::uint64_t>(ledger.next, kMaxWaitingOrders);
  first_number_ = next_to_send_ = std::max(first_unanswered, oldest);
  for (std::uint64_t number = first_number_; number < ledger.next; ++number) {
    const std::optional<bool> accepted = ledger.was_accepted(number);
    message::Verdict verdict{number, true, ledger.last_tick};
    if (accepted != true) {
      verdict = {number, false, 0,
                 accepted ? "it was rejected before the server restarted"
                          : "the server has restarted, and no longer knows if it was applied"};
    }
    verdicts_.emplace_back(std::move(verdict));
  }
}

OrderReceiver::Outcome OrderReceiver::receive(Time now, message::Order order) {
  if (order.number != next_number()) return Outcome::Invalid;
  if (verdicts_.size() == kMaxWaitingOrders) {
    if (next_to_send_ == first_number_) return Outcome::Invalid;
    verdicts_.pop_front();
    ++first_number_;
  }
  verdicts_.emplace_back();

  std::string limit;
  if (!order_limit_.try_spend(now, with_burst(orders_per_second_, kBurstSeconds))) {
    limit = std::to_string(orders_per_second_) + " orders";
  } else if (!unit_limit_.try_spend(now, with_burst(units_per_second_, kBurstSeconds),
                                    *count_ids(order.packed_units))) {
    limit = std::to_string(units_per_second_) + " ordered units";
  } else {
    queued_.push_back(std::move(order));
    return Outcome::Queued;
  }
  answer({order.number, false, 0, "more than " + limit + " a second"});
  return Outcome::Throttled;
}

std::optional<message::Order> OrderReceiver::release(Time now) {
  const Rate rate = with_burst(units_per_second_, kPaceSeconds);
  if (queued_.empty() || pace_.available(now, rate) <= 0) return {};
  message::Order next = std::move(queued_.front());
  queued_.pop_front();
  next.order.units = unpack_ids(next.packed_units);
  pace_.spend(static_cast<double>(next.order.units.size()));
  return next;
}

void OrderReceiver::answer(message::Verdict verdict) {
  const std::uint64_t index = verdict.number - first_number_;
  if (index < verdicts_.size() && !verdicts_[index]) verdicts_[index] = std::move(verdict);
}

const message::Verdict* OrderReceiver::next_verdict() {
  if (next_to_send_ == next_number() || !verdicts_[next_to_send_ - first_number_]) return nullptr;
  return &*verdicts_[next_to_send_++ - first_number_];
}

void OrderReceiver::resend_from(std::uint64_t number) {
  next_to_send_ = std::clamp(number, first_number_, next_number());
}

}  // namespace tickmarch::net
