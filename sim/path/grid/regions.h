// Which nodes can reach which, without a search.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "tickmarch/sim/path/grid/portal_graph.h"

namespace tickmarch::sim::grid {

// Nodes that can walk to each other share one. They count from 1.
using Region = std::uint32_t;

class Regions {
 public:
  explicit Regions(const GateGraph& graph) : graph_(graph), labels_(graph.chunk_count()) {}

  Region count() const { return tables_[live_].count; }
  Region of_part(ChunkId chunk, int part) const {
    return part == 0 ? 0 : labels_[chunk][part - 1][live_];
  }
  // 0 for a closed node.
  Region of_node(Cell node) const {
    const ChunkId chunk = graph_.chunk_of(node);
    return of_part(chunk, graph_.chunk(chunk).part_at(local_index(node)));
  }
  // On foot or through links.
  bool reaches(Region from, Region to) const {
    const Table& table = tables_[live_];
    if (from == 0 || to == 0) return false;
    return from == to || (from <= table.linked && to <= table.linked &&
                          table.reach.at(static_cast<int>(to - 1), static_cast<int>(from - 1)));
  }

  // Gives the parts of a chunk that was just rebuilt their old labels. False if those may now be
  // wrong, because something was joined or cut off.
  bool carry_over(ChunkId id, const Chunk& old);

  // Labels the whole map again, in steps. The old labels answer until the last one.
  void restart();
  bool done() const { return phase_ == Phase::Done; }
  Work step();

  std::size_t memory_bytes() const;

 private:
  enum class Phase : std::uint8_t { Erase, FloodLinks, FloodRest, Connect, Done };
  struct Table {
    Region count = 0;
    Region linked = 0;  // the regions with a link come first
    BitRows reach;      // among those
  };
  struct Part {
    ChunkId chunk;
    int number;
  };

  Region& draft(Part part) { return labels_[part.chunk][part.number - 1][1 - live_]; }
  Part part_of(GateId gate) const;
  void seed(Part part);
  Work flood();
  Work connect(Region from);

  const GateGraph& graph_;
  std::vector<std::vector<std::array<Region, 2>>> labels_;  // [chunk][part - 1][table]
  std::array<Table, 2> tables_;
  int live_ = 0;

  Phase phase_ = Phase::Done;
  std::uint32_t cursor_ = 0;
  std::vector<Part> frontier_;
  std::vector<std::pair<Region, Region>> hops_;  // sorted
  std::vector<Region> reached_;
};

}  // namespace tickmarch::sim::grid
