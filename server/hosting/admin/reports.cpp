#include "tickmarch/server/hosting/admin/reports.h"

#include <fmt/core.h>

#include "tickmarch/server/game/text/escape.h"

namespace tickmarch::server {

std::string_view state_of(const ServerStatus& status) {
  constexpr std::array kStates = {"waiting", "playing", "stopping"};
  return kStates[static_cast<std::size_t>(status.phase)];
}

std::string status_report(const ServerStatus& status) {
  const Totals& totals = status.totals;
  std::string report = fmt::format(
      "{}{}{}; matches begun {}, failed {}; ticks {}, late {}; a tick takes {:.2f} ms, p99 "
      "{:.2f}\n",
      state_of(status), status.draining ? ", draining" : "",
      status.overloaded ? ", overloaded" : "", totals.matches_started, totals.matches_failed,
      totals.ticks, totals.late_ticks, status.tick_ms.mean, status.tick_ms.p99);
  for (const MatchStatus& match : status.matches) {
    report += fmt::format("match {}: {} on {}, {}, tick {}; units {}, clients {}\n",
                          printable(match.name), printable(match.mode), printable(match.map),
                          net::name_of(match.phase), match.tick, match.units, match.clients.size());
  }
  if (!status.replay_trouble.empty())
    report += "replay: " + printable(status.replay_trouble) + "\n";
  return report;
}

// The name comes last and in quotes, so that it cannot forge another column.
std::string players_report(const ServerStatus& status, bool with_addresses) {
  constexpr const char* kRow = "{:<6} {:<10} {:<9} {:<4} {:<8} {:<5} {:<22} {}\n";
  std::string report =
      fmt::format(kRow, "id", "match", "player", "team", "ping", "loss", "address", "name");
  for (const MatchStatus& match : status.matches) {
    for (const ClientStatus& client : match.clients) {
      const bool plays = client.seat.player != 0;
      report += fmt::format(
          kRow, client.id, printable(match.name),
          plays ? std::to_string(client.seat.player) : "spectator",
          plays ? std::to_string(client.seat.team) : "-",
          client.connected ? fmt::format("{:.0f} ms", client.link.round_trip_ms) : "dropped",
          fmt::format("{:.0f}%", client.link.loss * 100),
          with_addresses ? net::to_string(client.address) : "-", json_text(client.name));
    }
  }
  return report;
}

}  // namespace tickmarch::server
