#include "tickmarch/net/session/messages.h"

#include <algorithm>

#include "tickmarch/net/session/id_list.h"
#include "tickmarch/net/session/serialize.h"

namespace tickmarch::net {
namespace {

using net::get;
using net::put;
using ByteVector = flatbuffers::Vector<std::uint8_t>;

Offset<ByteVector> put(FlatBufferBuilder& out, Bytes bytes) {
  return out.CreateVector(bytes.data(), bytes.size());
}

template <class Enum>
std::uint8_t byte_of(Enum value) {
  return static_cast<std::uint8_t>(value);
}

wire::Area to_wire(Area area) { return {area.x, area.y, area.width, area.height}; }

auto write(FlatBufferBuilder& /*out*/, const message::Unknown& /*unknown*/) {
  return Offset<void>();
}

auto write(FlatBufferBuilder& out, const message::Hello& hello) {
  return wire::CreateHello(out, hello.version, put(out, hello.name, kMaxNameBytes), hello.spectate,
                           put(out, hello.match, kMaxNameBytes), hello.first_unanswered,
                           hello.confirms_teams);
}

auto write(FlatBufferBuilder& out, const message::Order& numbered) {
  const Order& order = numbered.order;
  const wire::Point to(order.to.x, order.to.y, order.to.height);
  return wire::CreateOrder(out, numbered.number, static_cast<std::uint16_t>(order.kind),
                           order.queued, put(out, numbered.packed_units), &to, order.target,
                           order.facing_x, order.facing_y,
                           order.data.empty() ? 0 : put(out, order.data));
}

auto write(FlatBufferBuilder& out, const message::Camera& camera) {
  const wire::Area area = to_wire(camera.area);
  return wire::CreateCamera(out, &area);
}

auto write(FlatBufferBuilder& out, const message::Welcome& welcome) {
  return wire::CreateWelcome(out, welcome.seat.player, welcome.seat.team, welcome.tick,
                             welcome.next_order, put(out, welcome.ticket),
                             put(out, welcome.server_key), welcome.grace_ms);
}

auto write(FlatBufferBuilder& out, const message::Goodbye& goodbye) {
  return wire::CreateGoodbye(out, byte_of(goodbye.cause),
                             put(out, goodbye.reason, kMaxReasonBytes));
}

auto write(FlatBufferBuilder& out, const message::Verdict& verdict) {
  return wire::CreateVerdict(out, verdict.number, verdict.accepted, verdict.tick,
                             put(out, verdict.reason, kMaxReasonBytes));
}

auto write(FlatBufferBuilder& out, const message::Terrain& terrain) {
  const wire::Area area = to_wire(terrain.area);
  return wire::CreateTerrain(out, &area, put(out, terrain.compressed));
}

auto write(FlatBufferBuilder& out, const message::Heights& heights) {
  const wire::Area level = to_wire(heights.level), area = to_wire(heights.area);
  return wire::CreateHeights(out, &level, heights.samples_per_cell, &area,
                             put(out, heights.compressed));
}

auto write(FlatBufferBuilder& out, const message::Synced& /*synced*/) {
  return wire::CreateSynced(out);
}

auto write(FlatBufferBuilder& out, const message::Notice& notice) {
  return wire::CreateNotice(out, static_cast<std::uint16_t>(notice.kind), notice.tick,
                            put(out, notice.packed_units));
}

auto write(FlatBufferBuilder& out, const message::MatchEnd& end) {
  return wire::CreateMatchEnd(out, end.tick, put(out, on_one_line(end.result), kMaxResultBytes));
}

std::vector<std::uint8_t> get(const ByteVector* bytes) {
  if (bytes == nullptr) return {};
  return {bytes->data(), bytes->data() + bytes->size()};
}

Area get(const wire::Area* area) { return {area->x(), area->y(), area->width(), area->height()}; }

std::optional<Message> read(const wire::Hello& in) {
  return message::Hello{in.version(),          get(in.name(), kMaxNameBytes),
                        in.spectate(),         get(in.match(), kMaxNameBytes),
                        in.first_unanswered(), in.confirms_teams()};
}

std::optional<Message> read(const wire::Order& in) {
  Order order{.kind = static_cast<OrderKind>(in.kind()),
              .queued = in.queued(),
              .to = in.to() == nullptr ? Point{} : get_point(*in.to()),
              .target = in.target(),
              .facing_x = in.facing_x(),
              .facing_y = in.facing_y(),
              .data = get(in.data())};
  std::vector<std::uint8_t> packed_units = get(in.units());
  if (!count_ids(packed_units) || order.data.size() > kMaxOrderDataBytes) return {};
  return message::Order{in.number(), std::move(order), std::move(packed_units)};
}

std::optional<Message> read(const wire::Welcome& in) {
  const auto ticket = get(in.ticket()), key = get(in.server_key());
  if (ticket.size() != sizeof(Ticket) || key.size() != sizeof(Key)) return {};
  return message::Welcome{{in.player(), in.team()},
                          in.tick(),
                          in.next_order(),
                          ByteReader(ticket).array<Ticket>(),
                          ByteReader(key).array<Key>(),
                          in.grace_ms()};
}

std::optional<Message> read(const wire::Notice& in) {
  message::Notice notice{static_cast<NoticeKind>(in.kind()), in.tick(), get(in.units())};
  if (!count_ids(notice.packed_units)) return {};
  return notice;
}

// What a match is.

auto put_names(FlatBufferBuilder& out, const std::vector<std::string>& names) {
  return put_each(out, names, [&](const std::string& name) { return out.CreateString(name); });
}

bool get_names(const flatbuffers::Vector<Offset<flatbuffers::String>>* list, std::size_t limit,
               std::vector<std::string>& names) {
  return get_each(list, limit, names, [](const auto& name) { return get(&name, kMaxReasonBytes); });
}

auto write(FlatBufferBuilder& out, const message::MatchStart& start) {
  const MatchInfo& info = start.info;
  const auto types = put_each(out, info.unit_types, [&](const UnitType& type) {
    return wire::CreateUnitType(out, put(out, type.name, kMaxReasonBytes), type.radius, type.speed,
                                type.sight, type.size, type.flies, type.size_y, type.gate);
  });
  const auto players = put_each(out, info.players, [&](const Player& player) {
    return wire::CreatePlayer(out, put(out, player.name, kMaxNameBytes), player.team, player.bot,
                              player.seatless);
  });
  std::vector<wire::Link> hops;
  hops.reserve(info.links.size());
  for (const auto& [from, to, cost] : info.links)
    hops.emplace_back(wire::Point(from.x, from.y, from.height), wire::Point(to.x, to.y, to.height),
                      cost);
  const auto links = hops.empty() ? 0 : out.CreateVectorOfStructs(hops);
  const auto effects = info.effect_names.empty() ? 0 : put_names(out, info.effect_names);
  return wire::CreateMatchStart(
      out, start.tick, put(out, info.map_name, kMaxReasonBytes), info.width, info.height,
      info.ticks_per_second, types, put_names(out, info.field_names), info.unit_id_fields,
      put(out, info.mode, kMaxNameBytes), info.fog,
      put(out, on_one_line(info.rules), kMaxRulesBytes), put_names(out, info.order_names),
      put_names(out, info.notice_names), put_names(out, info.player_field_names), players,
      put(out, info.starts), info.speed, info.navmesh, links, effects);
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
                    type.flies(),
                    type.size_y(),
                    type.gate()};
  };
  const auto get_player = [](const wire::Player& player) {
    return Player{get(player.name(), kMaxNameBytes), player.team(), player.bot(),
                  player.seatless()};
  };
  const auto get_link = [](const wire::Link& link) {
    return Link{get_point(link.from()), get_point(link.to()), link.cost()};
  };
  const bool fits = get_each(in.unit_types(), kMaxUnitTypes, info.unit_types, get_type) &&
                    get_names(in.field_names(), kMaxFields, info.field_names) &&
                    get_names(in.order_names(), kMaxOwnKinds, info.order_names) &&
                    get_names(in.notice_names(), kMaxOwnKinds, info.notice_names) &&
                    get_names(in.effect_names(), kMaxOwnKinds, info.effect_names) &&
                    get_names(in.player_field_names(), kMaxFields, info.player_field_names) &&
                    get_each(in.players(), kMaxPlayers, info.players, get_player) &&
                    get_each(in.starts(), kMaxPlayers, info.starts, get_point) &&
                    get_each(in.links(), kMaxLinks, info.links, get_link);
  if (!fits || !validate(info)) return {};
  return message::MatchStart{in.tick(), std::move(info)};
}

