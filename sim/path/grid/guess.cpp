#include "tickmarch/sim/path/grid/guess.h"

#include <array>

namespace tickmarch::sim::grid {
namespace {

constexpr Coord kPlainSight = 128 * kCell;
constexpr int kStepsAhead = 8;

class Compass {
 public:
  Compass(const Hierarchy& hierarchy, Cell goal)
      : hierarchy_(hierarchy), goal_(goal), bearings_(hierarchy.landmarks().at(goal)) {}

  // The most promising way out of the node's chunk, other than `entered_by`.
  GateId exit_from(Cell node, GateId entered_by) const {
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
    if (graph.chunk_of(ahead[steps]) == graph.chunk_of(end.node)) break;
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
    if (steps == kStepsAhead || gate.kind != GateKind::Border) break;
    entered_by = gate.partner;
    // Until a repair ends, a gate's partner may be one that has moved.
    if (octile(gate.node(), graph.gate(entered_by).node()) != kStraight) break;
    ahead[++steps] = graph.gate(entered_by).node();
  }
  while (steps > 0 && !body.can_walk(from, lattice.position(ahead[steps]), work)) {
    steps = steps * 3 / 4;
  }
  return steps == 0 ? from : lattice.position(ahead[steps]);
}

}  // namespace tickmarch::sim::grid
