// A reliable, ordered channel of messages, like a QUIC stream. Size-prefixed messages form one byte
// stream, which is cut into numbered fragments. A sliding window of those is resent until
// acknowledged.
#pragma once

#include <array>
#include <deque>
#include <vector>

#include "tickmarch/net/session/messages.h"
#include "tickmarch/net/session/packet.h"

namespace tickmarch::net {

inline constexpr std::uint32_t kStreamWindow = 256;  // fragments

class StreamSender {
 public:
  explicit StreamSender(std::uint32_t first_index = 0) : first_index_(first_index) {}

  void post(EncodedMessage message);
  // Adds the fragments that are due and fit, and returns the room that they take.
  std::size_t fill(Time now, Duration resend_after, std::size_t room, std::vector<Fragment>& out);
  void acknowledge(std::uint32_t index);

  bool has_due(Time now) const;
  bool is_drained() const { return delivered_bytes_ == posted_bytes_; }
  // Totals since the start. A message has arrived once delivered_bytes() reaches what
  // posted_bytes() was just after it was posted.
  std::uint64_t posted_bytes() const { return posted_bytes_; }
  std::uint64_t delivered_bytes() const { return delivered_bytes_; }
  std::size_t waiting_messages() const { return waiting_.size(); }

 private:
  struct InFlight {
    std::vector<std::uint8_t> bytes;
    Time due;
    int sends = 0;
    bool acknowledged = false;
  };

  bool can_cut() const { return !waiting_.empty() && window_.size() < kStreamWindow; }
  void cut(Time now);

  std::deque<EncodedMessage> waiting_;
  std::size_t cut_bytes_ = 0;  // of the first waiting message
  std::deque<InFlight> window_;
  std::uint32_t first_index_;
  std::uint64_t posted_bytes_ = 0, delivered_bytes_ = 0;
};

class StreamReceiver {
 public:
  explicit StreamReceiver(std::uint32_t first_index = 0) : next_index_(first_index) {}

  // Returns false for a fragment beyond the window, which no honest sender sends.
  bool add(const Fragment& fragment);
  // The next complete message. After each packet, call it until it returns none. An error is final.
  Result<std::optional<Message>> next(std::size_t max_bytes);

 private:
  std::array<std::vector<std::uint8_t>, kStreamWindow> early_;  // waiting for a gap to fill
  std::uint32_t next_index_;
  std::vector<std::uint8_t> bytes_;
  std::size_t taken_ = 0;
};

}  // namespace tickmarch::net
