// Plays through JSON Lines: orders from stdin, events and states to stdout.
#pragma once

#include <atomic>
#include <deque>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "tickmarch/net/client.h"
#include "tickmarch/tools/client/line_input.h"

namespace tickmarch::tools {

struct ConsoleSettings {
  net::Tick every_ticks = 20;  // 0 prints no states
  std::filesystem::path ticket_file;
};

class Console {
 public:
  Console(net::UdpClient& client, ConsoleSettings settings);

  // Fails unless it was the end of the match, the server or the user that ended it.
  Result<void> run(const std::atomic<bool>& stop);

 private:
  // Verdicts are printed in the order of their lines, so a bad line waits for those before it.
  struct Line {
    std::uint64_t number = 0;
    std::optional<std::string> fault;
  };

  void take_orders();
  Result<void> send(const Result<std::string>& line);
  void take(const net::Event& event);
  void finish(const net::Event& left);
  void print_faults();
  void print_states();
  void print_state(net::Tick tick);

  net::UdpClient& client_;
  ConsoleSettings settings_;
  LineInput input_;
  std::uint64_t lines_read_ = 0;
  std::deque<Line> unanswered_;
  std::optional<std::uint64_t> next_state_;
  std::vector<net::Unit> units_;
  std::optional<Result<void>> outcome_;
};

}  // namespace tickmarch::tools
