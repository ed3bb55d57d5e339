// A cheap skirmish player that keeps a very large army fighting, to load the server in `bench
// match`. It does not try to win.
#pragma once

#include "tickmarch/maps/random.h"
#include "tickmarch/net/client.h"
#include "tickmarch/server/rules.h"

namespace tickmarch::tools {

class LoadBot {
 public:
  LoadBot(const game::Rules& rules, std::uint64_t seed) : rules_(rules), random_(seed) {}

  // Call it once a tick. Twice a second it sends a squad to attack, and refills its barracks.
  void play(net::Client& client);

 private:
  void send_squad(net::Client& client);
  net::Point goal_from(const net::Client& client, const net::Unit& leader);
  void recruit(net::Client& client);

  const game::Rules& rules_;
  Random random_;
  std::vector<net::Unit> seen_, fighters_, enemies_, barracks_;
};

}  // namespace tickmarch::tools