auto write(FlatBufferBuilder& out, const message::PlayerFields& fields) {
  return wire::CreatePlayerFields(out, fields.tick, fields.player, out.CreateVector(fields.values));
}

std::optional<Message> read(const wire::PlayerFields& in) {
  if (in.player() < 1 || in.player() > kMaxPlayers || in.values()->size() > kMaxFields) return {};
  return message::PlayerFields{in.tick(), in.player(), {in.values()->begin(), in.values()->end()}};
}

auto write(FlatBufferBuilder& out, const message::PlayerStatus& told) {
  const auto [allies, sight_from, controls] = told.status;
  return wire::CreatePlayerStatus(out, told.tick, told.player, allies, sight_from, controls);
}

std::optional<Message> read(const wire::PlayerStatus& in) {
  if (in.player() < 1 || in.player() > kMaxPlayers) return {};
  return message::PlayerStatus{
      in.tick(), in.player(), {in.allies(), in.sight_from(), in.controls()}};
}

// The lobby, requests and their answers.

auto write(FlatBufferBuilder& out, const Request& request) {
  const wire::Area traffic = to_wire(request.traffic);
  return wire::CreateRequest(out, byte_of(request.kind), request.seat, request.team,
                             put(out, request.text, kMaxChatBytes), request.unit,
                             request.traffic == Area{} ? nullptr : &traffic);
}

