// The flags for the port that browsers join through.
#include "tickmarch/maps/formats/text.h"
#include "tickmarch/tools/cli/shared_settings.h"
#include "tickmarch/tools/serve/settings.h"

namespace tickmarch::tools {

std::vector<Setting> web_settings() {
  return {{"web", "Serve the page and let browsers join, or off", Kind::Text, "HOST:PORT", "off"},
          {"web-cert", "Serve HTTPS with this certificate and its chain, in PEM", Kind::Path},
          {"web-key", "The certificate's private key, in PEM", Kind::Path},
          {.name = "web-proxy",
           .help = "A reverse proxy, or a network of them, to believe about clients' addresses",
           .value_name = "ADDRESS",
           .repeats = true},
          {.name = "web-origin",
           .help = "Another site whose pages may join, such as https://example.org, or * for any",
           .value_name = "ORIGIN",
           .repeats = true},
          integer_setting("web-connections", "TCP connections to the web port", "512", 16, 4096)};
}

Result<void> check_web_call(const Arguments& arguments) {
  if (arguments.has("web-cert") != arguments.has("web-key")) {
    return fail("--web-cert and --web-key need each other");
  }
  for (const std::string name : {"web-cert", "web-proxy", "web-origin"}) {
    if (arguments.has(name) && !arguments.has("web")) return fail("--" + name + " needs --web");
  }
  return {};
}

Result<std::optional<server::WebSettings>> web_settings_from(const Arguments& arguments) {
  if (arguments.text("web") == "off") return std::nullopt;
  server::WebSettings web{.listen = arguments.text("web"),
                          .certificate_file = arguments.text("web-cert"),
                          .key_file = arguments.text("web-key"),
                          .max_connections = arguments.integer<int>("web-connections")};
  for (const std::string& proxy : arguments.all("web-proxy")) {
    if (web.policy.proxies.add(proxy)) continue;
    return fail("--web-proxy: expected an IP address or ADDRESS/BITS, not " + maps::quote(proxy));
  }
  for (const std::string& text : arguments.all("web-origin")) {
    const Result<std::string> origin = server::parse_origin(text);
    if (!origin) return fail("--web-origin: " + origin.error());
    web.policy.origins.push_back(*origin);
  }
  return web;
}

}  // namespace tickmarch::tools
