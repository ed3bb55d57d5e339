#include "tickmarch/sim/path/grid/gate_search.h"

#include <algorithm>

namespace tickmarch::sim::grid {
namespace {

// Estimates are raised by one part in this. Of the many routes that are nearly as good as the
// best, the search then follows one instead of trying all.
constexpr Cost kGreed = 16;
constexpr Work kExpandWork = 8, kPushWork = 2;

}  // namespace

void GateSearch::begin(const Hierarchy& hierarchy, Cell goal) {
  hierarchy_ = &hierarchy;
  goal_ = goal;
  if (visit_ > UINT32_MAX - 4) {
    visit_ = 0;
    states_.clear();
    chunks_.clear();
  }
  visit_ += 2;
  const GateGraph& graph = hierarchy.graph();
  if (states_.size() < graph.gate_limit()) states_.resize(graph.gate_limit());
  if (chunks_.size() < graph.chunk_count()) chunks_.resize(graph.chunk_count());
  open_.clear();
  sources_.clear();
  unreached_ = 0;
  enough_ = 0;
  use_landmarks_ = hierarchy.landmarks().valid();
}

std::uint32_t GateSearch::add_source(Cell node, Work& work) {
  const GateGraph& graph = hierarchy_->graph();
  ChunkState& chunk = chunks_[graph.chunk_of(node)];
  if (chunk.visit != visit_) chunk = {visit_, kNone};
  int looks = 0;
  for (auto i = chunk.first_source; i != kNone; i = sources_[i].next_in_chunk, ++looks) {
    if (sources_[i].node != node) continue;
    work += looks / 4;
    return i;
  }
  work += looks / 4 + 10 + 2 * graph.chunk_at(node).gate_count;

  const Bearings bearings = hierarchy_->landmarks().at(node);
  if (sources_.empty()) {
    bearings_ = {bearings, bearings};
    bounds_ = {node, node};
  }
  bearings_.include(bearings);
  bounds_ = including(bounds_, node);
  sources_.push_back({.node = node, .next_in_chunk = chunk.first_source});
  chunk.first_source = static_cast<std::uint32_t>(sources_.size() - 1);
  ++unreached_;

  if (graph.chunk_of(node) == graph.chunk_of(goal_)) {
    const Chunk& home = graph.chunk_at(node);
    graph.for_gates_from(node, [&](GateId gate, Cost cost) {
      const auto index = static_cast<int>(gate - home.first_gate);
      const Cost onward = home.cost_to(goal_, index, graph.gate(gate));
      if (onward != kNoWay) offer(sources_.back(), cost + onward, kNoGate);
    });
  }
  return chunk.first_source;
}

Work GateSearch::launch() {
  const GateGraph& graph = hierarchy_->graph();
  work_ = 10 + static_cast<Work>(graph.links().size());
  to_first_link_ = kNoCost;
  for (const GateGraph::Link& link : graph.links()) {
    const Cost walk = octile(link.nodes[0], bounds_) * hierarchy_->walls().least_factor();
    to_first_link_ = std::min(to_first_link_, walk + link.exact.cost);
  }
  graph.for_gates_from(goal_, [&](GateId gate, Cost cost) { relax(gate, cost, kNoGate); });
  return work_;
}

inline Cost GateSearch::estimate(GateId gate) const {
  const Cost walk =
      octile(hierarchy_->graph().gate(gate).node(), bounds_) * hierarchy_->walls().least_factor();
  Cost least = std::min(walk, to_first_link_);
  if (use_landmarks_) least = std::max(least, hierarchy_->landmarks().lower_bound(gate, bearings_));
  return least + least / kGreed;
}

inline void GateSearch::relax(GateId gate, Cost cost, GateId parent) {
  State& state = states_[gate];
  if (state.visit < visit_) {
    state.visit = visit_;
    state.estimate_or_note = estimate(gate);
  } else if (state.visit != visit_ || state.cost <= cost) {
    return;
  }
  state.cost = cost;
  state.parent = parent;
  open_.push(heap_key(cost + state.estimate_or_note, gate));
  work_ += kPushWork;
}

void GateSearch::offer(Source& source, Cost cost, GateId via) {
  if (cost >= source.cost) return;
  if (source.cost == kNoCost) --unreached_;
  source.cost = cost;
  source.via = via;
  enough_ = sources_.size() == 1 ? cost : std::max(enough_, cost);
}

// A gate is expanded by crossing it, and going on to every gate of the chunk beyond.
Work GateSearch::step() {
  const GateId id = index_of(open_.pop());
  State& state = states_[id];
  if (state.visit != visit_) return kPushWork;
  state.visit = visit_ + 1;
  state.estimate_or_note = kNone;
  const GateGraph& graph = hierarchy_->graph();
  const Gate& gate = graph.gate(id);
  if (gate.partner == kNoGate || gate.kind == GateKind::LinkEntrance) return kPushWork;

  work_ = kExpandWork;
  const Cost entered = state.cost + gate.crossing;
  states_[gate.partner].visit = visit_ + 1;  // crossing straight back gains nothing
  graph.for_gates_beside(gate.partner,
                         [&](GateId next, Cost cost) { relax(next, entered + cost, id); });

  const Gate& entry = graph.gate(gate.partner);
  const ChunkId beyond = graph.chunk_of(entry.node());
  const Chunk& chunk = graph.chunk(beyond);
  if (chunks_[beyond].visit == visit_) {
    const auto index = static_cast<int>(gate.partner - chunk.first_gate);
    for (auto i = chunks_[beyond].first_source; i != kNone; i = sources_[i].next_in_chunk) {
      const Cost cost = chunk.cost_to(sources_[i].node, index, entry);
      if (cost != kNoWay) offer(sources_[i], entered + cost, id);
      ++work_;
    }
  }
  return work_ + chunk.gate_count / 2;
}

}  // namespace tickmarch::sim::grid
