#include "tickmarch/net/client/order_sender.h"

#include <utility>

#include "tickmarch/net/client.h"
#include "tickmarch/net/session/id_list.h"

namespace tickmarch::net {

Result<std::uint64_t> OrderSender::add(Order order, StreamSender* stream) {
  const std::size_t index = size();
  if (index == kMaxWaitingOrders) {
    return failure(std::to_string(kMaxWaitingOrders) + " orders are already waiting");
  }
  if (order.units.size() > kMaxUnits) {
    return failure("an order names at most " + std::to_string(kMaxUnits) + " units");
  }
  if (order.data.size() > kMaxOrderDataBytes) {
    return failure("an order carries at most " + std::to_string(kMaxOrderDataBytes) + " bytes");
  }
  auto packed_units = pack_ids(std::exchange(order.units, {}));
  unanswered_.push_back({0, std::move(order), std::move(packed_units)});
  if (stream != nullptr) post(index, *stream);
  return answered_ + index;
}

bool OrderSender::on_welcome(std::uint64_t next_order, StreamSender& stream) {
  if (!first_unanswered_) first_unanswered_ = next_order;
  const std::uint64_t received = next_order - *first_unanswered_;
  for (std::uint64_t index = received; index < size(); ++index) post(index, stream);
  return received <= size();
}

std::optional<std::uint64_t> OrderSender::on_verdict(const message::Verdict& verdict) {
  if (unanswered_.empty() || verdict.number != first_unanswered_) return {};
  unanswered_.pop_front();
  ++*first_unanswered_;
  return answered_++;
}

void OrderSender::post(std::size_t index, StreamSender& stream) {
  unanswered_[index].number = *first_unanswered_ + index;
  stream.post(encode(unanswered_[index]));
}

}  // namespace tickmarch::net
