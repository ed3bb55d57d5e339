// What a match is, and its players' own numbers.
#include <algorithm>

#include "tickmarch/net/session/serialize.h"

namespace tickmarch::net {
namespace {

auto put_names(FlatBufferBuilder& out, const std::vector<std::string>& names) {
  return put_each(out, names, [&](const std::string& name) { return out.CreateString(name); });
}

bool get_names(const flatbuffers::Vector<Offset<flatbuffers::String>>* list, std::size_t limit,
               std::vector<std::string>& names) {
  return get_each(list, limit, names, [](const auto& name) { return get(&name, kMaxReasonBytes); });
}

}  // namespace

Offset<wire::MatchStart> write(FlatBufferBuilder& out, const message::MatchStart& start) {
  const MatchInfo& info = start.info;
  const auto types = put_each(out, info.unit_types, [&](const UnitType& type) {
    return wire::CreateUnitType(out, put(out, type.name, kMaxReasonBytes), type.radius, type.speed,
                                type.sight, type.size, type.flies);
  });
  const auto players = put_each(out, info.players, [&](const Player& player) {
    return wire::CreatePlayer(out, put(out, player.name, kMaxNameBytes), player.team, player.bot);
  });
  return wire::CreateMatchStart(
      out, start.tick, put(out, info.map_name, kMaxReasonBytes), info.width, info.height,
      info.ticks_per_second, types, put_names(out, info.field_names), info.unit_id_fields,
      put(out, info.mode, kMaxNameBytes), info.fog,
      put(out, on_one_line(info.rules), kMaxRulesBytes), put_names(out, info.order_names),
      put_names(out, info.notice_names), put_names(out, info.player_field_names), players,
      put(out, info.starts), info.speed, info.navmesh);
}

std::optional<Message> read(const wire::MatchStart& in) {
  MatchInfo info{.map_name = get(in.map_name(), kMaxReasonBytes),
                 .width = in.width(),
                 .height = in.height(),
                 .ticks_per_second = in.ticks_per_second(),
                 .unit_id_fields = in.unit_id_fields(),
                 .mode = get(in.mode(), kMaxNameBytes),
                 .fog = in.fog(),
                 .rules = get(in.rules(), kMaxRulesBytes),
                 .speed = in.speed(),
                 .navmesh = in.navmesh()};
  const auto get_type = [](const wire::UnitType& type) {
    return UnitType{get(type.name(), kMaxReasonBytes),
                    type.radius(),
                    type.speed(),
                    type.sight(),
                    type.size(),
                    type.flies()};
  };
  const auto get_player = [](const wire::Player& player) {
    return Player{get(player.name(), kMaxNameBytes), player.team(), player.bot()};
  };
  const bool fits = get_each(in.unit_types(), kMaxUnitTypes, info.unit_types, get_type) &&
                    get_names(in.field_names(), kMaxFields, info.field_names) &&
                    get_names(in.order_names(), kMaxOwnKinds, info.order_names) &&
                    get_names(in.notice_names(), kMaxOwnKinds, info.notice_names) &&
                    get_names(in.player_field_names(), kMaxFields, info.player_field_names) &&
                    get_each(in.players(), kMaxPlayers, info.players, get_player) &&
                    get_each(in.starts(), kMaxPlayers, info.starts, get_point);
  if (!fits || !validate(info)) return {};
  return message::MatchStart{in.tick(), std::move(info)};
}

Offset<wire::PlayerFields> write(FlatBufferBuilder& out, const message::PlayerFields& fields) {
  return wire::CreatePlayerFields(out, fields.tick, fields.player, out.CreateVector(fields.values));
}

std::optional<Message> read(const wire::PlayerFields& in) {
  if (in.player() < 1 || in.player() > kMaxPlayers || in.values()->size() > kMaxFields) return {};
  return message::PlayerFields{in.tick(), in.player(), {in.values()->begin(), in.values()->end()}};
}

Result<void> validate(const MatchInfo& info) {
  const auto too_many = [](std::size_t limit, const char* what) {
    return failure("a match has at most " + std::to_string(limit) + what);
  };
  if (std::min(info.width, info.height) < 1 || std::max(info.width, info.height) > kMaxMapSide) {
    return failure("a map has 1 to " + std::to_string(kMaxMapSide) + " cells a side");
  }
  if (info.ticks_per_second < 1 || info.ticks_per_second > kMaxTicksPerSecond) {
    return failure("a match has 1 to " + std::to_string(kMaxTicksPerSecond) + " ticks a second");
  }
  if (info.speed < 1 || info.speed > kMaxSpeed) {
    return failure("a match's speed is from 1 to " + std::to_string(kMaxSpeed));
  }
  if (info.unit_types.size() > kMaxUnitTypes) return too_many(kMaxUnitTypes, " unit types");
  if (std::max(info.field_names.size(), info.player_field_names.size()) > kMaxFields) {
    return too_many(kMaxFields, " fields for a unit or a player");
  }
  if (std::max(info.order_names.size(), info.notice_names.size()) > kMaxOwnKinds) {
    return too_many(kMaxOwnKinds, " kinds of order or notice of its own");
  }
  if (std::max(info.players.size(), info.starts.size()) > kMaxPlayers) {
    return too_many(kMaxPlayers, " players and starts");
  }
  if (info.rules.size() > kMaxRulesBytes) return too_many(kMaxRulesBytes, " bytes of rules");
  return {};
}

}  // namespace tickmarch::net
