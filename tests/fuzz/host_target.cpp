// A client that has joined, and then sends anything.
#include "tickmarch/tests/fuzz/peer_script.h"
#include "tickmarch/tests/net/rig.h"

void tickmarch::fuzz::host(Input input) {
  using namespace net;
  Rig rig({.max_clients = 2});
  rig.game.add_units(20, rig.network);
  rig.turning = 0.2;
  RawClient client(rig.network);
  ByteReader script(input);
  if (script.number<std::uint8_t>() % 8 != 0) client.send_message(message::Hello{});
  rig.run_for(2 * Rig::kTickTime);
  while (has_steps(script)) {
    play_step(script, client);
    rig.run_for(Rig::kTickTime / 2);
  }
}
