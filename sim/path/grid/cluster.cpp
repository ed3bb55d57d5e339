#include "tickmarch/sim/path/grid/cluster.h"

#include <algorithm>
#include <bit>

#include "tickmarch/sim/path/common/simd.h"

namespace tickmarch::sim::grid {
namespace {

constexpr int kWidestGate = 8;  // a wider passage gets two, so no route is bent far to reach one
constexpr Work kLayoutWork = 500;
constexpr Work kSweepWork = 250;
constexpr std::array<int, 4> kEarlierSteps = {2, 6, 3, 7};

constexpr bool same_chunk(Cell a, Cell b) {
  return ((a.x ^ b.x) | (a.y ^ b.y)) >> kChunkShift == 0;
}

constexpr Cell on_side(Cell origin, int side, int along) {
  const int edge = side < 2 ? kChunkSide - 1 : 0;
  return side % 2 == 0 ? Cell{origin.x + edge, origin.y + along}
                       : Cell{origin.x + along, origin.y + edge};
}

}  // namespace

Cell Chunk::step_toward(Cell node, int index, const Gate& gate, const Lattice& lattice) const {
  if (even_factor != 0) return toward(node, gate.node());
  const int at = lattice.index(node);
  const Cost here = cost_to(node, index, gate);
  for (unsigned moves = lattice.moves(at); moves != 0; moves &= moves - 1) {
    const int step = std::countr_zero(moves);
    const Cell next = stepped(node, step);
    if (!same_chunk(node, next)) continue;
    const int factor = lattice.factor(at + lattice.index_step(step));
    if (cost_to(next, index, gate) + mean_step_cost(step, lattice.factor(at), factor) == here) {
      return next;
    }
  }
  return node;
}

Work ChunkBuilder::begin(const Lattice& lattice, Cell origin, std::span<const Gate> link_ends) {
  gates_.clear();
  measured_ = 0;
  bool even = true;
  for (int local = 0; local < kChunkNodes; ++local) {
    const Cell node{origin.x + local % kChunkSide, origin.y + local / kChunkSide};
    factors_[padded(local)] = static_cast<std::uint8_t>(lattice.factor(node));
    even = even && factors_[padded(local)] == factors_[padded(0)];
  }
  chunk_.even_factor = even ? factors_[padded(0)] : 0;
  chunk_.part_count = chunk_.even_factor != 0 ? 1 : 0;
  chunk_.parts.clear();
  if (!even) {
    find_parts();
    find_step_costs();
  }
  for (int side = 0; side < 4; ++side) {
    place_gates(lattice, origin, side);
    chunk_.side_starts[side + 1] = static_cast<std::uint8_t>(gates_.size());
  }
  for (const Gate& end : link_ends) {
    if (lattice.factor(end.node()) != 0) add_gate(end);
  }
  chunk_.gate_count = static_cast<std::uint16_t>(gates_.size());
  between_.resize(gates_.size() * gates_.size());
  chunk_.fields.resize(even ? 0 : gates_.size() * kChunkNodes);
  return (even ? kLayoutWork / 4 : kLayoutWork) + static_cast<Work>(link_ends.size());
}

void ChunkBuilder::find_parts() {
  std::array<std::uint8_t, kStride * kStride> parts{};
  std::array<int, kChunkNodes> stack{};
  chunk_.parts.resize(kChunkNodes);
  for (int local = 0; local < kChunkNodes; ++local) {
    const int seed = padded(local);
    if (factors_[seed] != 0 && parts[seed] == 0) {
      parts[seed] = ++chunk_.part_count;
      stack[0] = seed;
      for (int size = 1; size > 0;) {
        const int at = stack[--size];
        for (const int next : {at + 1, at - 1, at + kStride, at - kStride}) {
          if (factors_[next] == 0 || parts[next] != 0) continue;
          parts[next] = chunk_.part_count;
          stack[size++] = next;
        }
      }
    }
    chunk_.parts[local] = parts[seed];
  }
}

void ChunkBuilder::find_step_costs() {
  for (int local = 0; local < kChunkNodes; ++local) {
    const int at = padded(local);
    for (int i = 0; i < 4; ++i) {
      const Cell step = kSteps[kEarlierSteps[i]];
      const int there = factors_[at + step.y * kStride + step.x];
      const bool allowed = factors_[at] != 0 && there != 0 && factors_[at + step.x] != 0 &&
                           factors_[at + step.y * kStride] != 0;
      step_costs_[at][i] = static_cast<std::uint8_t>(
          allowed ? mean_step_cost(kEarlierSteps[i], factors_[at], there) : 0);
    }
  }
}

// Each run of equally cheap crossings gets a gate in its middle, unless it is a narrow one beside a
// cheaper. The chunk across the border sees the same costs, so it puts its gates opposite these.
void ChunkBuilder::place_gates(const Lattice& lattice, Cell origin, int side) {
  std::array<Cost, kChunkSide> crossings{};
  unsigned passages = 0;
  for (int along = 0; along < kChunkSide; ++along) {
    const Cell node = on_side(origin, side, along);
    const int here = lattice.factor(node), there = lattice.factor(stepped(node, side));
    const bool open = here != 0 && there != 0;
    crossings[along] = open ? mean_step_cost(side, here, there) : kNoCost;
    passages |= (open ? 1U : 0U) << along;
  }
  chunk_.passages[side] = static_cast<std::uint16_t>(passages);
  for (int low = 0, end = 0; low < kChunkSide; low = end) {
    const Cost crossing = crossings[low];
    while (end < kChunkSide && crossings[end] == crossing) ++end;
    const bool beside_cheaper = (low > 0 && crossings[low - 1] < crossing) ||
                                (end < kChunkSide && crossings[end] < crossing);
    if (crossing == kNoCost || (beside_cheaper && end - low < kWidestGate / 2)) continue;
    const int count = end - low > kWidestGate ? 2 : 1;
    for (int i = 0; i < count; ++i) {
      const Cell node = on_side(origin, side, low + (end - low) * (2 * i + 1) / (2 * count));
      add_gate({.x = static_cast<std::int16_t>(node.x),
                .y = static_cast<std::int16_t>(node.y),
                .crossing = crossing});
    }
  }
}

void ChunkBuilder::add_gate(Gate gate) {
  gate.part = static_cast<std::uint8_t>(chunk_.part_at(local_index(gate.node())));
  gates_.push_back(gate);
}

// Sweeps forward and back until nothing improves, for eight gates at once. That takes a fraction
// of the time of eight searches.
Work ChunkBuilder::measure() {
  const int total = chunk_.gate_count, first = static_cast<int>(measured_);
  const int count = std::min(kLaneCount, total - first);
  measured_ += count;
  Work work = count * total / 4;
  if (chunk_.even_factor == 0) {
    constexpr std::array<int, 4> kOffsets = {1, kStride + 1, kStride, kStride - 1};
    std::array<Lanes, kStride * kStride> costs;
    costs.fill(all_lanes(kNoWay));
    for (int i = 0; i < count; ++i) costs[padded(local_index(gates_[first + i].node()))][i] = 0;
    for (Lanes gain = all_lanes(1); largest_lane(gain) > 0; work += kSweepWork) {
      gain = Lanes{};
      const auto improve = [&](int at, int direction) {
        Lanes best = costs[at];
        for (int i = 0; i < 4; ++i) {
          const int from = at - direction * kOffsets[i];
          const int step = step_costs_[std::max(at, from)][i];
          if (step != 0) best = lane_min(best, costs[from] + all_lanes(step));
        }
        gain = lane_max(gain, costs[at] - best);
        costs[at] = best;
      };
      for (int at = padded(0); at <= padded(kChunkNodes - 1); ++at) improve(at, 1);
      for (int at = padded(kChunkNodes - 1); at >= padded(0); --at) improve(at, -1);
    }
    for (int local = 0; local < kChunkNodes; ++local) {
      for (int i = 0; i < count; ++i) {
        chunk_.fields[local * total + first + i] = costs[padded(local)][i];
      }
    }
    work += kSweepWork;
  }
  for (int from = 0; from < total; ++from) {
    for (int to = first; to < first + count; ++to) {
      between_[from * total + to] =
          static_cast<LocalCost>(chunk_.cost_to(gates_[from].node(), to, gates_[to]));
    }
  }
  return work;
}

}  // namespace tickmarch::sim::grid
