// The server's log, on stderr. A line is always one line, whatever text is put into it.
#pragma once

#include <chrono>
#include <string>
#include <string_view>

namespace tickmarch::server {

enum class LogLevel { Debug, Info, Warning, Error };
enum class LogFormat { Text, Json };

// From here on, lines are written by a thread of their own, and the oldest are dropped if stderr
// cannot keep up. Before, nothing is logged.
void start_log(LogLevel least, LogFormat format = LogFormat::Text);
// Writes the queued lines, unless stderr is stuck. Call it once other threads have ended.
void stop_log();
void log(LogLevel level, std::string_view text);

// For lines that outsiders can cause: passes a burst, then a few a second, and counts the rest.
class LogLimiter {
 public:
  using Clock = std::chrono::steady_clock;

  static constexpr int kBurst = 200;
  static constexpr std::chrono::milliseconds kInterval{500};

  // Returns whether the line was passed on.
  bool log(LogLevel level, std::string_view text, Clock::time_point now = Clock::now());

 private:
  Clock::time_point busy_until_;
  long dropped_ = 0;
};

}  // namespace tickmarch::server
