#include "tickmarch/sim/path/grid/nearest_node.h"

#include <algorithm>

namespace tickmarch::sim::grid {
namespace {

// Finds the open node nearest to a point, looking through rings of chunks round it. A chunk is
// passed over unless it holds a wanted region and could beat the best so far.
class NearestNode {
 public:
  // With `from` 0 any region is wanted, else those that it reaches.
  NearestNode(const Hierarchy& hierarchy, Vec2 point, Region from, Work& work)
      : hierarchy_(hierarchy), point_(point), from_(from), work_(work) {}

  Foothold find() {
    const GateGraph& graph = hierarchy_.graph();
    for_rings(
        {cell_of(point_).x >> kChunkShift, cell_of(point_).y >> kChunkShift},
        {graph.chunks_across() - 1, graph.chunks_down() - 1},
        [&](int ring) { return squared((ring - 1) * kChunkSide * kCell) < least_; },
        [&](Cell chunk_at) { visit(chunk_at); });
    work_ += looks_ / 2;
    return best_;
  }

 private:
  bool wanted(Region region) const {
    return from_ == 0 ? region != 0 : hierarchy_.regions().reaches(from_, region);
  }

  void visit(Cell chunk_at) {
    ++looks_;
    const Cell origin{chunk_at.x * kChunkSide, chunk_at.y * kChunkSide};
    const Vec2 off = point_ - hierarchy_.lattice().position(origin);
    constexpr Coord kLast = (kChunkSide - 1) * kCell;
    const Vec2 closest{std::clamp(off.x, 0, kLast), std::clamp(off.y, 0, kLast)};
    if (length_squared(off - closest) >= least_) return;

    const ChunkId id = hierarchy_.graph().chunk_of(origin);
    const Chunk& chunk = hierarchy_.graph().chunk(id);
    for (int part = 1; part <= chunk.part_count; ++part, ++looks_) {
      const Region region = hierarchy_.regions().of_part(id, part);
      if (!wanted(region)) continue;
      for (int y = 0; y < kChunkSide; ++y) {
        const std::int64_t down = squared(off.y - y * kCell);
        if (down + squared(off.x - closest.x) >= least_) continue;
        looks_ += 4;
        for (int x = 0; x < kChunkSide; ++x) {
          const std::int64_t apart = down + squared(off.x - x * kCell);
          if (apart >= least_ || chunk.part_at(y * kChunkSide + x) != part) continue;
          least_ = apart;
          best_ = {{origin.x + x, origin.y + y}, region};
        }
      }
    }
  }

  const Hierarchy& hierarchy_;
  Vec2 point_;
  Region from_;
  Work& work_;
  Work looks_ = 0;
  std::int64_t least_ = INT64_MAX;
  Foothold best_;
};

// A body that is narrower than its footprint can stand a little nearer the goal than the node.
Vec2 leaning_toward(const Walker& walker, const Foothold& hold, Vec2 goal, Work& work) {
  const Lattice& lattice = walker.hierarchy->lattice();
  const Vec2 node = lattice.position(hold.node), off = goal - node;
  const auto limited = [&](Coord limit) {
    return Vec2{std::clamp(off.x, -limit, limit), std::clamp(off.y, -limit, limit)};
  };
  const Vec2 sure = limited(lattice.footprint().width * kCell / 2 - walker.body.radius());
  const Vec2 most = limited(kCell / 2 - 1);
  Vec2 best = node;
  for (const Vec2 lean : {Vec2{sure.x, most.y}, Vec2{most.x, sure.y}, sure}) {
    if (length_squared(off - lean) < length_squared(goal - best) &&
        walker.body.can_walk(node, node + lean, work)) {
      best = node + lean;
    }
  }
  return best;
}

}  // namespace

Foothold foothold_beside(const Walker& walker, Vec2 point, Work& work) {
  const Lattice& lattice = walker.hierarchy->lattice();
  for (const Cell node : lattice.around(point)) {
    work += 2;
    const Region region = lattice.contains(node) ? walker.hierarchy->regions().of_node(node) : 0;
    if (region != 0 && walker.body.squeezed().can_walk(point, lattice.position(node), work)) {
      return {node, region, true};
    }
  }
  return {};
}

Foothold foothold(const Walker& walker, Vec2 point, Work& work) {
  const Foothold beside = foothold_beside(walker, point, work);
  if (beside.walkable || walker.hierarchy->regions().count() == 0) return beside;
  return NearestNode(*walker.hierarchy, point, 0, work).find();
}

Vec2 nearest_reachable(const Walker& walker, Vec2 from, Vec2 goal, Work& work) {
  const Region home = foothold(walker, from, work).region;
  if (home == 0) return from;
  if (walker.hierarchy->regions().reaches(home, foothold_beside(walker, goal, work).region) &&
      walker.body.fits(goal, work)) {
    return goal;
  }
  const Foothold nearest = NearestNode(*walker.hierarchy, goal, home, work).find();
  return leaning_toward(walker, nearest, goal, work);
}

}  // namespace tickmarch::sim::grid
