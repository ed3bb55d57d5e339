// A client that has joined, and then sends anything.
#include "../rig.h"
#include "script.h"

using namespace tickmarch::net;

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  Rig rig({.max_clients = 2});
  rig.game.add_units(20, rig.network);
  rig.turning = 0.2;
  RawClient client(rig.network);
  Reader script({data, size});
  if (script.number<std::uint8_t>() % 8 != 0) client.send_message(message::Hello{});
  rig.run_for(2 * Rig::kTickTime);
  while (has_steps(script)) {
    play_step(script, client);
    rig.run_for(Rig::kTickTime / 2);
  }
  return 0;
}
