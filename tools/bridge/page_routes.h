// The routes that the page needs from whichever program serves it: its own files, and /api.
#pragma once

#include <memory>
#include <string_view>

#include "tickmarch/maps/result.h"
#include "tickmarch/server/hosting/room/finished_replays.h"
#include "tickmarch/server/hosting/web/web_request.h"

namespace tickmarch::tools {

inline constexpr const char* kBuiltWithoutPage =
    "this program was built without the page (TICKMARCH_PAGE)";

struct PageSite {
  // Tells the page what it is talking to: "server", "relay" or "replay".
  std::string_view kind;
  // Those that /api/replays serves; null for none.
  std::shared_ptr<const server::FinishedReplays> replays;
  // Answers a POST to /api/NAME, on the web thread. A site without it is public, and so does not
  // let viewers of replays debug them.
  std::function<Result<std::string>(std::string_view name, std::string_view json)> command;
};

server::WebRoutes page_routes(PageSite site);

}  // namespace tickmarch::tools
