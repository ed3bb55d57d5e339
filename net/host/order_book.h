// One seat's orders and their verdicts. It outlasts connections, so none is lost or doubled.
#pragma once

#include <deque>
#include <optional>

#include "tickmarch/net/client.h"
#include "tickmarch/net/session/messages.h"

namespace tickmarch::net {

class OrderBook {
 public:
  std::uint64_t next_number() const { return first_number_ + verdicts_.size(); }

  // False if it is out of turn, or more are unanswered than a client may have.
  bool open(std::uint64_t number) {
    if (number != next_number()) return false;
    if (verdicts_.size() == kMaxWaitingOrders) {
      if (next_to_send_ == first_number_) return false;
      verdicts_.pop_front();
      ++first_number_;
    }
    verdicts_.emplace_back();
    return true;
  }

  // Only the first for an order counts.
  void answer(message::Verdict verdict) {
    const std::uint64_t index = verdict.number - first_number_;
    if (index < verdicts_.size() && !verdicts_[index]) verdicts_[index] = std::move(verdict);
  }

  // Verdicts go out in order of number.
  const message::Verdict* next_to_send() {
    if (next_to_send_ == next_number() || !verdicts_[next_to_send_ - first_number_]) return nullptr;
    return &*verdicts_[next_to_send_++ - first_number_];
  }

  void resend_from(std::uint64_t number) {
    next_to_send_ = std::clamp(number, first_number_, next_number());
  }

 private:
  std::deque<std::optional<message::Verdict>> verdicts_;
  std::uint64_t first_number_ = 0, next_to_send_ = 0;
};

}  // namespace tickmarch::net
