#include "tickmarch/sim/path/grid/guess.h"

#include <array>

namespace tickmarch::sim::grid {
namespace {

constexpr Coord kPlainSight = 128 * kCell;
constexpr Coord kFarEnough = 3 * kCell;
constexpr int kStepsAhead = 8;

class Compass {
 public:
  Compass(const Hierarchy& hierarchy, Cell goal)
      : hierarchy_(hierarchy), goal_(goal), bearings_(hierarchy.landmarks().at(goal)) {}

  // The most promising way out of the node's chunk, other than `entered_by`.
  GateId exit_from(Cell node, GateId entered_by) const {
    if (hierarchy_.graph().chunk_of(node) == hierarchy_.graph().chunk_of(goal_)) {
      if (const GateId beyond = gate_beyond_goal(node); beyond != kNoGate) return beyond;
    }
    GateId best = kNoGate;
    std::uint64_t least = UINT64_MAX;
    hierarchy_.graph().for_gates_from(node, [&](GateId id, Cost cost) {
      const Gate& gate = hierarchy_.graph().gate(id);
      if (id == entered_by || gate.partner == kNoGate || gate.kind == GateKind::LinkExit) return;
      const Cost rest = hierarchy_.landmarks().lead(id, bearings_);
      const Cost direct = octile(gate.node(), goal_) * hierarchy_.walls().least_factor();
      const std::uint64_t estimate = cost + std::uint64_t{std::max(rest, direct / 2)} * 9 / 8;
      if (estimate < least) {
        least = estimate;
        best = id;
      }
    });
    return best;
  }

 private:
  // In the goal's own chunk, the gates serve as landmarks.
  GateId gate_beyond_goal(Cell node) const {
    const GateGraph& graph = hierarchy_.graph();
    const Chunk& chunk = graph.chunk_at(node);
    GateId best = kNoGate;
    Cost most = 0;
    graph.for_gates_from(node, [&](GateId id, Cost cost) {
      const Cost rest =
          chunk.cost_to(goal_, static_cast<int>(id - chunk.first_gate), graph.gate(id));
      if (cost <= rest + most) return;
      most = cost - rest;
      best = id;
    });
    return best;
  }

  const Hierarchy& hierarchy_;
  Cell goal_;
  Bearings bearings_;
};

}  // namespace

Vec2 guess(const Walker& walker, Vec2 from, Vec2 goal) {
  const Lattice& lattice = walker.hierarchy->lattice();
  const GateGraph& graph = walker.hierarchy->graph();
  const Body body = walker.body.squeezed();
  Work work = 0;
  if (within(from, goal, kPlainSight) && body.can_walk(from, goal, work)) return goal;
  const Foothold start = foothold(walker, from, work);
  if (start.region == 0) return from;
  if (!start.walkable) return lattice.position(start.node);
  const Foothold end = foothold(walker, goal, work);

  const Compass compass(*walker.hierarchy, end.node);
  std::array<Cell, kStepsAhead + 1> ahead{start.node};
  int steps = 0;
  for (GateId entered_by = kNoGate; steps < kStepsAhead;) {
    const GateId exit = compass.exit_from(ahead[steps], entered_by);
    if (exit == kNoGate) break;
    const Gate& gate = graph.gate(exit);
    const Vec2 target = lattice.position(gate.node());
    if (!within(from, target, kStepsAhead * kCell) && body.can_walk(from, target, work)) {
      return target;
    }
    const Chunk& chunk = graph.chunk_at(gate.node());
    while (steps < kStepsAhead && ahead[steps] != gate.node()) {
      const auto index = static_cast<int>(exit - chunk.first_gate);
      ahead[steps + 1] = chunk.step_toward(ahead[steps], index, gate, lattice);
      ++steps;
    }
    if (steps == kStepsAhead || gate.kind != GateKind::Border || gate.partner == kNoGate) break;
    entered_by = gate.partner;
    // Until a repair ends, a gate's partner may be one that has moved.
    if (octile(gate.node(), graph.gate(entered_by).node()) != kStraight) break;
    ahead[++steps] = graph.gate(entered_by).node();
  }
  // The last in sight, unless the way doubles back and an earlier one is farther off.
  Vec2 best = from;
  for (; steps >= 0 && within(from, best, kFarEnough); --steps) {
    const Vec2 at = lattice.position(ahead[steps]);
    if (length_squared(at - from) > length_squared(best - from) && body.can_walk(from, at, work)) {
      best = at;
    }
  }
  return best;
}

}  // namespace tickmarch::sim::grid
