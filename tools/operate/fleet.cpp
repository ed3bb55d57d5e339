#include "tickmarch/tools/operate/fleet.h"

#include <algorithm>
#include <cstdlib>

#include "tickmarch/maps/formats/suggest.h"
#include "tickmarch/maps/formats/text.h"
#include "tickmarch/net/datagram.h"
#include "tickmarch/server/hosting/agones/sidecar.h"
#include "tickmarch/server/hosting/base/addresses.h"
#include "tickmarch/server/hosting/base/repeater.h"
#include "tickmarch/tools/cli/settings.h"
#include "tickmarch/tools/cli/text.h"

namespace tickmarch::tools {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;
using server::LogLevel;

constexpr auto kInterval = 200ms;
constexpr std::string_view kPrefix = "tickmarch/";

// The settings that an allocation's annotations may change, which are those of the match. Who may
// join, the limits on clients, and where the process listens and writes stay with the fleet's
// owner.
const std::vector<std::string_view> kAnnotatable = {"mode",        "rules",       "map",
                                                    "scenario",    "resume",      "replay",
                                                    "at",          "graph",       "players",
                                                    "units",       "map-size",    "seed",
                                                    "max-matches", "matches",     "teams",
                                                    "bots",        "bot-level",   "empty-seats",
                                                    "countdown",   "lobby-time",  "pauses",
                                                    "pause-time",  "on-drop",     "grace",
                                                    "result-time", "spectators",  "spectator-delay",
                                                    "speed",       "rematch-time"};

// A node lists names, such as its host name, that a pod may be unable to look up. Those are left
// out, so that they do not keep players from the other addresses.
Result<std::vector<std::string>> token_addresses(const server::GameServer& allocated) {
  std::vector<std::string> usable;
  for (const std::string& name : allocated.addresses) {
    const Result<std::vector<net::Address>> found = net::resolve(name);
    if (!found || server::is_every_interface(found->front())) {
      log(LogLevel::Warning, "Agones: tokens cannot name " + name + ": " +
                                 (found ? "players cannot reach it" : found.error()));
      continue;
    }
    for (const net::Address& address : *found) usable.push_back(net::to_string(address));
  }
  if (usable.empty()) return fail("Agones gave no address that tokens can name");
  return usable;
}

Result<Arguments> with_allocation(const Arguments& arguments, const server::GameServer& allocated) {
  const Command serve = serve_declaration();
  GivenSettings given;
  if (arguments.has("key-file") && !arguments.has("public-address") &&
      !allocated.addresses.empty()) {
    Result<std::vector<std::string>> addresses = token_addresses(allocated);
    if (!addresses) return fail(addresses.error());
    given["public-address"] = {std::move(*addresses)};
  }
  for (const auto& [key, value] : allocated.annotations) {
    if (!key.starts_with(kPrefix)) continue;
    const std::string name = key.substr(kPrefix.size()), origin = "the annotation " + key;
    const auto setting = std::ranges::find(serve.settings, name, &Setting::name);
    if (setting == serve.settings.end()) {
      return fail(origin + " names no setting" + maps::suggestion(name, kAnnotatable));
    }
    if (std::ranges::count(kAnnotatable, name) == 0) {
      return fail(origin + " is not a setting of the match");
    }
    std::vector<std::string> texts;
    for (maps::LineReader lines(value); const auto line = lines.next();) texts.emplace_back(*line);
    if (texts.size() > 1 && !setting->repeats) return fail(origin + " has more than one line");
    if (!texts.empty()) given[setting->name] = {std::move(texts), origin};
  }
  Result<Arguments> settled = override_settings(serve, arguments, std::move(given));
  if (!settled || settled->has("matches") || settled->has("resume")) return settled;
  // An allocation is for one round of matches, after which the fleet gets a fresh server.
  return override_settings(serve, *settled, {{"matches", {settled->all("max-matches")}}});
}

bool is_empty(const server::ServerStatus& status) {
  return status.taken != net::Time() && status.phase == server::ServerStatus::Phase::Waiting &&
         std::ranges::all_of(status.matches,
                             [](const auto& match) { return match.clients.empty(); });
}

}  // namespace

Result<std::optional<std::uint16_t>> sidecar_port(const Arguments& arguments) {
  const char* text = std::getenv("AGONES_SDK_HTTP_PORT");
  if (text == nullptr || *text == '\0' || arguments.text("agones") == "off") return std::nullopt;
  const int port = maps::parse_int(text).value_or(0);
  if (port < 1 || port > UINT16_MAX) {
    return fail("AGONES_SDK_HTTP_PORT must be from 1 to 65535, not " + maps::quote(text));
  }
  return static_cast<std::uint16_t>(port);
}

Result<void> serve_in_fleet(std::uint16_t port, const Arguments& arguments,
                            const server::Admin& admin, std::atomic<bool>& stop,
                            const std::function<Result<void>(const Arguments&)>& host) {
  server::Sidecar sidecar(port);
  std::optional<server::GameServer> allocated;
  while (!stop && !(allocated = sidecar.offer())) {
    sidecar.report({}, Clock::now());
    std::this_thread::sleep_for(kInterval);
  }

  Result<void> hosted;
  if (allocated) {
    log(LogLevel::Info, "Agones: allocated at " + joined(allocated->addresses));
    const std::chrono::seconds max_idle(arguments.integer("agones-idle"));
    const server::Repeater reports(kInterval, [&, in_use = Clock::now()]() mutable {
      const server::ServerStatus status = admin.status();
      sidecar.report(status, Clock::now());
      if (!is_empty(status)) in_use = Clock::now();
      if (max_idle > 0s && Clock::now() - in_use > max_idle && !stop.exchange(true)) {
        log(LogLevel::Info, "Agones: nobody is here, so the server is given back");
      }
    });
    hosted = with_allocation(arguments, *allocated).and_then(host);
  }
  sidecar.shut_down();
  return hosted;
}

}  // namespace tickmarch::tools
