// Requests and their answers.
#include <array>

#include "tickmarch/net/session/serialize.h"

namespace tickmarch::net {
namespace {

template <class Enum>
std::uint8_t byte_of(Enum value) {
  return static_cast<std::uint8_t>(value);
}

template <std::size_t N>
std::string_view name_in(const std::array<std::string_view, N>& names, std::size_t index) {
  return index < N ? names[index] : "unknown";
}

}  // namespace

std::string_view name_of(Phase phase) {
  return name_in<6>({"lobby", "countdown", "starting", "playing", "paused", "over"},
                    byte_of(phase));
}

std::string_view name_of(Channel channel) {
  return name_in<4>({"all", "team", "spectators", "server"}, byte_of(channel));
}

Offset<wire::Request> write(FlatBufferBuilder& out, const Request& request) {
  return wire::CreateRequest(out, byte_of(request.kind), request.seat, request.team,
                             put(out, request.text, kMaxChatBytes), request.unit);
}

std::optional<Message> read(const wire::Request& in) {
  return Request{static_cast<RequestKind>(in.kind()), in.seat(), in.team(),
                 get(in.text(), kMaxChatBytes), in.unit()};
}

Offset<wire::Refusal> write(FlatBufferBuilder& out, const message::Refusal& refusal) {
  return wire::CreateRefusal(out, byte_of(refusal.kind), put(out, refusal.reason, kMaxReasonBytes));
}

std::optional<Message> read(const wire::Refusal& in) {
  return message::Refusal{static_cast<RequestKind>(in.kind()), get(in.reason(), kMaxReasonBytes)};
}

Offset<wire::Lobby> write(FlatBufferBuilder& out, const message::Lobby& told) {
  const Lobby& lobby = told.lobby;
  const auto seats = put_each(out, lobby.seats, [&](const LobbySeat& seat) {
    return wire::CreateLobbySeat(out, byte_of(seat.occupant), put(out, seat.name, kMaxNameBytes),
                                 seat.team, seat.ready, seat.connected, seat.bot_playing,
                                 seat.pauses_left);
  });
  return wire::CreateLobby(
      out, told.seat.player, told.seat.team, put(out, lobby.match, kMaxNameBytes),
      put(out, lobby.mode, kMaxNameBytes), put(out, lobby.map_name, kMaxReasonBytes),
      byte_of(lobby.phase), seats, lobby.spectators, lobby.remaining_ms, lobby.paused_by,
      lobby.may_resume, lobby.spectator_delay_s, lobby.debug);
}

std::optional<Message> read(const wire::Lobby& in) {
  Lobby lobby{.match = get(in.match(), kMaxNameBytes),
              .mode = get(in.mode(), kMaxNameBytes),
              .map_name = get(in.map_name(), kMaxReasonBytes),
              .phase = static_cast<Phase>(in.phase()),
              .spectators = in.spectators(),
              .remaining_ms = in.remaining_ms(),
              .paused_by = in.paused_by(),
              .may_resume = in.may_resume(),
              .spectator_delay_s = in.spectator_delay_s(),
              .debug = in.debug()};
  const auto get_seat = [](const wire::LobbySeat& seat) {
    return LobbySeat{static_cast<Occupant>(seat.occupant()),
                     get(seat.name(), kMaxNameBytes),
                     seat.team(),
                     seat.ready(),
                     seat.connected(),
                     seat.bot_playing(),
                     seat.pauses_left()};
  };
  // So that a client can index the seats by these two.
  if (!get_each(in.seats(), kMaxPlayers, lobby.seats, get_seat) ||
      std::max(in.player(), in.paused_by()) > lobby.seats.size()) {
    return {};
  }
  return message::Lobby{{in.player(), in.team()}, std::move(lobby)};
}

Offset<wire::Chat> write(FlatBufferBuilder& out, const message::Chat& told) {
  const Chat& chat = told.chat;
  return wire::CreateChat(out, told.tick, byte_of(chat.channel), chat.player,
                          put(out, chat.name, kMaxNameBytes), put(out, chat.text, kMaxChatBytes));
}

std::optional<Message> read(const wire::Chat& in) {
  return message::Chat{in.tick(),
                       {static_cast<Channel>(in.channel()), in.player(),
                        get(in.name(), kMaxNameBytes), get(in.text(), kMaxChatBytes)}};
}

Offset<wire::Inspection> write(FlatBufferBuilder& out, const Inspection& inspection) {
  std::vector<Point> route = inspection.route;
  route.resize(std::min(route.size(), kMaxRoutePoints));
  return wire::CreateInspection(out, inspection.tick, inspection.queue_depth,
                                inspection.oldest_wait_ticks, inspection.tick_us, inspection.unit,
                                put(out, inspection.path_state, kMaxNameBytes),
                                put(out, inspection.move_state, kMaxNameBytes),
                                put(out, inspection.corners), put(out, route));
}

std::optional<Message> read(const wire::Inspection& in) {
  Inspection inspection{in.tick(),
                        in.queue_depth(),
                        in.oldest_wait_ticks(),
                        in.tick_us(),
                        in.unit(),
                        get(in.path_state(), kMaxNameBytes),
                        get(in.move_state(), kMaxNameBytes)};
  if (!get_each(in.corners(), 2, inspection.corners, get_point) ||
      !get_each(in.route(), kMaxRoutePoints, inspection.route, get_point)) {
    return {};
  }
  return inspection;
}

}  // namespace tickmarch::net
