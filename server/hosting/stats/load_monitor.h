#pragma once

#include "tickmarch/server/hosting/stats/status.h"

namespace tickmarch::server {

// Decides whether a server is overloaded, from the share of their time that its matches lost in the
// last window of five seconds. What a heavy match loses to its own work does not count. It logs
// each change, and warns while time is being given up.
class LoadMonitor {
 public:
  void update(const Totals& totals, net::Time now);
  bool overloaded() const { return overloaded_; }

 private:
  Totals before_window_;
  net::Time window_ends_, next_warning_;
  bool overloaded_ = false;
};

}  // namespace tickmarch::server
