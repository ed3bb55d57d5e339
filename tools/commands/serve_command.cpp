#include <fmt/core.h>

#include "tickmarch/maps/generate/generate.h"
#include "tickmarch/server/hosting/service.h"
#include "tickmarch/server/scenario/sandbox.h"
#include "tickmarch/tools/cli/signals.h"
#include "tickmarch/tools/commands/key_settings.h"
#include "tickmarch/tools/commands/shared_settings.h"

namespace tickmarch::tools {
namespace {

std::vector<Setting> match_settings() {
  const std::vector<std::string_view> planned = {"scenario", "resume", "replay"};
  const std::vector<std::string_view> mapped = {"map", "scenario", "resume", "replay"};
  const auto unless = [](Setting setting, std::vector<std::string_view> others) {
    setting.excludes = std::move(others);
    return setting;
  };
  return {
      {"config", "A TOML file of these settings", Kind::Path},
      unless({"map", "Host this map, and not a generated one", Kind::Path}, planned),
      unless({"scenario", "Host this scenario", Kind::Path}, {"resume", "replay"}),
      unless({"resume", "Go on with the match in a replay", Kind::Path}, {"replay"}),
      {"replay", "Show a replay to whoever joins", Kind::Path},
      integer_setting("at", "The tick to resume or to show from", "", 0, server::kMaxTicks),
      {.name = "mode", .help = "The rules", .kind = Kind::Choice, .choices = {"sandbox"}},
      unless(graph_setting(), {"resume", "replay"}),
      integer_setting("players", "Seats: 4 on a map, 16 for a scenario", "", 1, sim::kMaxPlayers),
      unless(integer_setting("units", "Units for each player", "200", 1, sim::kMaxUnits), planned),
      unless(integer_setting("map-size", "The side of the generated map", "256",
                             maps::kMinGeneratedSide, maps::kMaxMapSide),
             mapped),
      unless(seed_setting(), mapped),
      integer_setting("matches", "Exit after so many matches; 0 never does", "0", 0, 1e9),
      {"replay-dir", "Where matches are logged", Kind::Path, "DIR", "replays"},
      threads_setting(),
      {.name = "log-level",
       .help = "The least that is logged",
       .kind = Kind::Choice,
       .fallback = "info",
       .choices = {"debug", "info", "warning", "error"}}};
}

std::vector<Setting> network_settings() {
  return {{"listen", "The UDP address; port 0 picks a free one", Kind::Text, "HOST:PORT", ":24680"},
          {"http", "For health, metrics and status, or off", Kind::Text, "HOST:PORT",
           "127.0.0.1:24681"},
          {"password-file", "Ask for the password in this file", Kind::Path},
          {"key-file", "The key from 'tickmarch keygen'; clients then need a token or the password",
           Kind::Path},
          {"tokenless", "With a key and no password, let anyone join", Kind::Switch},
          {.name = "public-address",
           .help = "An address that tokens name, if not the one listened on",
           .value_name = "HOST:PORT",
           .repeats = true},
          {"protocol-id", "Of tokens, in decimal or 0x hexadecimal", Kind::Text, "ID"},
          {"ban-file", "Addresses and clients to refuse; changes apply at once", Kind::Path},
          integer_setting("spectators", "Room for spectators", "64", 0, 960),
          integer_setting("per-address", "Clients from one IP address", "128", 1, net::kMaxClients),
          integer_setting("timeout", "Seconds of silence that drop a client", "5", 1, 600),
          integer_setting("grace", "Seconds that a dropped client keeps its seat", "60", 0, 3600),
          integer_setting("order-rate", "Orders a second from each client", "200", 1, 100'000),
          integer_setting("unit-rate", "Units a second in a client's orders", "200000", 1000, 1e8),
          integer_setting("send-rate", "Bytes a second to each client, at most", "512000", 16'000,
                          8e6)};
}

Result<net::HostSettings> host_settings(const Arguments& arguments) {
  net::HostSettings host{
      .protocol_id = parse_id(arguments.text("protocol-id")).value_or(net::kDefaultProtocolId),
      .max_clients_per_address = static_cast<int>(arguments.integer("per-address")),
      .timeout = std::chrono::seconds(arguments.integer("timeout")),
      .grace = std::chrono::seconds(arguments.integer("grace")),
      .orders_per_second = static_cast<int>(arguments.integer("order-rate")),
      .ordered_units_per_second = static_cast<int>(arguments.integer("unit-rate")),
      .max_bytes_per_second = static_cast<int>(arguments.integer("send-rate"))};
  if (arguments.has("password-file")) {
    const Result<std::string> password = read_secret(arguments.text("password-file"));
    if (!password) return fail(password.error());
    host.password = *password;
  }
  if (arguments.has("key-file")) {
    const Result<net::Key> key = read_key(arguments.text("key-file"));
    if (!key) return fail(key.error());
    host.private_key = *key;
    host.require_token = host.password.empty() && !arguments.on("tokenless");
  }
  return host;
}

int seats_for(const Arguments& arguments) {
  if (arguments.has("replay")) return 0;
  if (arguments.has("players")) return static_cast<int>(arguments.integer("players"));
  const bool planned = arguments.has("scenario") || arguments.has("resume");
  return planned ? sim::kMaxPlayers : server::SandboxRecipe().players;
}

Result<server::StageMaker> stages_for(const Arguments& arguments) {
  std::optional<sim::Tick> at;
  if (arguments.has("at")) at = static_cast<sim::Tick>(arguments.integer("at"));
  if (arguments.has("replay"))
    return server::replay_stages(arguments.text("replay"), at.value_or(0));

  const server::LiveSettings live{execution_from(arguments), arguments.text("replay-dir")};
  if (auto usable = server::check_replay_folder(live.replay_folder); !usable) {
    return fail(usable.error());
  }
  if (arguments.has("resume")) return server::resumed_stages(arguments.text("resume"), at, live);
  const server::SandboxRecipe recipe{.map = arguments.text("map"),
                                     .map_size = static_cast<int>(arguments.integer("map-size")),
                                     .seed = static_cast<std::uint64_t>(arguments.integer("seed")),
                                     .players = seats_for(arguments),
                                     .units = static_cast<int>(arguments.integer("units"))};
  const server::Loading loading = loading_from(arguments);
  Result<server::Scenario> scenario =
      arguments.has("scenario") ? server::load_scenario(arguments.text("scenario"), loading)
                                : server::make_sandbox(recipe, loading);
  if (!scenario) return fail(scenario.error());
  return server::live_stages(std::move(*scenario), live);
}

Result<void> host_matches(const Arguments& arguments) {
  Result<net::HostSettings> host = host_settings(arguments);
  if (!host) return fail(host.error());
  const char* who = host->require_token      ? "clients with a token"
                    : host->password.empty() ? "anyone"
                                             : "clients with the password or a token";
  Result<server::StageMaker> stages = stages_for(arguments);
  if (!stages) return fail(stages.error());
  const server::Seating seating{seats_for(arguments),
                                static_cast<int>(arguments.integer("spectators"))};
  const auto service = server::Service::open(
      {.listen = arguments.text("listen"),
       .http = arguments.text("http") == "off" ? "" : arguments.text("http"),
       .public_addresses = arguments.all("public-address"),
       .ban_file = arguments.text("ban-file"),
       .server = {*host, seating, static_cast<std::uint64_t>(arguments.integer("matches"))}},
      std::move(*stages));
  if (!service) return fail(service.error());

  const std::atomic<bool>& stop = stop_on_signals();
  const std::string udp = (*service)->udp_address();
  log(server::LogLevel::Info, fmt::format("open to {} on {}; the public key is {}", who, udp,
                                          net::to_base64((*service)->public_key())));
  std::printf("ready udp=%s http=%s\n", udp.c_str(), (*service)->http_address().c_str());
  std::fflush(stdout);
  std::clearerr(stdout);  // a server needs no reader
  return (*service)->run(stop);
}

Outcome serve(const Arguments& arguments) {
  if (arguments.has("at") && !arguments.has("resume") && !arguments.has("replay")) {
    return wrong_call("--at needs --resume or --replay");
  }
  if (arguments.has("protocol-id") && !parse_id(arguments.text("protocol-id"))) {
    return wrong_call("--protocol-id must be a 64-bit number");
  }
  using enum server::LogLevel;
  const std::string level = arguments.text("log-level");
  server::start_log(level == "debug"     ? Debug
                    : level == "info"    ? Info
                    : level == "warning" ? Warning
                                         : Error);
  const Result<void> hosted = host_matches(arguments);
  server::stop_log();
  return hosted;
}

}  // namespace

Command serve_command() {
  std::vector<Setting> settings = match_settings();
  for (Setting& setting : network_settings()) settings.push_back(std::move(setting));
  return {.name = "serve",
          .summary = "Host matches",
          .details =
              "A match begins when its first player joins, and a fresh one follows it.\n"
              "SIGTERM or Ctrl-C ends the match, finishes its replay and exits.\n\n"
              "Examples:\n  tickmarch serve --players 2 --units 1000\n"
              "  tickmarch serve --scenario gap.json --listen 127.0.0.1:0",
          .settings = std::move(settings),
          .run = serve};
}

}  // namespace tickmarch::tools
