#include "tickmarch/net/client/match_replica.h"

#include <utility>

#include "tickmarch/net/replication/terrain.h"
#include "tickmarch/net/session/id_list.h"

namespace tickmarch::net {

bool MatchReplica::apply(Time now, const Message& message, std::int64_t newest_packet) {
  const Tick tick = state_.clock.newest();
  if (const auto* start = std::get_if<message::MatchStart>(&message)) {
    // A MatchStart takes a few bytes to send and milliseconds to apply, so a flood of them would
    // freeze the game.
    constexpr Rate kMatchStarts{4, 32};
    if (!starts_.try_spend(now, kMatchStarts)) return false;
    start_match(now, *start);
    starts_after_ = newest_packet;
  } else if (const auto* patch = std::get_if<message::Terrain>(&message)) {
    if (!apply_terrain(*patch, state_.info, state_.terrain)) return false;
    if (!state_.synced) return true;  // part of the first map, not an edit
    events_.push({.kind = EventKind::TerrainChanged, .tick = tick, .area = patch->area});
  } else if (const auto* heights = std::get_if<message::Heights>(&message)) {
    return state_.heights.apply(*heights, state_.info);
  } else if (std::holds_alternative<message::Synced>(message)) {
    state_.synced = true;
    events_.push({EventKind::Synced, tick});
    return starts_after_.has_value();
  } else if (const auto* notice = std::get_if<message::Notice>(&message)) {
    events_.push({.kind = EventKind::Notice,
                  .tick = notice->tick,
                  .notice = notice->kind,
                  .units = unpack_ids(notice->packed_units)});
  } else if (const auto* end = std::get_if<message::MatchEnd>(&message)) {
    if (std::exchange(has_ended_, true)) return true;  // it is sent again after a reconnect
    state_.clock.stop_at(end->tick);
    events_.push({.kind = EventKind::MatchEnded, .tick = end->tick, .text = end->result});
  } else if (const auto* lobby = std::get_if<message::Lobby>(&message)) {
    state_.lobby = lobby->lobby;
    state_.clock.pause(state_.lobby.phase == Phase::Paused);
    events_.push({EventKind::LobbyChanged, tick});
  } else if (const auto* said = std::get_if<message::Chat>(&message)) {
    events_.push({.kind = EventKind::Chat,
                  .tick = said->tick,
                  .text = said->chat.text,
                  .channel = said->chat.channel,
                  .player = said->chat.player,
                  .name = said->chat.name});
  } else if (const auto* refusal = std::get_if<message::Refusal>(&message)) {
    const auto& [kind, reason] = *refusal;
    events_.push({.kind = EventKind::Refused, .tick = tick, .text = reason, .request = kind});
  } else if (const auto* fields = std::get_if<message::PlayerFields>(&message)) {
    if (fields->values.size() != state_.info.player_field_names.size()) return false;
    state_.player_fields[fields->player - 1] = fields->values;
  } else if (const auto* told = std::get_if<message::PlayerStatus>(&message)) {
    state_.player_status[told->player - 1] = told->status;
  } else if (const auto* inspection = std::get_if<Inspection>(&message)) {
    state_.inspection = *inspection;
    events_.push({EventKind::Inspected, inspection->tick});
  } else {
    return false;
  }
  return true;
}

void MatchReplica::start_match(Time now, const message::MatchStart& start) {
  state_.info = start.info;
  state_.terrain.assign(start.info.width * start.info.height, 0);
  state_.heights = {};
  state_.units = UnitReplica(start.info);
  state_.player_fields = {};
  state_.player_status = {};
  effects_ = {};
  state_.clock = PlayoutClock(now, start.tick, start.info.ticks_per_second * start.info.speed);
  state_.clock.pause(state_.lobby.phase == Phase::Paused);
  state_.synced = has_ended_ = false;
  events_.push({EventKind::MatchStarted, start.tick});
}

bool MatchReplica::apply_units(Time now, const Packet& packet, std::int64_t number) {
  if (!packet.tick || !starts_after_ || number <= *starts_after_) return true;
  if (!state_.units.apply(packet.units, *packet.tick, state_.clock.drawn())) return false;
  if (!effects_.apply(packet.units, *packet.tick, state_.units)) return false;
  if (!packet.more) state_.clock.observe(now, *packet.tick);
  return true;
}

void MatchReplica::on_disconnected() {
  starts_after_.reset();
  state_.synced = false;
}

}  // namespace tickmarch::net
