// Runs the real tickmarch binary as a child process. Every wait throws after a minute.
#pragma once

#include <csignal>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "tickmarch/tests/support/files.h"

namespace tickmarch::testing {

struct Finished {
  int exit_code = 0;  // 128 + the signal, if one ended it
  std::string out, err;
};

// The destructor kills the process if it is still running.
class Process {
 public:
  // The child inherits no TICKMARCH_* variable. `environment` adds entries of the form
  // "NAME=value".
  explicit Process(std::vector<std::string> words, std::vector<std::string> environment = {});
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process();

  void write(std::string_view input) const;
  void close_input();
  void send_signal(int number) const;

  // The next whole line of stdout that contains `text`. Throws if the process ends first.
  std::string line_with(std::string_view text);
  // All that it has printed so far.
  std::string out() const;
  std::string err() const;

  // Closes stdin and waits.
  Finished finish();

 private:
  bool ended();
  void wait_until(const std::function<bool()>& done, std::string_view what) const;

  ScratchFolder folder_;
  int id_ = -1, input_ = -1, exit_code_ = -1;
  std::size_t lines_end_ = 0;
};

Finished run_tickmarch(std::vector<std::string> words, std::vector<std::string> environment = {});

// `tickmarch serve` on free loopback ports, with a replay folder of its own, ready to be joined.
struct ServerProcess {
  explicit ServerProcess(std::vector<std::string> flags);

  ScratchFolder replays;
  Process process;
  std::string udp, http;  // "127.0.0.1:PORT"
};

}  // namespace tickmarch::testing
