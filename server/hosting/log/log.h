// The server's log, on stderr. Messages are escaped and cut short, so that each is exactly one line
// whatever a client put into it. Logging never blocks the caller on stderr.
#pragma once

#include <chrono>
#include <memory>
#include <string>
#include <string_view>

namespace tickmarch::server {

enum class LogLevel { Debug, Info, Warning, Error };
enum class LogFormat { Text, Json };

// Where the lines go, from any thread. Offline play sets none, and so links none.
class LogWriter {
 public:
  virtual ~LogWriter() = default;
  virtual void write(LogLevel level, std::string_view text) = 0;
};
void set_log_writer(std::shared_ptr<LogWriter> writer);

// Starts the thread that writes the lines. If stderr cannot keep up, the oldest are dropped.
// Nothing is logged before this call.
void start_log(LogLevel least, LogFormat format = LogFormat::Text);
// Writes the queued lines, unless stderr is stuck. Later lines are dropped.
void stop_log();
void log(LogLevel level, std::string_view text);

// A rate limit for lines that outsiders can cause. It passes a burst and then one line an interval,
// and appends the number that it dropped to the next line that passes.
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
