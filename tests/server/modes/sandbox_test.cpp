// The sandbox's own order.
#include <gtest/gtest.h>

#include "tickmarch/server/game/match/match.h"
#include "tickmarch/server/modes/modes.h"
#include "tickmarch/tests/support/files.h"

namespace tickmarch::server {
namespace {

Result<Match> hunt_in_sandbox(const std::string& orders) {
  const testing::ScratchFolder folder;
  std::string map = "height 3\nwidth 40\nmap\n";
  for (int row = 0; row < 3; ++row) map += std::string(40, '.') + "\n";
  folder.write("a.map", map);
  const std::string text = R"({"map": "a.map", "ticks": 200, "unit_types": {"a": {}}, "units": [
      {"player": 1, "type": "a", "at": [12, 1]}, {"player": 1, "type": "a", "at": [14, 1]},
      {"player": 2, "type": "a", "at": [2, 1]}, {"player": 2, "type": "a", "at": [38, 1]}],
      "orders": [)" + orders +
                           "]}";
  return Match::create(std::make_shared<const Scenario>(
                           load_scenario(folder.write("s.json", text), built_in_modes()).value()),
                       {});
}

TEST(Sandbox, AHuntChasesTheNearestEnemyOrItsTarget) {
  Match match = hunt_in_sandbox(R"({"tick": 0, "player": 1, "order": "hunt", "units": [0]},
      {"tick": 0, "player": 1, "order": "hunt", "units": [1], "target": 3, "data": [1]})")
                    .value();
  while (!match.over()) match.step();
  const sim::UnitsView units = match.simulation().world().units();
  EXPECT_TRUE(within(units.at(0), units.at(2), kCell));
  EXPECT_TRUE(within(units.at(1), units.at(3), kCell));
}

TEST(Sandbox, RefusesAHuntThatIsQueuedOrNamesNoHorde) {
  const Match match = hunt_in_sandbox("").value();
  sim::Order order{.kind = game::own_order(0), .units = {0}, .target = game::kNoUnit, .data = {16}};
  EXPECT_EQ(match.simulation().check(order).error(),
            "a hunt's data must be one number from 0 to 15");
  order.queued = true;
  EXPECT_EQ(match.simulation().check(order).error(), "a hunt cannot be queued");
}

}  // namespace
}  // namespace tickmarch::server
