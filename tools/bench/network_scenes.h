// The crowds whose replication `bench network` measures.
#pragma once

#include <string_view>
#include <vector>

#include "tickmarch/maps/random.h"
#include "tickmarch/net/host.h"
#include "tickmarch/sim/world/world.h"

namespace tickmarch::tools {

enum class Activity {
  Marching,   // every army is on a long walk
  Mixed,      // a third march, a third get a new short move every two seconds, a third stand
  Congested,  // armies stand in one mass, and are sent through each other every two seconds
};

class NetworkScene {
 public:
  static constexpr int kPlayers = 8;

  static Result<NetworkScene> create(Activity activity, int units);

  // The orders for the next step.
  sim::TickInput next_input();
  sim::World& world() { return world_; }
  net::MatchInfo info() const;
  net::Frame frame() const;

 private:
  NetworkScene(Activity activity, sim::World world, std::vector<Cell> starts);

  std::optional<Vec2> goal_for(int army, Vec2 now_at);

  Activity activity_;
  sim::World world_;
  std::vector<Cell> starts_;
  Random random_{1};
};

}  // namespace tickmarch::tools
