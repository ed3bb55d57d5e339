#include <fmt/core.h>

#include "tickmarch/net/summary.h"
#include "tickmarch/server/game/text/escape.h"
#include "tickmarch/tools/cli/shared_settings.h"

namespace tickmarch::tools {
namespace {

using server::json_text;
using server::printable;

const char* access_of(const net::ServerSummary& summary) {
  return summary.needs_token ? "token" : summary.needs_password ? "password" : "open";
}

void print_json(const net::ServerSummary& summary) {
  std::string matches;
  for (const net::MatchSummary& match : summary.matches) {
    matches += fmt::format(
        R"({}{{"name": {}, "mode": {}, "map": {}, "phase": "{}", "tick": {}, "seats": {}, )"
        R"("players": {}, "bots": {}, "spectators": {}}})",
        matches.empty() ? "" : ", ", json_text(match.name), json_text(match.mode),
        json_text(match.map_name), net::name_of(match.phase), match.tick, match.seats,
        match.players, match.bots, match.spectators);
  }
  fmt::print(R"({{"version": {}, "access": "{}", "draining": {}, "max_matches": {}, )"
             R"("matches": [{}]}})"
             "\n",
             json_text(summary.version), access_of(summary), summary.draining, summary.max_matches,
             matches);
}

void print_text(const net::ServerSummary& summary) {
  fmt::print("Tickmarch {}; access: {}; matches at once: {}{}\n", printable(summary.version),
             access_of(summary), summary.max_matches, summary.draining ? "; draining" : "");
  for (const net::MatchSummary& match : summary.matches) {
    fmt::print("match {}: {} on {}, {}, tick {}; players {}/{}, bots {}, spectators {}\n",
               printable(match.name), printable(match.mode), printable(match.map_name),
               net::name_of(match.phase), match.tick, match.players, match.seats, match.bots,
               match.spectators);
  }
}

ExitStatus ask_status(const Arguments& arguments) {
  const Result<net::ServerSummary> summary =
      net::ask_summary(arguments.text("address"), std::chrono::seconds(arguments.integer("wait")));
  if (!summary) return fail(summary.error());
  arguments.on("json") ? print_json(*summary) : print_text(*summary);
  return {};
}

}  // namespace

Command status_command() {
  return {.name = "status",
          .summary = "Ask a server what it is hosting",
          .details =
              "It uses the players' UDP port, and needs no password.\n\n"
              "Example:\n  tickmarch status 127.0.0.1:24680",
          .settings = {{.name = "address",
                        .help = "The server, as HOST:PORT",
                        .positional = true,
                        .required = true},
                       {"json", "Print one JSON object", Kind::Switch},
                       integer_setting("wait", "Seconds to wait for the answer", "3", 1, 600)},
          .run = ask_status};
}

}  // namespace tickmarch::tools
