// A server that lets a client in, and then sends anything.
#include "tickmarch/net/client.h"
#include "tickmarch/tests/fuzz/peer_script.h"

void tickmarch::fuzz::client(Input input) {
  using namespace net;
  Network network(1);
  RawServer server(network);
  Network::Port& port = network.open();
  Client client = Client::create({kServerAddress}, {}, port, network.now()).value();
  port.receive = [&](const Address& from, Bytes bytes) {
    client.receive(network.now(), from, bytes);
  };
  client.order({.units = {1}}).value();
  network.advance(100ms);

  ByteReader script(input);
  if (script.number<std::uint8_t>() % 8 != 0) server.welcome();
  std::vector<Unit> units;
  while (has_steps(script)) {
    play_step(script, server);
    network.advance(20ms);
    client.update(network.now());
    for (Event event; client.next_event(event);) continue;
    if (client.lobby().paused_by > client.lobby().seats.size()) __builtin_trap();
    const std::size_t told = client.player_fields(2).size();
    if (told != 0 && told != client.match().player_field_names.size()) __builtin_trap();
    client.units_at(client.tick(), units);
    client.smooth_units_at(client.render_tick(), units);
    for (const Unit& unit : units) {
      if (unit.type >= client.match().unit_types.size() ||
          client.fields(unit.id).size() != client.match().field_names.size()) {
        __builtin_trap();
      }
    }
  }
}
