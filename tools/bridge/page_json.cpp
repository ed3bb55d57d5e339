#include "tickmarch/tools/bridge/page_json.h"

#include <fmt/core.h>

#include <array>

#include "tickmarch/server/game/text/escape.h"
#include "tickmarch/tools/bridge/fog_mask.h"
#include "tickmarch/tools/client/event_json.h"

namespace tickmarch::tools {
namespace {

using server::json_text;

std::string describe_point(net::Point point) {
  return fmt::format(R"({{"x":{},"y":{}}})", in_cells(point.x), in_cells(point.y));
}

}  // namespace

std::string describe_match(const net::MatchInfo& match, int serial) {
  const auto type = [](const net::UnitType& one) {
    return fmt::format(R"({{"name":{},"radius":{},"speed":{},"size":{},"flies":{},"sight":{}}})",
                       json_text(one.name), in_cells(one.radius), in_cells(one.speed), one.size,
                       one.flies, in_cells(one.sight));
  };
  const auto player = [](const net::Player& one) {
    return fmt::format(R"({{"name":{},"team":{},"bot":{}}})", json_text(one.name), one.team,
                       one.bot);
  };
  return fmt::format(
      R"({{"serial":{},"map":{},"width":{},"height":{},"ticksPerSecond":{},"speed":{},"mode":{},)"
      R"("fog":{},"fogStride":{},"navmesh":{},"types":{},"fields":{},"playerFields":{},)"
      R"("orders":{},"players":{},"starts":{},"rules":{}}})",
      serial, json_text(match.map_name), match.width, match.height, match.ticks_per_second,
      match.speed, json_text(match.mode), match.fog, FogMask::stride_for(match), match.navmesh,
      json_list(match.unit_types, type), json_list(match.field_names, json_text),
      json_list(match.player_field_names, json_text), json_list(match.order_names, json_text),
      json_list(match.players, player), json_list(match.starts, describe_point),
      json_text(match.rules));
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