std::optional<Message> read(const wire::Request& in) {
  return Request{static_cast<RequestKind>(in.kind()),
                 in.seat(),
                 in.team(),
                 get(in.text(), kMaxChatBytes),
                 in.unit(),
                 in.traffic() == nullptr ? Area{} : get(in.traffic())};
}

auto write(FlatBufferBuilder& out, const message::Refusal& refusal) {
  return wire::CreateRefusal(out, byte_of(refusal.kind), put(out, refusal.reason, kMaxReasonBytes));
}

std::optional<Message> read(const wire::Refusal& in) {
  return message::Refusal{static_cast<RequestKind>(in.kind()), get(in.reason(), kMaxReasonBytes)};
}

auto write(FlatBufferBuilder& out, const message::Lobby& told) {
  const Lobby& lobby = told.lobby;
  const auto seats = put_each(out, lobby.seats, [&](const LobbySeat& seat) {
    return wire::CreateLobbySeat(out, byte_of(seat.occupant), put(out, seat.name, kMaxNameBytes),
                                 seat.team, seat.ready, seat.connected, seat.bot_playing,
                                 seat.pauses_left, seat.out,
                                 seat.picks.empty() ? 0 : put(out, seat.picks));
  });
  const auto put_name = [&](const std::string& name) {
    return out.CreateString(clean_text(name, kMaxNameBytes));
  };
  const auto awaited = lobby.awaited.empty() ? 0 : put_each(out, lobby.awaited, put_name);
  const auto put_choice = [&](const Choice& choice) {
    const auto name = put_name(choice.name);
    return wire::CreateChoice(out, name, put_each(out, choice.options, put_name));
  };
  const auto choices = lobby.choices.empty() ? 0 : put_each(out, lobby.choices, put_choice);
  return wire::CreateLobby(
      out, told.seat.player, told.seat.team, put(out, lobby.match, kMaxNameBytes),
      put(out, lobby.mode, kMaxNameBytes), put(out, lobby.map_name, kMaxReasonBytes),
      byte_of(lobby.phase), seats, lobby.spectators, lobby.remaining_ms, lobby.paused_by,
      lobby.may_resume, lobby.spectator_delay_s, lobby.debug, awaited,
      put(out, lobby.replay, kMaxNameBytes), choices, lobby.co_op);
}

