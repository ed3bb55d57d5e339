// What a match is, and its life around the play.
#include "tickmarch/net/bindings/c/handle.h"
#include "tickmarch/net/summary.h"

using namespace tickmarch;
using namespace tickmarch::c;

namespace {

static_assert(TICKMARCH_PHASE_OVER == static_cast<int>(net::Phase::Over));
static_assert(TICKMARCH_OCCUPANT_BOT == static_cast<int>(net::Occupant::Bot));
static_assert(TICKMARCH_CHANNEL_ANNOUNCEMENT == static_cast<int>(net::Channel::Announcement));
static_assert(TICKMARCH_INSPECT == static_cast<int>(net::RequestKind::Inspect));
static_assert(TICKMARCH_NEUTRAL == net::kNeutral && TICKMARCH_FIRST_OWN_KIND == net::kFirstOwnKind);

thread_local net::ServerSummary last_summary;

const char* name_in(TickmarchClient* client, std::vector<std::string> net::MatchInfo::* list,
                    std::uint32_t index) {
  return with(client, [&](net::Client& inner) {
    const std::vector<std::string>& names = inner.match().*list;
    return index < names.size() ? names[index].c_str() : nullptr;
  });
}

}  // namespace

const TickmarchMatch* tickmarch_match(TickmarchClient* client) {
  return with(client, [&](net::Client& inner) {
    const net::MatchInfo& info = inner.match();
    client->match = {info.map_name.c_str(),
                     inner.terrain().data(),
                     info.width,
                     info.height,
                     info.ticks_per_second,
                     count_of(info.unit_types),
                     count_of(info.field_names),
                     info.unit_id_fields,
                     info.mode.c_str(),
                     info.rules.c_str(),
                     flatten(info.starts, client->starts),
                     count_of(info.starts),
                     count_of(info.players),
                     count_of(info.order_names),
                     count_of(info.notice_names),
                     count_of(info.player_field_names),
                     info.fog,
                     info.navmesh,
                     static_cast<std::uint32_t>(info.speed)};
    return &client->match;
  });
}

const TickmarchUnitType* tickmarch_unit_type(TickmarchClient* client, std::uint32_t index) {
  return with(client, [&](net::Client& inner) -> const TickmarchUnitType* {
    if (index >= inner.match().unit_types.size()) return nullptr;
    const auto& [name, radius, speed, sight, size, flies] = inner.match().unit_types[index];
    client->unit_type = {name.c_str(),
                         in_cells(radius),
                         in_cells(speed),
                         in_cells(sight),
                         static_cast<std::uint32_t>(size),
                         flies};
    return &client->unit_type;
  });
}

const TickmarchPlayer* tickmarch_player(TickmarchClient* client, std::uint32_t index) {
  return with(client, [&](net::Client& inner) -> const TickmarchPlayer* {
    if (index >= inner.match().players.size()) return nullptr;
    const auto& [name, team, bot] = inner.match().players[index];
    client->player = {name.c_str(), team, bot};
    return &client->player;
  });
}

const char* tickmarch_field_name(TickmarchClient* client, std::uint32_t index) {
  return name_in(client, &net::MatchInfo::field_names, index);
}

const char* tickmarch_player_field_name(TickmarchClient* client, std::uint32_t index) {
  return name_in(client, &net::MatchInfo::player_field_names, index);
}

const char* tickmarch_order_name(TickmarchClient* client, std::uint32_t index) {
  return name_in(client, &net::MatchInfo::order_names, index);
}

const char* tickmarch_notice_name(TickmarchClient* client, std::uint32_t index) {
  return name_in(client, &net::MatchInfo::notice_names, index);
}

std::int32_t tickmarch_request(TickmarchClient* client, const TickmarchRequest* request) {
  return with(client, [&](net::Client& inner) {
    if (request == nullptr) throw std::invalid_argument("the request is null");
    const TickmarchRequest given = read_sized(request);
    if (std::max({given.kind, given.seat, given.team}) > UINT8_MAX) {
      throw std::invalid_argument("a request's kind, seat and team are at most 255");
    }
    const auto sent = inner.request(
        {static_cast<net::RequestKind>(given.kind), static_cast<net::PlayerId>(given.seat),
         static_cast<std::uint8_t>(given.team), text(given.text), given.unit});
    if (!sent) throw std::invalid_argument(sent.error());
    return 0;
  });
}

const TickmarchLobby* tickmarch_lobby(TickmarchClient* client) {
  return with(client, [&](net::Client& inner) {
    const net::Lobby& lobby = inner.lobby();
    client->lobby = {lobby.match.c_str(),
                     lobby.mode.c_str(),
                     lobby.map_name.c_str(),
                     static_cast<std::uint32_t>(lobby.phase),
                     count_of(lobby.seats),
                     lobby.spectators,
                     lobby.remaining_ms,
                     lobby.paused_by,
                     lobby.may_resume,
                     lobby.spectator_delay_s,
                     lobby.debug};
    return &client->lobby;
  });
}

const TickmarchSeat* tickmarch_seat(TickmarchClient* client, std::uint32_t index) {
  return with(client, [&](net::Client& inner) -> const TickmarchSeat* {
    if (index >= inner.lobby().seats.size()) return nullptr;
    const net::LobbySeat& seat = inner.lobby().seats[index];
    client->seat = {seat.name.c_str(), static_cast<std::uint32_t>(seat.occupant),
                    seat.team,         seat.ready,
                    seat.connected,    seat.bot_playing,
                    seat.pauses_left};
    return &client->seat;
  });
}

const TickmarchInspection* tickmarch_inspection(TickmarchClient* client) {
  return with(client, [&](net::Client& inner) {
    const net::Inspection& seen = inner.inspection();
    client->inspection = {seen.path_state.c_str(),
                          seen.move_state.c_str(),
                          flatten(seen.corners, client->corners),
                          flatten(seen.route, client->route),
                          count_of(seen.corners),
                          count_of(seen.route),
                          seen.tick,
                          seen.queue_depth,
                          seen.oldest_wait_ticks,
                          seen.tick_us,
                          seen.unit};
    return &client->inspection;
  });
}

const TickmarchSummary* tickmarch_ask_summary(const char* address, std::uint32_t patience_ms) {
  return guarded<const TickmarchSummary*>(nullptr, [&] {
    thread_local TickmarchSummary flat;
    last_summary = take(net::ask_summary(text(address), std::chrono::milliseconds(patience_ms)));
    flat = {last_summary.version.c_str(), last_summary.needs_password,
            last_summary.needs_token,     last_summary.draining,
            last_summary.max_matches,     count_of(last_summary.matches)};
    return &flat;
  });
}

const TickmarchMatchSummary* tickmarch_summary_match(std::uint32_t index) {
  thread_local TickmarchMatchSummary flat;
  if (index >= last_summary.matches.size()) return nullptr;
  const net::MatchSummary& match = last_summary.matches[index];
  flat = {match.name.c_str(),
          match.mode.c_str(),
          match.map_name.c_str(),
          static_cast<std::uint32_t>(match.phase),
          match.seats,
          match.players,
          match.bots,
          match.spectators,
          match.tick};
  return &flat;
}
