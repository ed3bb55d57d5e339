// The client's end of exactly-once order delivery; OrderReceiver is the server's. An order is kept
// until its verdict comes, and sent again after a reconnect unless the server already has it.
// The program's orders count from 0, but the server's numbers go on from the seat's earlier orders.
#pragma once

#include <deque>
#include <optional>

#include "tickmarch/net/session/reliable_stream.h"

namespace tickmarch::net {

class OrderSender {
 public:
  // Returns the program's number for the order. `stream` is null unless the client is joined.
  Result<std::uint64_t> add(Order order, StreamSender* stream);
  // Sends the orders from the server's number `next_order` on. Returns false if that number cannot
  // be right, because another client has given orders from this seat.
  bool on_welcome(std::uint64_t next_order, StreamSender& stream);
  // Returns the program's number for the order, or nothing if the verdict is out of sequence.
  std::optional<std::uint64_t> on_verdict(const message::Verdict& verdict);

  // In the server's numbers. There is none before the first Welcome.
  std::optional<std::uint64_t> first_unanswered() const { return first_unanswered_; }
  std::size_t size() const { return unanswered_.size(); }

 private:
  void post(std::size_t index, StreamSender& stream);

  std::deque<message::Order> unanswered_;
  std::optional<std::uint64_t> first_unanswered_;
  std::uint64_t answered_ = 0;
};

}  // namespace tickmarch::net