// Reads the choices, and each seat's picks, so that a client can index the options by those.
bool get_choices(const wire::Lobby& in, Lobby& lobby) {
  bool fits = true;
  const auto get_name = [](const flatbuffers::String& name) { return get(&name, kMaxNameBytes); };
  const auto get_choice = [&](const wire::Choice& from) {
    Choice choice{get(from.name(), kMaxNameBytes)};
    fits = fits && get_each(from.options(), kMaxOptions, choice.options, get_name);
    return choice;
  };
  if (!get_each(in.choices(), kMaxChoices, lobby.choices, get_choice) || !fits) return false;
  const auto is_listed = [](std::uint8_t pick, const Choice& choice) {
    return pick < choice.options.size();
  };
  for (flatbuffers::uoffset_t index = 0; index < lobby.seats.size(); ++index) {
    lobby.seats[index].picks = get(in.seats()->Get(index)->picks());
    if (!std::ranges::equal(lobby.seats[index].picks, lobby.choices, is_listed)) return false;
  }
  return true;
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
              .debug = in.debug(),
              .replay = get(in.replay(), kMaxNameBytes),
              .co_op = in.co_op()};
  const auto get_seat = [](const wire::LobbySeat& seat) {
    return LobbySeat{static_cast<Occupant>(seat.occupant()),
                     get(seat.name(), kMaxNameBytes),
                     seat.team(),
                     seat.ready(),
                     seat.connected(),
                     seat.bot_playing(),
                     seat.pauses_left(),
                     seat.out()};
  };
  const auto get_name = [](const flatbuffers::String& name) { return get(&name, kMaxNameBytes); };
  if (!get_each(in.awaited(), kMaxPlayers, lobby.awaited, get_name)) return {};
  // So that a client can index the seats by these two.
  if (!get_each(in.seats(), kMaxPlayers, lobby.seats, get_seat) ||
      std::max(in.player(), in.paused_by()) > lobby.seats.size() || !get_choices(in, lobby)) {
    return {};
  }
  return message::Lobby{{in.player(), in.team()}, std::move(lobby)};
}

auto write(FlatBufferBuilder& out, const message::Chat& told) {
  const Chat& chat = told.chat;
  return wire::CreateChat(out, told.tick, byte_of(chat.channel), chat.player,
                          put(out, chat.name, kMaxNameBytes), put(out, chat.text, kMaxChatBytes));
}

std::optional<Message> read(const wire::Chat& in) {
  return message::Chat{in.tick(),
                       {static_cast<Channel>(in.channel()), in.player(),
                        get(in.name(), kMaxNameBytes), get(in.text(), kMaxChatBytes)}};
}

auto write(FlatBufferBuilder& out, const Inspection& inspection) {
  std::vector<Point> route = inspection.route;
  route.resize(std::min(route.size(), kMaxRoutePoints));
  std::vector<wire::TrafficTile> tiles;
  for (const TrafficTile& tile : inspection.traffic) {
    if (tiles.size() == kMaxTrafficTiles) break;
    tiles.emplace_back(tile.x, tile.y, tile.side, tile.fill, tile.forward_x, tile.forward_y,
                       tile.first_tick);
  }
  const auto traffic = tiles.empty() ? 0 : out.CreateVectorOfStructs(tiles);
  return wire::CreateInspection(out, inspection.tick, inspection.queue_depth,
                                inspection.oldest_wait_ticks, inspection.tick_us, inspection.unit,
                                put(out, inspection.path_state, kMaxNameBytes),
                                put(out, inspection.move_state, kMaxNameBytes),
                                put(out, inspection.corners), put(out, route), traffic);
}

std::optional<Message> read(const wire::Inspection& in) {
  Inspection inspection{in.tick(),
                        in.queue_depth(),
                        in.oldest_wait_ticks(),
                        in.tick_us(),
                        in.unit(),
                        get(in.path_state(), kMaxNameBytes),
                        get(in.move_state(), kMaxNameBytes)};
  const auto get_tile = [](const wire::TrafficTile& tile) {
    return TrafficTile{tile.x(),         tile.y(),         tile.side(),      tile.fill(),
                       tile.forward_x(), tile.forward_y(), tile.first_tick()};
  };
  if (!get_each(in.corners(), 2, inspection.corners, get_point) ||
      !get_each(in.route(), kMaxRoutePoints, inspection.route, get_point) ||
      !get_each(in.traffic(), kMaxTrafficTiles, inspection.traffic, get_tile)) {
    return {};
  }
  return inspection;
}

