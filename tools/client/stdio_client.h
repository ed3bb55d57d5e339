// Plays through JSON Lines: orders and requests from stdin, events and states to stdout.
#pragma once

#include <atomic>
#include <deque>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "tickmarch/net/client.h"
#include "tickmarch/server/game/scenario/order_json.h"
#include "tickmarch/tools/client/line_input.h"

namespace tickmarch::tools {

struct StdioClientSettings {
  net::Tick every_ticks = 20;  // 0 prints no states
  std::filesystem::path ticket_file;
  bool waits_in_lobby = false;  // otherwise it is ready at once
};

class StdioClient {
 public:
  StdioClient(net::UdpClient& client, StdioClientSettings settings);

  // Fails unless it was the end of the match, the server or the user that ended it.
  Result<void> run(const std::atomic<bool>& stop);

 private:
  // Verdicts are printed in the order of their lines, so a bad line waits for those before it.
  struct PendingLine {
    std::uint64_t number = 0;
    std::optional<std::string> error;
  };

  void read_lines();
  void handle_line(std::uint64_t number, const Result<std::string>& line);
  Result<void> send(std::uint64_t number, const std::string& line);
  void handle(const net::Event& event);
  void start_match();
  void print_lobby();
  void finish(const net::Event& left);
  void print_input_errors();
  void print_states();

  net::UdpClient& client_;
  StdioClientSettings settings_;
  LineInput input_;
  std::uint64_t lines_read_ = 0;
  std::deque<PendingLine> pending_;
  std::optional<std::uint64_t> next_state_;
  std::optional<server::OrderWords> order_names_;  // once the match has started
  std::optional<std::string> deferred_order_;      // an order that waits for that
  bool said_ready_ = false;
  net::Phase last_phase_ = net::Phase::Playing;
  std::string last_lobby_;
  std::optional<Result<void>> result_;
};

}  // namespace tickmarch::tools
