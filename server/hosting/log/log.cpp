#include "tickmarch/server/hosting/log/log.h"

#include <algorithm>
#include <mutex>

namespace tickmarch::server {
namespace {

std::shared_ptr<LogWriter> the_log;
std::mutex the_log_mutex;  // since the thread of a stuck match may outlive stop_log()

std::shared_ptr<LogWriter> current_log() {
  const std::lock_guard lock(the_log_mutex);
  return the_log;
}

}  // namespace

void set_log_writer(std::shared_ptr<LogWriter> writer) {
  const std::lock_guard lock(the_log_mutex);
  the_log.swap(writer);
}

void stop_log() { set_log_writer(nullptr); }

void log(LogLevel level, std::string_view text) {
  if (const std::shared_ptr<LogWriter> open = current_log()) open->write(level, text);
}

bool LogLimiter::log(LogLevel level, std::string_view text, Clock::time_point now) {
  busy_until_ = std::max(busy_until_, now);
  if (busy_until_ - now >= kBurst * kInterval) {
    ++dropped_;
    return false;
  }
  busy_until_ += kInterval;
  if (dropped_ == 0) {
    server::log(level, text);
  } else {
    server::log(level, std::string(text) + " (and " + std::to_string(dropped_) + " more lines)");
  }
  dropped_ = 0;
  return true;
}

}  // namespace tickmarch::server
