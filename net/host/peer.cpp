#include "tickmarch/net/host/peer.h"

#include <utility>

namespace tickmarch::net {

void Peer::send_welcome() {
  if (scheduler() == nullptr) return;
  welcome.seat = *seat;
  if (view) welcome.tick = view->tick();
  welcome.next_order = orders.next_number();
  scheduler()->post(encode(welcome));
  is_welcomed = true;
  send_verdicts();
  if (view) scheduler()->show(view);
  if (match_end) scheduler()->post(match_end);
}

void Peer::send(const Message& message) {
  if (!is_welcomed) send_welcome();
  if (scheduler() != nullptr) scheduler()->post(encode(message));
}

void Peer::answer(message::Verdict verdict) {
  orders.answer(std::move(verdict));
  send_verdicts();
}

void Peer::send_verdicts() {
  if (scheduler() == nullptr) return;
  while (const auto* verdict = orders.next_verdict()) scheduler()->post(encode(*verdict));
}

void Peer::show(std::shared_ptr<ReplicatedView> shown) {
  view = std::move(shown);
  match_end.reset();
  if (!is_welcomed) return send_welcome();
  if (scheduler() != nullptr) scheduler()->show(view);
}

void Peer::attach(Session& opened, const Address& from) {
  session = &opened;
  opened.peer = this;
  address = from;
}

void Peer::close_session(Time now, Cause cause, std::string_view reason) {
  if (session == nullptr) return;
  session->scheduler.say_goodbye(now, {cause, std::string(reason)});
  std::exchange(session, nullptr)->peer = nullptr;
}

}  // namespace tickmarch::net