std::optional<Message> read(const wire::Message& in) {
  if (const auto* hello = in.body_as_Hello()) return read(*hello);
  if (const auto* order = in.body_as_Order()) return read(*order);
  if (const auto* welcome = in.body_as_Welcome()) return read(*welcome);
  if (const auto* start = in.body_as_MatchStart()) return read(*start);
  if (const auto* notice = in.body_as_Notice()) return read(*notice);
  if (const auto* request = in.body_as_Request()) return read(*request);
  if (const auto* refusal = in.body_as_Refusal()) return read(*refusal);
  if (const auto* lobby = in.body_as_Lobby()) return read(*lobby);
  if (const auto* chat = in.body_as_Chat()) return read(*chat);
  if (const auto* fields = in.body_as_PlayerFields()) return read(*fields);
  if (const auto* status = in.body_as_PlayerStatus()) return read(*status);
  if (const auto* inspection = in.body_as_Inspection()) return read(*inspection);
  if (const auto* camera = in.body_as_Camera()) return message::Camera{get(camera->area())};
  if (in.body_as_Synced() != nullptr) return message::Synced{};
  if (const auto* goodbye = in.body_as_Goodbye()) {
    return message::Goodbye{static_cast<Cause>(goodbye->cause()),
                            get(goodbye->reason(), kMaxReasonBytes)};
  }
  if (const auto* verdict = in.body_as_Verdict()) {
    return message::Verdict{verdict->number(), verdict->accepted(), verdict->tick(),
                            get(verdict->reason(), kMaxReasonBytes)};
  }
  if (const auto* terrain = in.body_as_Terrain()) {
    return message::Terrain{get(terrain->area()), get(terrain->cells())};
  }
  if (const auto* heights = in.body_as_Heights()) {
    return message::Heights{get(heights->level()), heights->samples_per_cell(),
                            get(heights->area()), get(heights->rises())};
  }
  if (const auto* end = in.body_as_MatchEnd()) {
    return message::MatchEnd{end->tick(), get(end->result(), kMaxResultBytes)};
  }
  if (in.body_type() > wire::Body::MAX) return message::Unknown{};
  return {};  // the verifier lets a missing body pass
}

}  // namespace

EncodedMessage encode(const Message& message) {
  static_assert(std::variant_size_v<Message> == static_cast<std::size_t>(wire::Body::MAX) + 1,
                "Message lists the schema's bodies, in the same order");
  FlatBufferBuilder out(256);
  const Offset<void> body =
      std::visit([&](const auto& value) { return write(out, value).Union(); }, message);
  out.FinishSizePrefixed(wire::CreateMessage(out, static_cast<wire::Body>(message.index()), body));
  return std::make_shared<const std::vector<std::uint8_t>>(out.GetBufferPointer(),
                                                           out.GetBufferPointer() + out.GetSize());
}

std::optional<Message> decode(Bytes bytes) {
  constexpr flatbuffers::uoffset_t kMaxDepth = 16;
  constexpr flatbuffers::uoffset_t kMaxTables = 4096;
  flatbuffers::Verifier verifier(bytes.data(), bytes.size(), kMaxDepth, kMaxTables);
  if (!verifier.VerifySizePrefixedBuffer<wire::Message>(nullptr)) return {};
  return read(*flatbuffers::GetSizePrefixedRoot<wire::Message>(bytes.data()));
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
  if (std::max({info.order_names.size(), info.notice_names.size(), info.effect_names.size()}) >
      kMaxOwnKinds) {
    return too_many(kMaxOwnKinds, " kinds of order, notice or effect of its own");
  }
  if (std::max(info.players.size(), info.starts.size()) > kMaxPlayers) {
    return too_many(kMaxPlayers, " players and starts");
  }
  if (info.links.size() > kMaxLinks) return too_many(kMaxLinks, " links");
  if (info.rules.size() > kMaxRulesBytes) return too_many(kMaxRulesBytes, " bytes of rules");
  return {};
}

Result<void> validate(const std::vector<Choice>& choices) {
  if (choices.size() > kMaxChoices) {
    return failure("a lobby has at most " + std::to_string(kMaxChoices) + " choices");
  }
  for (const Choice& choice : choices) {
    if (choice.options.empty() || choice.options.size() > kMaxOptions) {
      return failure("a choice has 1 to " + std::to_string(kMaxOptions) + " options");
    }
  }
  return {};
}

}  // namespace tickmarch::net
