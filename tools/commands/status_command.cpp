#include <fmt/core.h>

#include "tickmarch/net/summary.h"
#include "tickmarch/server/game/text/escape.h"
#include "tickmarch/server/hosting/web/summary_json.h"
#include "tickmarch/tools/cli/shared_settings.h"

namespace tickmarch::tools {
namespace {

using server::printable;

void print_text(const net::ServerSummary& summary) {
  fmt::print("Tickmarch {}; access: {}; matches at once: {}{}\n", printable(summary.version),
             server::access_of(summary), summary.max_matches, summary.draining ? "; draining" : "");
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
  arguments.on("json") ? fmt::print("{}", server::summary_json(*summary)) : print_text(*summary);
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
