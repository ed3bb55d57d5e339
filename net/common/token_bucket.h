#pragma once

#include <algorithm>
#include <chrono>

#include "tickmarch/net/datagram.h"

namespace tickmarch::net {

inline double seconds(Duration duration) { return std::chrono::duration<double>(duration).count(); }

struct Rate {
  double per_second = 0;
  double burst = 0;
};

// A rate limiter that starts full, holds up to `burst` and refills at `per_second`. Each call is
// given the rate, so that the rate can change.
class TokenBucket {
 public:
  double available(Time now, Rate rate) {
    if (now > updated_) {
      if (used_ > 0) used_ = std::max(0.0, used_ - seconds(now - updated_) * rate.per_second);
      updated_ = now;
    }
    return rate.burst - used_;
  }
  // May overdraw the bucket, which makes available() negative.
  void spend(double amount) { used_ += amount; }
  bool try_spend(Time now, Rate rate, double amount = 1) {
    if (available(now, rate) < amount) return false;
    spend(amount);
    return true;
  }

 private:
  double used_ = 0;
  Time updated_;
};

// The unit of per-address limits, which is what one customer of an ISP holds: an IPv4 address, or
// an IPv6 /64.
inline Address subnet_of(Address address) {
  if (!address.is_v4()) std::fill(address.ip.begin() + 8, address.ip.end(), 0);
  address.port = 0;
  return address;
}

}  // namespace tickmarch::net
