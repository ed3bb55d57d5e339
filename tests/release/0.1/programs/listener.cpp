// A C++ client with no socket. It is played the server's side of a tape, in virtual time, and
// prints all that it learns. Usage: listener TAPE TOKEN_FILE
#include <fstream>
#include <iostream>

#include "tickmarch/net/client.h"
#include "tickmarch/net/summary.h"

namespace {

using namespace tickmarch::net;

constexpr Address kServer = Address::v4({192, 0, 2, 1}, kDefaultPort);
constexpr int kOrdersOnTape = 10;

struct Nowhere : DatagramSink {
  void send(const Address& /*to*/, Bytes /*datagram*/) override {}
};

template <class Value>
void put(const Value& value) {
  if constexpr (std::is_same_v<Value, Point>) {
    std::cout << " (" << value.x << ' ' << value.y << ' ' << value.height << ')';
  } else if constexpr (std::is_convertible_v<Value, std::string_view>) {
    std::cout << " '" << value << '\'';
  } else if constexpr (std::is_enum_v<Value>) {
    put(static_cast<int>(value));
  } else if constexpr (std::is_arithmetic_v<Value>) {
    std::cout << ' ' << +value;
  } else {
    std::cout << " [";
    for (const auto& element : value) put(element);
    std::cout << " ]";
  }
}

template <class... Values>
void say(const char* what, const Values&... values) {
  std::cout << what;
  (put(values), ...);
  std::cout << '\n';
}

void say_match(const MatchInfo& match) {
  say("match", match.map_name, match.width, match.height, match.ticks_per_second, match.mode,
      match.fog, match.speed, match.navmesh, match.starts);
  say("names", match.field_names, match.unit_id_fields, match.order_names, match.notice_names,
      match.player_field_names);
  say("rules", match.rules);
  for (const UnitType& type : match.unit_types) {
    say("type", type.name, type.radius, type.speed, type.sight, type.size, type.flies);
  }
  for (const Player& player : match.players) say("player", player.name, player.team, player.bot);
}

void say_lobby(const Lobby& lobby) {
  say("lobby", lobby.match, lobby.mode, lobby.map_name, name_of(lobby.phase), lobby.spectators,
      lobby.remaining_ms, lobby.paused_by, lobby.may_resume, lobby.spectator_delay_s, lobby.debug);
  for (const LobbySeat& seat : lobby.seats) {
    say("seat", seat.occupant, seat.name, seat.team, seat.ready, seat.connected, seat.bot_playing,
        seat.pauses_left);
  }
}

void say_terrain(const Client& client) {
  std::string cells;
  for (const std::uint8_t cell : client.terrain())
    cells += cell < 128 ? static_cast<char>(cell) : '#';
  say("terrain", cells);
}

void say_units(const Client& client) {
  std::vector<Unit> units, smooth;
  client.units_at(client.tick(), units);
  client.smooth_units_at(client.tick(), smooth);
  say("tick", client.tick(), smooth.size(), client.player_fields(1), client.player_fields(2));
  for (const Unit& unit : units) {
    say("unit", unit.id, unit.player, unit.type, unit.x, unit.y, unit.height, unit.velocity_x,
        unit.velocity_y, client.fields(unit.id));
  }
}

void say_event(const Client& client, const Event& event) {
  const Inspection& seen = client.inspection();
  switch (event.kind) {
    case EventKind::Joined:
      return say("joined", event.tick, client.seat().player, client.seat().team, client.ticket());
    case EventKind::MatchStarted:
      return say_match(client.match());
    case EventKind::Synced:
      return say_terrain(client);
    case EventKind::Accepted:
      return say("accepted", event.order, event.tick);
    case EventKind::Rejected:
      return say("rejected", event.order, event.text);
    case EventKind::Notice:
      return say("notice", event.notice, event.tick, event.units);
    case EventKind::TerrainChanged:
      say("changed", event.area.x, event.area.y, event.area.width, event.area.height);
      return say_terrain(client);
    case EventKind::MatchEnded:
      return say("ended", event.tick, event.text);
    case EventKind::LobbyChanged:
      return say_lobby(client.lobby());
    case EventKind::Chat:
      return say("chat", event.tick, name_of(event.channel), event.player, event.name, event.text);
    case EventKind::Refused:
      return say("refused", event.request, event.text);
    case EventKind::Inspected:
      return say("inspected", seen.tick, seen.queue_depth, seen.oldest_wait_ticks, seen.tick_us,
                 seen.unit, seen.path_state, seen.move_state, seen.corners, seen.route);
    case EventKind::Left:
      return say("left", event.cause, !describe(event.cause).empty());
    default:
      return;  // of a later release
  }
}

// What a tape has no use for.
void say_the_rest() {
  const Key key = parse_key(std::string(64, '7')).value();
  const TokenRequest request{
      .servers = resolve("192.0.2.1").value(),
      .client_id = 1,
      .protocol_id = kDefaultProtocolId,
      .created_unix_s = 2,
      .valid_s = 3,
      .timeout_s = 4,
      .claims = {.seat = {1, 2}, .spectator = false, .name = "Ada", .match = "ours"}};
  say("token", to_string(request.servers.at(0)), make_token(request, key).value().size(),
      to_base64(public_key_of(key)), random_key() == key);
  const Result<ServerSummary> summary = ask_summary("127.0.0.1:no", std::chrono::seconds(1));
  const Result<std::unique_ptr<UdpClient>> client = UdpClient::connect("127.0.0.1:no", {});
  if (client) (*client)->poll(std::chrono::milliseconds(1));
  say("no port", summary.has_value(), client.has_value());
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 3) return 2;
  std::ifstream tape(argv[1]);
  std::string token;
  std::ifstream(argv[2]) >> token;
  Nowhere sink;
  const Time start = Time() + std::chrono::hours(1);
  const ClientOptions options{.name = "Ada", .token = from_base64(token).value()};
  Client client = Client::create({kServer}, options, sink, start).value();
  for (int i = 0; i < kOrdersOnTape; ++i) {
    say("order", client.order({.kind = OrderKind::Move, .units = {0}, .to = {1, 2, 3}}).value());
  }
  say("request", client.request({.kind = RequestKind::ChatToAll, .text = "hello"}).has_value());
  client.set_camera({0, 0, 8, 8});

  Tick shown = 0;
  std::string sender, datagram;
  for (int ms = 0; tape >> ms >> sender >> datagram;) {
    const Time now = start + std::chrono::milliseconds(ms);
    if (sender == "server") client.receive(now, kServer, from_base64(datagram).value());
    client.update(now);
    for (Event event; client.next_event(event);) say_event(client, event);
    if (client.synced() && client.tick() >= shown + 10) {
      shown = client.tick();
      say_units(client);
    }
  }
  say("end", client.state() == ClientState::Closed, client.waiting_orders(),
      client.link().bytes_received > 0, client.render_tick() <= client.server_tick());
  client.leave();
  say_the_rest();
}
