// Parses the lobby requests that `tickmarch client` reads.
#pragma once

#include <array>
#include <string_view>

#include "tickmarch/net/lobby.h"
#include "tickmarch/server/game/text/json.h"

namespace tickmarch::tools {

// Indexed by net::RequestKind.
inline constexpr std::array<std::string_view, 11> kRequestNames = {
    "ready", "unready", "team", "seat",      "add_bot", "remove_bot",
    "pause", "resume",  "chat", "team_chat", "inspect"};

// Throws server::JsonError.
net::Request read_request(const server::Json& json);

}  // namespace tickmarch::tools
