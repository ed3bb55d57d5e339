#pragma once

#include <deque>

#include "tickmarch/net/client.h"

namespace tickmarch::net {

// The events that the program has yet to take. Their size is tracked, so that a server cannot fill
// the memory of a client that does not take them.
class EventQueue {
 public:
  void push(Event event) {
    bytes_ += large_bytes_of(event);
    events_.push_back(std::move(event));
  }
  bool pop(Event& event) {
    if (events_.empty()) return false;
    event = std::move(events_.front());
    events_.pop_front();
    bytes_ -= large_bytes_of(event);
    return true;
  }
  bool is_full() const { return events_.size() >= kMaxEvents || bytes_ > kMaxBytes; }

 private:
  static constexpr std::size_t kMaxEvents = 1 << 17, kMaxBytes = 64 << 20;

  // Only a match's result and a notice's units can be large.
  static std::size_t large_bytes_of(const Event& event) {
    if (event.kind == EventKind::MatchEnded) return event.text.size();
    return event.units.size() * sizeof(UnitId);
  }

  std::deque<Event> events_;
  std::size_t bytes_ = 0;
};

}  // namespace tickmarch::net
