// The page's port on the player's own machine. Its API and its WebSocket act in the player's name,
// so it listens on loopback only, where the WebPolicy checks Host and Origin against DNS rebinding
// and cross-site requests.
#pragma once

#include "tickmarch/server/hosting/web/web_server.h"
#include "tickmarch/tools/bridge/page_routes.h"

namespace tickmarch::tools {

inline constexpr std::size_t kMaxPostBytes = 4 << 20;  // the terrain for a navmesh fits

// Port 0 picks a free one.
Result<std::unique_ptr<server::WebServer>> open_page_server(int port, PageSite site);

}  // namespace tickmarch::tools
