#include "tickmarch/tools/bridge/page_routes.h"

#include <fmt/core.h>

#include "tickmarch/tools/bridge/assets.h"
#include "tickmarch/tools/bridge/replay_viewers.h"

namespace tickmarch::tools {
namespace {

constexpr std::string_view kApiPath = "/api/", kReplaysPath = "/api/replays/";

server::WebResponse get_from(const PageSite& site, std::string_view path) {
  if (path == "/api/page") {
    return {200, fmt::format(R"({{"kind":"{}","replays":{}}})", site.kind, site.replays != nullptr),
            "application/json"};
  }
  for (const Asset& asset : page_assets()) {
    if (asset.path == path) return {200, std::string(asset.bytes), std::string(asset.type)};
  }
  return {404, page_assets().empty() ? kBuiltWithoutPage : "there is no such file"};
}

}  // namespace

server::WebRoutes page_routes(PageSite site) {
  std::shared_ptr<ReplayViewers> viewers;
  if (site.replays)
    viewers = std::make_shared<ReplayViewers>(site.replays, site.command != nullptr);
  return [site = std::move(site), viewers](const server::WebRequest& request,
                                           const server::WebReply& reply) {
    const std::string_view path = request.path;
    if (request.method != "POST") return reply(get_from(site, path));
    if (viewers && path.starts_with(kReplaysPath)) {
      return viewers->sync(std::string(path.substr(kReplaysPath.size())), request.body, reply);
    }
    if (!site.command || !path.starts_with(kApiPath)) return reply({404, "there is no such route"});
    reply(binary_response(site.command(path.substr(kApiPath.size()), request.body)));
  };
}

}  // namespace tickmarch::tools
