#include "tickmarch/sim/path/grid/hierarchy.h"

#include <algorithm>

namespace tickmarch::sim::grid {
namespace {

constexpr Work kReplaceWork = 100;

}  // namespace

Hierarchy::Hierarchy(const Body& body, std::span<const maps::Link> links)
    : walls_(body.walls()),
      lattice_(body),
      graph_(lattice_, links),
      regions_(graph_),
      landmarks_(graph_, regions_),
      waiting_(graph_.chunk_count()) {
  invalidate({{0, 0}, {lattice_.width() - 1, lattice_.height() - 1}});
  while (!settled()) repair_step();
  graph_.leave_room();
}

void Hierarchy::invalidate(CellRect cells) {
  // Labels carry over only from a graph that was whole.
  if (building_ || rebuilt_ > 0 || !regions_.done()) regions_.restart();
  // One node more, since a chunk's gates depend on the nodes just across its border.
  const CellRect nodes = grown(cells, lattice_.footprint().width / 2 + 1);
  const int right = std::min(nodes.high.x >> kChunkShift, graph_.chunks_across() - 1);
  const int bottom = std::min(nodes.high.y >> kChunkShift, graph_.chunks_down() - 1);
  for (int y = std::max(nodes.low.y, 0) >> kChunkShift; y <= bottom; ++y) {
    for (int x = std::max(nodes.low.x, 0) >> kChunkShift; x <= right; ++x) {
      const ChunkId id = y * graph_.chunks_across() + x;
      if (!waiting_[id]) stale_.push_back(id);
      waiting_[id] = true;
    }
  }
}

Work Hierarchy::repair_step() {
  if (!stale_.empty()) return rebuild_step();
  return regions_.done() ? landmarks_.step() : regions_.step();
}

Work Hierarchy::rebuild_step() {
  const ChunkId id = stale_[rebuilt_];
  if (!building_) {
    building_ = true;
    waiting_[id] = false;
    const Cell origin = graph_.origin(id);
    const CellRect nodes{origin, {origin.x + kChunkSide - 1, origin.y + kChunkSide - 1}};
    const Work work = lattice_.refresh(walls_, grown(nodes, 1));
    return work + builder_.begin(lattice_, origin, graph_.link_ends(id));
  }
  if (!builder_.done()) return builder_.measure();

  graph_.replace(id, builder_);
  const bool same_connections = regions_.carry_over(id, builder_.chunk());
  if (!same_connections) regions_.restart();
  landmarks_.forget(id, !same_connections);
  building_ = false;
  if (++rebuilt_ == stale_.size()) {
    stale_.clear();
    rebuilt_ = 0;
  }
  return kReplaceWork + 2 * graph_.chunk(id).gate_count;
}

std::size_t Hierarchy::memory_bytes() const {
  return sizeof *this + lattice_.size() + graph_.memory_bytes() + regions_.memory_bytes() +
         landmarks_.memory_bytes();
}

}  // namespace tickmarch::sim::grid
