// `tickmarch client`: a game client that scripts drive through JSON Lines. It reads orders and
// lobby requests from stdin, and prints events and unit states to stdout. Neither stdin nor the
// network ever waits for the other. docs/sdk.md describes the lines.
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
  bool waits_in_lobby = false;  // if false, the client reports ready at once
};

class StdioClient {
 public:
  StdioClient(net::UdpClient& client, StdioClientSettings settings);

  // Runs until the client leaves. It succeeds if the match ended, the server shut down or the user
  // quit.
  Result<void> run(const std::atomic<bool>& stop);

 private:
  // An input line whose verdict is not printed yet. Verdicts come out in input order, so the error
  // of a line that was never sent waits for the server's verdicts on earlier lines.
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
  std::optional<std::uint64_t> next_state_;        // the tick of the next state line
  std::optional<server::OrderWords> order_names_;  // known once the match has started
  std::optional<std::string> deferred_order_;      // read before then; input stops behind it
  bool said_ready_ = false;
  net::Phase last_phase_ = net::Phase::Playing;
  std::string last_lobby_;
  std::optional<Result<void>> result_;
};

}  // namespace tickmarch::tools
