#include <cstdio>

#include "tickmarch/server/game/text/escape.h"
#include "tickmarch/server/hosting/admin/admin.h"
#include "tickmarch/server/hosting/base/addresses.h"
#include "tickmarch/server/hosting/http/request.h"
#include "tickmarch/tools/cli/command.h"
#include "tickmarch/tools/cli/secret_file.h"
#include "tickmarch/tools/operate/operate.h"

namespace tickmarch::tools {
namespace {

constexpr std::chrono::seconds kReplyTimeout{120};  // a large map takes a while to load

// The server's config may name every interface, as 0.0.0.0 does. Loopback is used to reach that.
Result<net::Address> address_of(const std::string& http) {
  if (http == "off") return fail("the server's HTTP is off");
  return net::resolve(http).map([](const std::vector<net::Address>& found) {
    const net::Address& first = found.front();
    return server::is_every_interface(first) ? server::loopback_v4(first.port) : first;
  });
}

ExitStatus administer(const Arguments& arguments) {
  std::string line = arguments.text("action");
  for (const std::string& word : arguments.all("words")) line += " " + word;
  server::HttpRequest request{"/admin", line, "text/plain", "", kReplyTimeout};
  if (arguments.has("admin-token-file")) {
    const Result<std::string> token = read_secret(arguments.text("admin-token-file"));
    if (!token) return fail(token.error());
    request.bearer_token = *token;
  } else if (server::needs_trust(line)) {
    return usage_error(arguments.text("action") + " needs the server's --admin-token-file");
  }
  const Result<server::HttpReply> reply =
      address_of(arguments.text("http")).and_then([&](const net::Address& address) {
        return send_request(address, request);
      });
  if (!reply) return fail(reply.error());

  std::string_view rest = reply->body;
  const auto take_line = [&] {
    const std::string_view taken = rest.substr(0, rest.find('\n'));
    rest.remove_prefix(std::min(rest.size(), taken.size() + 1));
    return server::printable(taken);
  };
  if (reply->status != 200) {
    return fail(rest.empty() ? "HTTP status " + std::to_string(reply->status) : take_line());
  }
  while (!rest.empty()) std::puts(take_line().c_str());
  return {};
}

}  // namespace

Command admin_command() {
  static const std::string details =
      "The server takes the same lines on its stdin:\n" + server::admin_help() +
      "\nExamples:\n  tickmarch admin players\n"
      "  tickmarch admin --config server.toml say Back in five minutes";
  return {
      .name = "admin",
      .summary = "Administer a running server over HTTP",
      .details = details,
      .settings =
          {{.name = "action",
            .help = "What to do",
            .kind = Kind::Choice,
            .choices = server::admin_actions(),
            .positional = true,
            .required = true},
           {.name = "words", .help = "The action's arguments", .positional = true, .repeats = true},
           {"config", "Read --http and --admin-token-file from the server's TOML file", Kind::Path},
           {"http", "The server's HTTP address", Kind::Text, "HOST:PORT", kDefaultHttpAddress},
           {"admin-token-file", "The server's admin token, needed to change anything", Kind::Path}},
      .run = administer};
}

}  // namespace tickmarch::tools
