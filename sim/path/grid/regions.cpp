#include "tickmarch/sim/path/grid/regions.h"

#include <algorithm>

namespace tickmarch::sim::grid {
namespace {

constexpr int kMaxParts = kChunkNodes / 2;

bool every_run_meets(unsigned runs, unsigned other) {
  while (runs != 0) {
    const unsigned rest = runs & (runs + (runs & -runs));  // the carry clears the lowest run
    if (((runs ^ rest) & other) == 0) return false;
    runs = rest;
  }
  return true;
}

}  // namespace

bool Regions::carry_over(ChunkId id, const Chunk& old) {
  const Chunk& now = graph_.chunk(id);
  bool same = now.part_count == old.part_count && graph_.link_ends(id).empty();
  for (int side = 0; side < 4; ++side) {
    same = same && every_run_meets(old.passages[side], now.passages[side]) &&
           every_run_meets(now.passages[side], old.passages[side]);
  }
  std::array<int, kMaxParts + 1> was{}, becomes{};
  std::array<Region, kMaxParts + 1> inherited{};
  for (int local = 0; local < kChunkNodes; ++local) {
    const int before = old.part_at(local), after = now.part_at(local);
    if (before == 0 || after == 0 || was[after] == before) continue;
    same = same && was[after] == 0 && becomes[before] == 0;
    was[after] = before;
    becomes[before] = after;
    inherited[after] = of_part(id, before);
  }
  labels_[id].resize(now.part_count);
  for (int part = 1; part <= now.part_count; ++part) {
    same = same && was[part] != 0;
    labels_[id][part - 1][live_] = inherited[part];
  }
  return same;
}

void Regions::restart() {
  phase_ = Phase::Erase;
  cursor_ = 0;
  frontier_.clear();
  hops_.clear();
  tables_[1 - live_].count = 0;
}

Work Regions::step() {
  if (!frontier_.empty()) return flood();
  Table& table = tables_[1 - live_];
  const auto next_phase = [&](Phase phase) {
    phase_ = phase;
    cursor_ = 0;
  };
  if (phase_ == Phase::Erase) {
    for (auto& labels : labels_[cursor_]) labels[1 - live_] = 0;
    if (++cursor_ == graph_.chunk_count()) next_phase(Phase::FloodLinks);
  } else if (phase_ == Phase::FloodLinks && cursor_ < 2 * graph_.links().size()) {
    const std::array<GateId, 2> ends = graph_.links()[cursor_ / 2].gates;
    const std::uint32_t end = cursor_++ % 2;
    if (ends[0] == kNoGate || ends[1] == kNoGate) return 1;
    seed(part_of(ends[end]));
    if (end == 1) hops_.emplace_back(draft(part_of(ends[0])), draft(part_of(ends[1])));
  } else if (phase_ == Phase::FloodLinks) {
    std::ranges::sort(hops_);
    table.linked = table.count;
    table.reach = BitRows(static_cast<int>(table.linked), static_cast<int>(table.linked));
    next_phase(Phase::FloodRest);
    return 1 + 8 * static_cast<Work>(hops_.size());
  } else if (phase_ == Phase::FloodRest && cursor_ < graph_.chunk_count()) {
    const int parts = graph_.chunk(cursor_).part_count;
    for (int part = 1; part <= parts && frontier_.empty(); ++part) seed({cursor_, part});
    if (frontier_.empty()) ++cursor_;
  } else if (phase_ == Phase::FloodRest) {
    next_phase(Phase::Connect);
  } else if (cursor_ < table.linked) {
    return connect(++cursor_);
  } else {
    live_ = 1 - live_;
    next_phase(Phase::Done);
  }
  return 1;
}

Regions::Part Regions::part_of(GateId gate) const {
  return {graph_.chunk_of(graph_.gate(gate).node()), graph_.gate(gate).part};
}

void Regions::seed(Part part) {
  if (draft(part) != 0) return;
  draft(part) = ++tables_[1 - live_].count;
  frontier_.push_back(part);
}

Work Regions::flood() {
  const Part part = frontier_.back();
  frontier_.pop_back();
  const Chunk& chunk = graph_.chunk(part.chunk);
  for (int i = 0; i < chunk.side_starts[4]; ++i) {
    const Gate& gate = graph_.gate(chunk.first_gate + i);
    if (gate.part != part.number) continue;
    const Part beyond = part_of(gate.partner);
    if (draft(beyond) != 0) continue;
    draft(beyond) = draft(part);
    frontier_.push_back(beyond);
  }
  return 2 + chunk.side_starts[4];
}

Work Regions::connect(Region from) {
  BitRows& reach = tables_[1 - live_].reach;
  const int row = static_cast<int>(from - 1);
  Work work = 0;
  reached_.assign(1, from);
  reach.set(row, row, true);
  for (std::size_t i = 0; i < reached_.size(); ++i, work += 4) {
    const Region here = reached_[i];
    for (auto hop = std::ranges::lower_bound(hops_, std::pair(here, Region{0}));
         hop != hops_.end() && hop->first == here; ++hop, ++work) {
      const int column = static_cast<int>(hop->second - 1);
      if (reach.at(column, row)) continue;
      reach.set(column, row, true);
      reached_.push_back(hop->second);
    }
  }
  return work;
}

std::size_t Regions::memory_bytes() const {
  std::size_t bytes = tables_[0].reach.memory_bytes() + tables_[1].reach.memory_bytes();
  for (const auto& labels : labels_) {
    bytes += sizeof(decltype(labels_)::value_type) + labels.capacity() * 2 * sizeof(Region);
  }
  return bytes;
}

}  // namespace tickmarch::sim::grid
