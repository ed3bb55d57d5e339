// A square of 16 by 16 nodes: the unit of search and of repair.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "tickmarch/sim/path/grid/node_grid.h"

namespace tickmarch::sim::grid {

inline constexpr int kChunkShift = 4;
inline constexpr int kChunkSide = 1 << kChunkShift;
inline constexpr int kChunkNodes = kChunkSide * kChunkSide;

// A cost within one chunk. The longest way through one, at the highest factor, is less than this.
using LocalCost = std::int16_t;
inline constexpr LocalCost kNoWay = 32'000;

constexpr int local_index(Cell node) {
  return (node.y & (kChunkSide - 1)) * kChunkSide + (node.x & (kChunkSide - 1));
}

using GateId = std::uint32_t;
inline constexpr GateId kNoGate = UINT32_MAX;

enum class GateKind : std::uint8_t { Border, LinkEntrance, LinkExit };

// A node where a route may leave or enter its chunk.
struct Gate {
  std::int16_t x = 0, y = 0;
  GateKind kind = GateKind::Border;
  std::uint8_t part = 0;
  std::uint16_t link = 0;
  GateId partner = kNoGate;  // across the border, or at the link's other end
  Cost crossing = 0;         // to the partner

  Cell node() const { return {x, y}; }
};

// A part is a set of nodes that are connected within the chunk. They count from 1.
struct Chunk {
  // A chunk's gates have consecutive ids: each side's, in the order of kSteps, then link ends.
  GateId first_gate = 0;
  std::uint16_t gate_count = 0;
  std::uint8_t part_count = 0;
  std::uint8_t even_factor = 0;  // if every node is open at one factor; then two tables are empty
  std::uint32_t first_between = 0;          // its [gate][gate] costs in the graph's table
  std::vector<LocalCost> fields;            // [node][gate]
  std::vector<std::uint8_t> parts;          // [node], 0 where closed
  std::array<std::uint16_t, 4> passages{};  // a bit for each node of a side that can be crossed
  std::array<std::uint8_t, 5> side_starts{};
  std::uint16_t gate_capacity = 0;

  int part_at(int local) const { return parts.empty() ? part_count : parts[local]; }
  // From a node of the chunk to its gate number `index`, which is `gate`.
  Cost cost_to(Cell node, int index, const Gate& gate) const {
    if (even_factor != 0) return even_factor * octile(node, gate.node());
    return fields[local_index(node) * gate_count + index];
  }
  // The next node on the cheapest way to the gate, or `node` if there is none.
  Cell step_toward(Cell node, int index, const Gate& gate, const Lattice& lattice) const;
};

// Builds a chunk in steps of bounded work.
class ChunkBuilder {
 public:
  // Finds the parts and the gates. `link_ends` may include closed nodes, which are left out.
  Work begin(const Lattice& lattice, Cell origin, std::span<const Gate> link_ends);
  bool done() const { return measured_ >= gates_.size(); }
  // Finds the costs to the next few gates.
  Work measure();

  Chunk& chunk() { return chunk_; }
  std::span<const Gate> gates() const { return gates_; }
  std::span<const LocalCost> between() const { return between_; }

 private:
  // The chunk's nodes with a closed border.
  static constexpr int kStride = kChunkSide + 2;
  static constexpr int padded(int local) {
    return (local / kChunkSide + 1) * kStride + local % kChunkSide + 1;
  }

  void find_parts();
  void find_step_costs();
  void place_gates(const Lattice& lattice, Cell origin, int side);
  void add_gate(Gate gate);

  Chunk chunk_;
  std::vector<Gate> gates_;
  std::vector<LocalCost> between_;
  std::size_t measured_ = 0;
  std::array<std::uint8_t, kStride * kStride> factors_{};
  // To the four neighbours that come earlier in reading order; 0 where there is no step.
  std::array<std::array<std::uint8_t, 4>, kStride * kStride> step_costs_{};
};

}  // namespace tickmarch::sim::grid
