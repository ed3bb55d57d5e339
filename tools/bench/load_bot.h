#pragma once

#include <vector>

#include "tickmarch/maps/random.h"
#include "tickmarch/net/client.h"
#include "tickmarch/server/rules.h"

namespace tickmarch::tools {

// A cheap skirmish player that keeps a very large army fighting, to load the server. It does not
// try to win.
class LoadBot {
 public:
  // A larger army gets more orders, so that about the same share of it is moving.
  LoadBot(const game::Rules& rules, int army_size, std::uint64_t seed);

  // Call it once a tick. Twice a second it sends squads to attack, and refills its barracks.
  void play(net::Client& client);

 private:
  void send_squad(net::Client& client);
  net::Point goal_from(const net::Client& client, const net::Unit& leader);
  void recruit(net::Client& client);

  const game::Rules& rules_;
  int squads_at_once_;
  Random random_;
  std::vector<net::Unit> seen_, fighters_, enemies_, barracks_;
};

}  // namespace tickmarch::tools
