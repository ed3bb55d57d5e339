// `tickmarch client`: a game client that scripts drive through JSON Lines. It reads orders and
// lobby requests from stdin, and prints events and unit states to stdout. Neither stdin nor the
// network ever waits for the other. docs/sdk.md describes the lines.
#pragma once

#include <atomic>
#include <filesystem>

#include "tickmarch/net/client.h"
#include "tickmarch/server/game/text/json.h"

namespace tickmarch::tools {

struct StdioClientSettings {
  net::Tick every_ticks = 20;  // 0 prints no states
  std::filesystem::path ticket_file;
  bool waits_in_lobby = false;  // if false, the client reports ready at once
};

// Parses a line that is a lobby request. Throws server::JsonError.
net::Request read_request(const server::Json& json);

// Runs until the client leaves. It succeeds if the match ended, the server shut down or the user
// quit.
Result<void> run_stdio_client(net::UdpClient& client, StdioClientSettings settings,
                              const std::atomic<bool>& stop);

}  // namespace tickmarch::tools
