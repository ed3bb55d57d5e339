#include "tickmarch/tools/client/event_json.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <bit>

#include "tickmarch/server/game/scenario/mode_registry.h"
#include "tickmarch/server/game/text/escape.h"
#include "tickmarch/server/game/text/json.h"
#include "tickmarch/tools/cli/text.h"

namespace tickmarch::tools {
namespace {

using server::json_text;

// Joins what `write(item, index)` returns with commas, and leaves out empty results.
template <class Items, class Write>
std::string list_of(const Items& items, Write write) {
  std::string list;
  for (std::size_t i = 0; i < items.size(); ++i) {
    const std::string item = write(items[i], i);
    if (!list.empty() && !item.empty()) list += ", ";
    list += item;
  }
  return list;
}

std::string points_json(const std::vector<net::Point>& points) {
  return list_of(points, [](net::Point point, std::size_t) {
    return fmt::format("[{:.3f}, {:.3f}]", in_cells(point.x), in_cells(point.y));
  });
}

std::vector<std::string> quoted(std::vector<std::string> names) {
  for (std::string& name : names) name = json_text(name);
  return names;
}

// A set bit in `unit_ids` marks a field that holds a unit's id.
std::string fields_json(const std::vector<std::string>& keys, std::span<const std::int32_t> values,
                        std::uint32_t unit_ids = 0) {
  return list_of(values, [&](std::int32_t value, std::size_t i) {
    if ((unit_ids >> i & 1) == 0) return fmt::format("{}: {}", keys[i], value);
    const auto unit = static_cast<net::UnitId>(value);
    return keys[i] + ": " + (unit == net::kNoUnit ? "null" : std::to_string(unit));
  });
}

// These three give keys that each follow a comma. They leave out all that has its usual value.
std::string bits_json(std::string_view key, std::uint32_t bits) {
  std::vector<int> numbers;
  for (std::uint32_t left = bits; left != 0; left &= left - 1)
    numbers.push_back(std::countr_zero(left));
  return numbers.empty() ? "" : fmt::format(R"(, "{}": [{}])", key, joined(numbers));
}

std::string status_json(const net::UnitStatus& status, const net::UnitType& type) {
  std::string keys;
  const auto add_distance = [&](std::string_view key, float value, std::int32_t usual) {
    if (value != static_cast<float>(in_cells(usual)))
      keys += fmt::format(R"(, "{}": {:.3f})", key, value);
  };
  if (status.cloaked) keys += R"(, "cloaked": true)";
  if (status.frozen) keys += R"(, "frozen": true)";
  if (status.stowed) keys += R"(, "stowed": true)";
  if (status.carrier != net::kNoUnit) keys += fmt::format(R"(, "carrier": {})", status.carrier);
  add_distance("speed", status.speed, type.speed);
  add_distance("sight", status.sight, type.sight);
  add_distance("detection", status.detection, 0);
  return keys + bits_json("open_to", status.open_to);
}

std::string picks_json(const net::LobbySeat& seat, const std::vector<net::Choice>& choices) {
  const std::string picks = list_of(choices, [&](const net::Choice& choice, std::size_t i) {
    return json_text(choice.name) + ": " + json_text(choice.options[seat.picks[i]]);
  });
  return picks.empty() ? "" : R"(, "picks": {)" + picks + '}';
}

// The server's JSON is untrusted, so it is parsed and written again on one line.
std::string json_or_null(const std::string& json) {
  try {
    const server::JsonDocument document(json);
    return server::Json(document).dump();
  } catch (const server::JsonError&) {
    return "null";
  }
}

std::optional<std::string_view> name_in(std::span<const std::string_view> built_in,
                                        const std::vector<std::string>& own, std::size_t kind) {
  if (kind < built_in.size()) return built_in[kind];
  if (kind - net::kFirstOwnKind < own.size()) return own[kind - net::kFirstOwnKind];
  return std::nullopt;
}

}  // namespace

std::string lobby_json(const net::Client& client) {
  const net::Lobby& lobby = client.lobby();
  const std::string seats = list_of(lobby.seats, [&](const net::LobbySeat& seat, std::size_t i) {
    const char* taken_by = seat.occupant == net::Occupant::Bot ? "bot" : "client";
    return fmt::format(R"({{"player": {}, "team": {}, "occupant": "{}", "name": {}, "ready": {}, )"
                       R"("connected": {}, "bot_playing": {}, "pauses_left": {}{}}})",
                       i + 1, seat.team,
                       seat.occupant == net::Occupant::Nobody ? "nobody" : taken_by,
                       json_text(seat.name), seat.ready, seat.connected, seat.bot_playing,
                       seat.pauses_left, picks_json(seat, lobby.choices));
  });
  const std::string choices = list_of(lobby.choices, [](const net::Choice& choice, std::size_t) {
    return fmt::format("{}: [{}]", json_text(choice.name), joined(quoted(choice.options)));
  });
  return fmt::format(
      R"({{"event": "lobby", "phase": "{}", "player": {}, "match": {}, "mode": {}, "map": {}, )"
      R"("remaining_ms": {}, "paused_by": {}, "may_resume": {}, "spectators": {}, "seats": [{}]{}{}}})",
      net::name_of(lobby.phase), client.seat().player, json_text(lobby.match),
      json_text(lobby.mode), json_text(lobby.map_name), lobby.remaining_ms, lobby.paused_by,
      lobby.may_resume, lobby.spectators, seats,
      choices.empty() ? "" : R"(, "choices": {)" + choices + '}',
      lobby.co_op ? R"(, "co_op": true)" : "");
}

std::string match_json(const net::MatchInfo& match) {
  const std::string players = list_of(match.players, [](const net::Player& player, std::size_t i) {
    return fmt::format(R"({{"player": {}, "team": {}, "name": {}, "bot": {}{}}})", i + 1,
                       player.team, json_text(player.name), player.bot,
                       player.seatless ? R"(, "seatless": true)" : "");
  });
  return fmt::format(
      R"({{"event": "match", "mode": {}, "map": {}, "width": {}, "height": {}, "fog": {}, )"
      R"("ticks_per_second": {}, "speed": {}, "players": [{}], "starts": [{}], "orders": [{}], )"
      R"("rules": {}}})",
      json_text(match.mode), json_text(match.map_name), match.width, match.height, match.fog,
      match.ticks_per_second, match.speed, players, points_json(match.starts),
      fmt::join(quoted(match.order_names), ", "), json_or_null(match.rules));
}

std::string state_json(const net::Client& client, net::Tick tick) {
  const net::MatchInfo& match = client.match();
  std::vector<std::string> types;
  types.reserve(match.unit_types.size());
  for (const net::UnitType& type : match.unit_types) types.push_back(json_text(type.name));
  const std::vector<std::string> keys = quoted(match.field_names);
  std::vector<net::Unit> units;
  client.units_at(tick, units);
  const std::string list = list_of(units, [&](const net::Unit& unit, std::size_t) {
    std::string item =
        fmt::format(R"({{"id": {}, "player": {}, "type": {}, "x": {:.3f}, "y": {:.3f})", unit.id,
                    unit.player, types[unit.type], unit.x, unit.y);
    if (unit.height != 0) item += fmt::format(R"(, "height": {:.3f})", unit.height);
    if (unit.facing != 0) item += fmt::format(R"(, "facing": {:.3f})", unit.facing);
    if (const auto status = client.unit_status(unit.id))
      item += status_json(*status, match.unit_types[unit.type]);
    if (!keys.empty()) {
      item += fmt::format(R"(, "fields": {{{}}})",
                          fields_json(keys, client.fields(unit.id), match.unit_id_fields));
    }
    return item + '}';
  });
  const std::string players = list_of(match.players, [&](const net::Player&, std::size_t i) {
    const auto player = static_cast<net::PlayerId>(i + 1);
    const auto values = client.player_fields(player);
    const net::PlayerStatus status = client.player_status(player);
    if (values.empty() && status == net::PlayerStatus()) return std::string();
    return fmt::format(
        R"({{"player": {}, "fields": {{{}}}{}{}{}}})", player,
        fields_json(quoted(match.player_field_names), values), bits_json("allies", status.allies),
        bits_json("sight_from", status.sight_from), bits_json("controls", status.controls));
  });
  return fmt::format(R"({{"event": "state", "tick": {}, {}"units": [{}]}})", tick,
                     players.empty() ? "" : R"("players": [)" + players + "], ", list);
}

std::optional<std::string_view> notice_name(net::NoticeKind kind, const net::MatchInfo& match) {
  return name_in(server::kEventNames, match.notice_names, static_cast<std::size_t>(kind));
}

std::string notice_json(const net::MatchInfo& match, const net::Event& notice) {
  const std::optional<std::string_view> name = notice_name(notice.notice, match);
  if (!name) return "";
  const bool is_own = static_cast<std::size_t>(notice.notice) >= net::kFirstOwnKind;
  return fmt::format(R"({{"event": {}{}, "tick": {}, "units": [{}]}})",
                     is_own ? R"("notice", "notice": )" : "", json_text(*name), notice.tick,
                     joined(notice.units));
}

std::string effect_json(const net::MatchInfo& match, const net::Effect& effect) {
  const std::optional<std::string_view> name =
      name_in(server::kEffectNames, match.effect_names, effect.kind);
  if (!name) return "";
  const auto end_json = [](std::string_view unit_key, net::UnitId unit, std::string_view key,
                           float x, float y, float height) {
    return fmt::format(R"({}, "{}": [{:.3f}, {:.3f}{}])",
                       unit == net::kNoUnit ? "" : fmt::format(R"(, "{}": {})", unit_key, unit),
                       key, x, y, height == 0 ? "" : fmt::format(", {:.3f}", height));
  };
  return fmt::format(
      R"({{"event": "effect", "effect": {}, "tick": {}, "ticks": {}{}{}, "values": [{}]}})",
      json_text(*name), effect.tick, effect.ticks,
      end_json("source", effect.source, "from", effect.x, effect.y, effect.height),
      effect.has_to
          ? end_json("target", effect.target, "to", effect.to_x, effect.to_y, effect.to_height)
          : "",
      fmt::join(effect.values, ", "));
}

std::string result_json(const net::Event& end) {
  return fmt::format(R"({{"event": "result", "tick": {}, "result": {}}})", end.tick,
                     json_or_null(end.text));
}

std::string inspection_json(const net::Inspection& inspection) {
  std::string line = fmt::format(
      R"({{"event": "inspection", "tick": {}, "queue_depth": {}, "oldest_wait_ticks": {}, )"
      R"("tick_ms": {:.3f})",
      inspection.tick, inspection.queue_depth, inspection.oldest_wait_ticks,
      inspection.tick_us / 1000.0);
  if (inspection.unit == net::kNoUnit) return line + '}';
  return line +
         fmt::format(
             R"(, "unit": {}, "path_state": {}, "move_state": {}, "corners": [{}], "route": [{}]}})",
             inspection.unit, json_text(inspection.path_state), json_text(inspection.move_state),
             points_json(inspection.corners), points_json(inspection.route));
}

}  // namespace tickmarch::tools
