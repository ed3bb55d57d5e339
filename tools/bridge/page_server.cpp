#include "tickmarch/tools/bridge/page_server.h"

#include "tickmarch/tools/bridge/assets.h"

namespace tickmarch::tools {

Result<std::unique_ptr<server::WebServer>> open_page_server(int port, PageSite site) {
  if (page_assets().empty()) return fail(kBuiltWithoutPage);
  return server::WebServer::open(
      {.listen = "127.0.0.1:" + std::to_string(port),
       .policy = {.needs_own_port = true, .max_body_bytes = kMaxPostBytes},
       .routes = page_routes(std::move(site))});
}

}  // namespace tickmarch::tools
