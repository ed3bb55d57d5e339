#include "tickmarch/server/hosting/http/pages.h"

#include <fmt/core.h>

#include <filesystem>

#include "tickmarch/server/game/text/escape.h"

namespace tickmarch::server {
namespace {

constexpr std::chrono::seconds kLongestSilence{15};

std::string text_or_null(const std::string& text) {
  return text.empty() ? "null" : json_text(text);
}

std::string times_json(const TimeStats& times) {
  return fmt::format(R"({{"mean": {:.3f}, "p50": {:.3f}, "p99": {:.3f}, "max": {:.3f}}})",
                     times.mean, times.p50, times.p99, times.max);
}

template <class Item>
std::string list_json(const std::vector<Item>& items, std::string (*write)(const Item&)) {
  std::string list;
  for (const Item& item : items) list += (list.empty() ? "" : ", ") + write(item);
  return "[" + list + "]";
}

std::string client_json(const ClientStatus& client) {
  return fmt::format(R"({{"id": {}, "player": {}, "team": {}, "name": {}, "connected": {}, )"
                     R"("round_trip_ms": {:.1f}, "loss": {:.3f}}})",
                     client.id, client.seat.player, client.seat.team, json_text(client.name),
                     client.connected, client.link.round_trip_ms, client.link.loss);
}

std::string match_json(const MatchStatus& match) {
  return fmt::format(R"({{"name": {}, "mode": {}, "map": {}, "phase": "{}", "tick": {}, )"
                     R"("units": {}, "seats": {}, "clients": {}, "replay": {}}})",
                     json_text(match.name), json_text(match.mode), json_text(match.map),
                     net::name_of(match.phase), match.tick, match.units, match.seats.size(),
                     list_json(match.clients, client_json),
                     text_or_null(std::filesystem::path(match.replay).filename()));
}

}  // namespace

bool is_healthy(const ServerStatus& status, net::Time now) {
  return status.taken == net::Time() || now - status.taken < kLongestSilence;
}

bool is_ready(const ServerStatus& status, net::Time now) {
  return status.taken != net::Time() && is_healthy(status, now) && !status.draining &&
         status.phase != ServerStatus::Phase::Stopping;
}

std::string status_json(const ServerStatus& status) {
  const std::string_view result = status.result;
  return fmt::format(
      R"({{"version": "{}", "state": "{}", "draining": {}, "overloaded": {}, "max_matches": {}, )"
      R"("matches_begun": {}, "matches": {}, "tick_ms": {}, "late_ms": {}, "last_result": {}, )"
      R"("replay_trouble": {}}})"
      "\n",
      TICKMARCH_VERSION, state_of(status), status.draining, status.overloaded, status.max_matches,
      status.totals.matches_started, list_json(status.matches, match_json),
      times_json(status.tick_ms), times_json(status.late_ms), result.empty() ? "null" : result,
      text_or_null(status.replay_trouble));
}

}  // namespace tickmarch::server
