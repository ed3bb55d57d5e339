// The send rate to one peer. Once a period, it rises by a factor if the link looks clear, and falls
// toward the delivered rate under heavy loss or queueing delay. A token bucket paces the sending.
#pragma once

#include <optional>

#include "tickmarch/net/common/token_bucket.h"

namespace tickmarch::net {

class CongestionControl {
 public:
  CongestionControl(int min_bytes_per_second, int max_bytes_per_second);

  // The bytes that may be sent; negative after a burst.
  double available(Time now);
  // Counts the headers of the layers below too.
  void spend(std::size_t payload_bytes);
  void record(bool delivered) { ++(delivered ? delivered_ : lost_); }
  // `queueing` is how far the round trip has grown past its minimum, not counting jitter.
  void adapt(Time now, Duration round_trip, Duration queueing);

  int bytes_per_second() const { return static_cast<int>(rate_); }

 private:
  double min_rate_, max_rate_, rate_;
  TokenBucket bucket_;
  Time period_start_;
  std::optional<Time> last_asked_;
  double idle_seconds_ = 0;  // of the period, in which a full bucket waited for a late sender
  double spent_ = 0;
  int delivered_ = 0, lost_ = 0;
};

}  // namespace tickmarch::net
