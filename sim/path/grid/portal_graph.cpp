#include "tickmarch/sim/path/grid/portal_graph.h"

#include <algorithm>
#include <tuple>

namespace tickmarch::sim::grid {
namespace {

int end_of(const Gate& gate) { return gate.kind == GateKind::LinkExit ? 1 : 0; }

}  // namespace

GateGraph::GateGraph(const Lattice& lattice, std::span<const maps::Link> links)
    : across_((lattice.width() + kChunkSide - 1) / kChunkSide),
      down_((lattice.height() + kChunkSide - 1) / kChunkSide),
      chunks_(static_cast<std::size_t>(across_) * down_) {
  for (const maps::Link& link : links) {
    const Link placed{link, {lattice.link_node(link.from.at), lattice.link_node(link.to.at)}};
    for (const int end : {0, 1}) {
      link_ends_.push_back({.x = static_cast<std::int16_t>(placed.nodes[end].x),
                            .y = static_cast<std::int16_t>(placed.nodes[end].y),
                            .kind = end == 0 ? GateKind::LinkEntrance : GateKind::LinkExit,
                            .link = static_cast<std::uint16_t>(links_.size()),
                            .crossing = static_cast<Cost>(link.cost)});
    }
    links_.push_back(placed);
  }
  std::ranges::sort(link_ends_, {}, [&](const Gate& end) {
    return std::tuple(chunk_of(end.node()), end.link, end.kind);
  });
}

std::span<const Gate> GateGraph::link_ends(ChunkId id) const {
  const auto home = [&](const Gate& end) { return chunk_of(end.node()); };
  return {std::ranges::lower_bound(link_ends_, id, {}, home),
          std::ranges::upper_bound(link_ends_, id, {}, home)};
}

void GateGraph::replace(ChunkId id, ChunkBuilder& builder) {
  Chunk &chunk = chunks_[id], &built = builder.chunk();
  const std::span<const Gate> gates = builder.gates();
  retire_gates(chunk);
  built.first_gate = chunk.first_gate;
  built.first_between = chunk.first_between;
  built.gate_capacity = chunk.gate_capacity;
  if (built.gate_count > built.gate_capacity) {
    // Doubling bounds the ids that a chunk can ever leave behind.
    built.first_gate = gate_limit();
    built.gate_capacity =
        static_cast<std::uint16_t>(std::max<int>(built.gate_count, 2 * built.gate_capacity));
    gates_.resize(gates_.size() + built.gate_capacity);
    built.first_between = static_cast<std::uint32_t>(between_.size());
    between_.resize(between_.size() + squared(built.gate_capacity));
  }
  std::ranges::copy(builder.between(), between_.begin() + built.first_between);
  std::swap(chunk, built);
  std::ranges::copy(gates, gates_.begin() + chunk.first_gate);

  for (int side = 0; side < 4; ++side) {
    const int count = chunk.side_starts[side + 1] - chunk.side_starts[side];
    if (count == 0) continue;
    const Chunk& neighbour = chunk_at(stepped(origin(id), side, kChunkSide));
    const int facing = (side + 2) % 4;
    // If they disagree, the neighbour is still to be rebuilt, and will join up then.
    if (neighbour.side_starts[facing + 1] - neighbour.side_starts[facing] != count) continue;
    for (int i = 0; i < count; ++i) {
      join(chunk.first_gate + chunk.side_starts[side] + i,
           neighbour.first_gate + neighbour.side_starts[facing] + i);
    }
  }
  for (int i = chunk.side_starts[4]; i < chunk.gate_count; ++i) {
    std::array<GateId, 2>& ends = links_[gates[i].link].gates;
    ends[end_of(gates[i])] = chunk.first_gate + i;
    if (ends[0] != kNoGate && ends[1] != kNoGate) join(ends[0], ends[1]);
  }
}

void GateGraph::join(GateId a, GateId b) {
  gates_[a].partner = b;
  gates_[b].partner = a;
}

void GateGraph::retire_gates(const Chunk& chunk) {
  for (GateId id = chunk.first_gate; id < chunk.first_gate + chunk.gate_count; ++id) {
    Gate& old = gates_[id];
    if (old.partner != kNoGate) gates_[old.partner].partner = kNoGate;
    if (old.kind != GateKind::Border) links_[old.link].gates[end_of(old)] = kNoGate;
    old = {};
  }
}

std::size_t GateGraph::memory_bytes() const {
  std::size_t bytes = chunks_.capacity() * sizeof(Chunk) + gates_.size() * sizeof(Gate) +
                      between_.size() * sizeof(LocalCost);
  for (const Chunk& chunk : chunks_) {
    bytes += chunk.fields.capacity() * sizeof(LocalCost) + chunk.parts.capacity();
  }
  return bytes;
}

}  // namespace tickmarch::sim::grid
