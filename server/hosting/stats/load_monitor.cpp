#include "tickmarch/server/hosting/stats/load_monitor.h"

#include <fmt/core.h>

#include <utility>

#include "tickmarch/server/hosting/log/log.h"

namespace tickmarch::server {
namespace {

constexpr std::chrono::seconds kWarningInterval{10}, kLoadWindow{5};
constexpr double kOverloadShare = 0.1;  // of the ticks that were due in a window

}  // namespace

void LoadMonitor::update(const Totals& totals, net::Time now) {
  const std::uint64_t given_up = totals.ticks_given_up - before_window_.ticks_given_up;
  if (given_up > 0 && now >= next_warning_) {
    next_warning_ = now + kWarningInterval;
    log(LogLevel::Warning,
        fmt::format("the server cannot keep up, so some match runs slow: {} ticks' time given up",
                    totals.ticks_given_up));
  }
  if (now < window_ends_) return;
  const std::uint64_t due = totals.ticks - before_window_.ticks + given_up;
  const std::uint64_t lost = totals.ticks_lost_to_load - before_window_.ticks_lost_to_load;
  const bool overloaded = static_cast<double>(lost) > kOverloadShare * static_cast<double>(due);
  if (std::exchange(overloaded_, overloaded) != overloaded) {
    log(overloaded ? LogLevel::Warning : LogLevel::Info,
        overloaded ? "the server is overloaded, and opens no match beside those that are running"
                   : "the server is no longer overloaded");
  }
  before_window_ = totals;
  window_ends_ = now + kLoadWindow;
}

}  // namespace tickmarch::server
