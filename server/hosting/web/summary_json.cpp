#include "tickmarch/server/hosting/web/summary_json.h"

#include <fmt/core.h>

#include "tickmarch/server/game/text/escape.h"

namespace tickmarch::server {

const char* access_of(const net::ServerSummary& summary) {
  return summary.needs_token ? "token" : summary.needs_password ? "password" : "open";
}

std::string summary_json(const net::ServerSummary& summary) {
  std::string matches;
  for (const net::MatchSummary& match : summary.matches) {
    matches += fmt::format(
        R"({}{{"name": {}, "mode": {}, "map": {}, "phase": "{}", "tick": {}, "seats": {}, )"
        R"("players": {}, "bots": {}, "spectators": {}}})",
        matches.empty() ? "" : ", ", json_text(match.name), json_text(match.mode),
        json_text(match.map_name), net::name_of(match.phase), match.tick, match.seats,
        match.players, match.bots, match.spectators);
  }
  return fmt::format(R"({{"version": {}, "access": "{}", "draining": {}, "max_matches": {}, )"
                     R"("matches": [{}]}})"
                     "\n",
                     json_text(summary.version), access_of(summary), summary.draining,
                     summary.max_matches, matches);
}

}  // namespace tickmarch::server
