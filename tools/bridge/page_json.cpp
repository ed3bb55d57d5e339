#include "tickmarch/tools/bridge/page_json.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <functional>
#include <vector>

#include "tickmarch/server/game/text/escape.h"
#include "tickmarch/tools/bridge/fog_mask.h"
#include "tickmarch/tools/client/event_json.h"

namespace tickmarch::tools {
namespace {

using server::json_text;

std::string describe_point(net::Point point) {
  return fmt::format(R"({{"x":{},"y":{}}})", in_cells(point.x), in_cells(point.y));
}

std::string describe_place(Place place) {
  return fmt::format(R"({{"x":{},"y":{},"height":{}}})", in_cells(place.at.x), in_cells(place.at.y),
                     in_cells(place.height));
}

// One more member of an object, or nothing if there is no such unit.
std::string unit_member(std::string_view key, net::UnitId unit) {
  return unit == net::kNoUnit ? "" : fmt::format(R"(,"{}":{})", key, unit);
}

std::string describe_status(const UnitRows::Row& unit, const net::UnitType& type) {
  const std::int32_t speed = unit.status[server::kSpeedStatus];
  return fmt::format(
      R"([{},{{"cloaked":{},"frozen":{},"stowed":{},"speed":{},"sight":{},"detection":{},)"
      R"("openTo":{}{}}}])",
      unit.id, unit.has_flag(server::kCloakedFlag), unit.has_flag(server::kFrozenFlag),
      unit.has_flag(server::kStowedFlag), in_cells(speed == 0 ? type.speed : speed),
      in_cells(unit.sight(type)), in_cells(unit.status[server::kDetectionStatus]),
      static_cast<game::Teams>(unit.status[server::kOpenToStatus]),
      unit_member("carrier", static_cast<net::UnitId>(unit.status[server::kCarrierStatus]) - 1));
}

}  // namespace

std::string describe_match(const net::MatchInfo& match, int serial) {
  const auto type = [](const net::UnitType& one) {
    return fmt::format(
        R"({{"name":{},"radius":{},"speed":{},"size":{},"sizeY":{},"flies":{},"gate":{},)"
        R"("sight":{}}})",
        json_text(one.name), in_cells(one.radius), in_cells(one.speed), one.size,
        one.size_y > 0 ? one.size_y : one.size, one.flies, one.gate, in_cells(one.sight));
  };
  const auto player = [](const net::Player& one) {
    return fmt::format(R"({{"name":{},"team":{},"bot":{},"seatless":{}}})", json_text(one.name),
                       one.team, one.bot, one.seatless);
  };
  return fmt::format(
      R"({{"serial":{},"map":{},"width":{},"height":{},"ticksPerSecond":{},"speed":{},"mode":{},)"
      R"("fog":{},"fogStride":{},"navmesh":{},"types":{},"fields":{},"playerFields":{},)"
      R"("orders":{},"effects":{},"players":{},"starts":{},"rules":{}}})",
      serial, json_text(match.map_name), match.width, match.height, match.ticks_per_second,
      match.speed, json_text(match.mode), match.fog, FogMask::stride_for(match), match.navmesh,
      json_list(match.unit_types, type), json_list(match.field_names, json_text),
      json_list(match.player_field_names, json_text), json_list(match.order_names, json_text),
      json_list(match.effect_names, json_text), json_list(match.players, player),
      json_list(match.starts, describe_point), json_text(match.rules));
}

std::string describe_chat(net::Tick tick, const net::Chat& chat) {
  return fmt::format(R"({{"kind":"chat","tick":{},"channel":{},"player":{},"name":{},"text":{}}})",
                     tick, json_text(name_of(chat.channel)), chat.player, json_text(chat.name),
                     json_text(chat.text));
}

std::string describe_notice(net::NoticeKind kind, const net::MatchInfo& match,
                            std::span<const net::UnitId> units) {
  return fmt::format(R"({{"kind":"notice","name":{},"own":{},"units":{}}})",
                     json_text(notice_name(kind, match).value_or("unknown")),
                     static_cast<std::size_t>(kind) >= net::kFirstOwnKind, json_numbers(units));
}

std::string describe_effect(const game::Effect& effect, net::Tick tick,
                            const net::MatchInfo& match) {
  return fmt::format(R"({{"name":{},"own":true,"tick":{},"ticks":{},"values":{},"from":{}{}{}{}}})",
                     json_text(match.effect_names.at(effect.kind - net::kFirstOwnKind)), tick,
                     effect.ticks, json_numbers(effect.values), describe_place(effect.from),
                     effect.to ? R"(,"to":)" + describe_place(*effect.to) : "",
                     unit_member("source", effect.source), unit_member("target", effect.target));
}

std::string describe_statuses(std::span<const UnitRows::Row> units, const net::MatchInfo& match) {
  std::vector<std::string> statuses;
  for (const UnitRows::Row& unit : units) {
    if (!std::ranges::all_of(std::span(unit.status).subspan(server::kFlagsStatus),
                             std::logical_not()))
      statuses.push_back(describe_status(unit, match.unit_types[unit.type]));
  }
  return json_list(statuses, std::identity());
}

std::string describe_player_status(std::span<const std::int32_t> status) {
  const auto set = [&](int column) { return static_cast<std::uint32_t>(status[column]); };
  return fmt::format(R"({{"allies":{},"sightFrom":{},"controls":{}}})", set(server::kAlliesStatus),
                     set(server::kSightFromStatus), set(server::kControlsStatus));
}

std::string describe_inspection(const net::Inspection& inspection) {
  return fmt::format(
      R"({{"tick":{},"queueDepth":{},"oldestWait":{},"tickMicroseconds":{},"unit":{},)"
      R"("pathState":{},"moveState":{},"corners":{},"route":{}}})",
      inspection.tick, inspection.queue_depth, inspection.oldest_wait_ticks, inspection.tick_us,
      inspection.unit, json_text(inspection.path_state), json_text(inspection.move_state),
      json_list(inspection.corners, describe_point), json_list(inspection.route, describe_point));
}

std::string describe_traffic(std::span<const net::TrafficTile> tiles) {
  const auto describe = [](const net::TrafficTile& tile) {
    return json_numbers(std::array<std::int64_t, 7>{
        tile.x, tile.y, tile.side, tile.fill, tile.forward_x, tile.forward_y, tile.first_tick});
  };
  return fmt::format(R"({{"truncated":{},"tiles":{}}})", tiles.size() >= net::kMaxTrafficTiles,
                     json_list(tiles, describe));
}

}  // namespace tickmarch::tools
