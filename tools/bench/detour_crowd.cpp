#include "tickmarch/tools/bench/detour_crowd.h"

#include <DetourCrowd.h>

#include <array>

#include "tickmarch/tools/cli/cpu_time.h"
#include "tickmarch/tools/cli/progress.h"

namespace tickmarch::tools {
namespace {

dtCrowdAgentParams agent_of(const sim::UnitType& type) {
  dtCrowdAgentParams agent{};
  agent.radius = static_cast<float>(type.radius) / kCell;
  agent.height = 2;
  agent.maxSpeed = static_cast<float>(type.speed) / kCell;
  agent.maxAcceleration = 10 * agent.maxSpeed;
  agent.collisionQueryRange = 4 * agent.radius;
  agent.pathOptimizationRange = 30 * agent.radius;
  agent.updateFlags = DT_CROWD_ANTICIPATE_TURNS | DT_CROWD_OBSTACLE_AVOIDANCE |
                      DT_CROWD_OPTIMIZE_VIS | DT_CROWD_OPTIMIZE_TOPO;
  return agent;
}

void send(dtCrowd& crowd, const sim::Order& order) {
  constexpr std::array<float, 3> kReach = {2, 2, 2};
  std::array<float, 3> goal{};
  dtPolyRef polygon = 0;
  crowd.getNavMeshQuery()->findNearestPoly(detour_point(order.to.at).data(), kReach.data(),
                                           crowd.getFilter(0), &polygon, goal.data());
  for (const sim::UnitId unit : order.units) {
    crowd.requestMoveTarget(static_cast<int>(unit), polygon, goal.data());
  }
}

}  // namespace

Result<double> detour_crowd_tick_ms(const CrowdScene& scene, DetourPaths& paths) {
  const sim::Tick ticks = scene.ticks;
  const dtCrowdAgentParams agent = agent_of(scene.setup.unit_types.front());
  dtCrowd crowd;
  if (!crowd.init(static_cast<int>(scene.setup.units.size()), agent.radius, &paths.mesh())) {
    return fail("DetourCrowd cannot start");
  }
  dtObstacleAvoidanceParams avoidance = *crowd.getObstacleAvoidanceParams(0);
  avoidance.velBias = 0.5F;
  avoidance.adaptiveDivs = 7;
  avoidance.adaptiveRings = avoidance.adaptiveDepth = 3;
  crowd.setObstacleAvoidanceParams(0, &avoidance);
  for (const sim::Spawn& spawn : scene.setup.units) {
    crowd.addAgent(detour_point(spawn.place.at).data(), &agent);
  }
  Progress progress("DetourCrowd", ticks);
  const CpuTimer timer;
  for (sim::Tick tick = 0; tick < ticks; ++tick) {
    for (const sim::Order& order : scene.input(tick).orders) send(crowd, order);
    crowd.update(1.0F / static_cast<float>(scene.setup.ticks_per_second), nullptr);
    progress.show(tick);
  }
  return timer.elapsed_ms() / ticks;
}

}  // namespace tickmarch::tools
