// The coarse graph of one lattice: chunks, joined at their gates.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "tickmarch/maps/map.h"
#include "tickmarch/sim/path/grid/cluster.h"

namespace tickmarch::sim::grid {

using ChunkId = std::uint32_t;

class GateGraph {
 public:
  struct Link {
    maps::Link exact;
    std::array<Cell, 2> nodes;                      // entrance and exit
    std::array<GateId, 2> gates{kNoGate, kNoGate};  // none while an end is closed
  };

  // Starts with every chunk closed; replace() fills them in.
  GateGraph(const Lattice& lattice, std::span<const maps::Link> links);

  int chunks_across() const { return across_; }
  int chunks_down() const { return down_; }
  ChunkId chunk_count() const { return static_cast<ChunkId>(chunks_.size()); }
  ChunkId chunk_of(Cell node) const {
    return (node.y >> kChunkShift) * across_ + (node.x >> kChunkShift);
  }
  Cell origin(ChunkId id) const {
    return {static_cast<int>(id) % across_ * kChunkSide,
            static_cast<int>(id) / across_ * kChunkSide};
  }
  const Chunk& chunk(ChunkId id) const { return chunks_[id]; }
  const Chunk& chunk_at(Cell node) const { return chunks_[chunk_of(node)]; }

  // All ids are below this, though not all are in use.
  GateId gate_limit() const { return static_cast<GateId>(gates_.size()); }
  const Gate& gate(GateId id) const { return gates_[id]; }
  bool in_use(GateId id) const { return gates_[id].part != 0; }
  std::span<const Link> links() const { return links_; }
  std::span<const Gate> link_ends(ChunkId id) const;

  // Calls visit(id, cost) for each gate that an open node can walk to within its chunk.
  template <class Visit>
  void for_gates_from(Cell node, Visit visit) const {
    const Chunk& home = chunk_at(node);
    for (int i = 0; i < home.gate_count; ++i) {
      const Cost cost = home.cost_to(node, i, gates_[home.first_gate + i]);
      if (cost != kNoWay) visit(home.first_gate + i, cost);
    }
  }
  // The same from a gate, which is itself among those visited.
  template <class Visit>
  void for_gates_beside(GateId id, Visit visit) const {
    const Chunk& home = chunk_at(gates_[id].node());
    const GateId first = home.first_gate, count = home.gate_count;
    const LocalCost* costs = &between_[home.first_between + (id - first) * count];
    for (GateId i = 0; i < count; ++i) {
      if (costs[i] != kNoWay) visit(first + i, static_cast<Cost>(costs[i]));
    }
  }

  // Swaps the built chunk with the old one, and joins its gates to their partners.
  void replace(ChunkId id, ChunkBuilder& builder);

  // So that a repair seldom has to move the tables, which is a long step on a large map.
  void leave_room() {
    gates_.reserve(2 * gates_.size());
    between_.reserve(2 * between_.size());
  }

  std::size_t memory_bytes() const;

 private:
  void join(GateId a, GateId b);
  void retire_gates(const Chunk& chunk);

  int across_, down_;
  std::vector<Chunk> chunks_;
  std::vector<Gate> gates_;
  std::vector<LocalCost> between_;  // in one piece, since searches wait on little else
  std::vector<Link> links_;
  std::vector<Gate> link_ends_;  // by chunk
};

}  // namespace tickmarch::sim::grid
