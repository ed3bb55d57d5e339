#include "tickmarch/sim/path/grid/portal_search.h"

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
  if (visit_ == UINT32_MAX) {
    visit_ = 0;
    chunks_.clear();
  }
  ++visit_;
  states_.clear();
  const GateGraph& graph = hierarchy.graph();

  if (chunks_.size() < graph.chunk_count()) chunks_.resize(graph.chunk_count());
  open_.clear();
  sources_.clear();
  unreached_ = 0;
  enough_ = 0;
  use_landmarks_ = hierarchy.landmarks().valid();
}

inline GateSearch::ChunkState& GateSearch::enter(ChunkId chunk) {
  ChunkState& state = chunks_[chunk];
  if (state.visit == visit_) return state;
  const Chunk& gates = hierarchy_->graph().chunk(chunk);
  state = {visit_, kNone, static_cast<std::uint32_t>(states_.size()) - gates.first_gate};
  states_.resize(states_.size() + gates.gate_count);
  return state;
}

bool GateSearch::expanded(GateId gate) const {
  const GateGraph& graph = hierarchy_->graph();
  return graph.in_use(gate) && chunks_[graph.chunk_of(graph.gate(gate).node())].visit == visit_ &&
         states_[state_index(gate)].status == Status::Closed;
}

std::uint32_t GateSearch::add_source(Cell node, Work& work) {
  const GateGraph& graph = hierarchy_->graph();
  ChunkState& chunk = enter(graph.chunk_of(node));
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
  const std::uint32_t offset = enter(graph.chunk_of(goal_)).state_offset;
  graph.for_gates_from(
      goal_, [&](GateId gate, Cost cost) { relax(gate, states_[gate + offset], cost, kNoGate); });
  return work_;
}

inline Cost GateSearch::estimate(GateId gate) const {
  const Cost walk =
      octile(hierarchy_->graph().gate(gate).node(), bounds_) * hierarchy_->walls().least_factor();
  Cost least = std::min(walk, to_first_link_);
  if (use_landmarks_) least = std::max(least, hierarchy_->landmarks().lower_bound(gate, bearings_));
  return least + least / kGreed;
}

inline void GateSearch::relax(GateId gate, State& state, Cost cost, GateId parent) {
  if (state.status == Status::Unseen) {
    state.status = Status::Open;
    state.estimate_or_note = estimate(gate);
  } else if (state.status == Status::Closed || state.cost <= cost) {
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
  State& state = states_[state_index(id)];
  if (state.status != Status::Open) return kPushWork;
  state.status = Status::Closed;
  state.estimate_or_note = kNone;
  const GateGraph& graph = hierarchy_->graph();
  const Gate& gate = graph.gate(id);
  if (gate.partner == kNoGate || gate.kind == GateKind::LinkEntrance) return kPushWork;

  work_ = kExpandWork;
  const Cost entered = state.cost + gate.crossing;
  const Gate& entry = graph.gate(gate.partner);
  const ChunkId beyond = graph.chunk_of(entry.node());
  const std::uint32_t offset = enter(beyond).state_offset;
  states_[gate.partner + offset].status = Status::Closed;  // crossing straight back gains nothing
  graph.for_gates_beside(gate.partner, [&](GateId next, Cost cost) {
    relax(next, states_[next + offset], entered + cost, id);
  });

  const Chunk& chunk = graph.chunk(beyond);
  const auto index = static_cast<int>(gate.partner - chunk.first_gate);
  for (auto i = chunks_[beyond].first_source; i != kNone; i = sources_[i].next_in_chunk) {
    const Cost cost = chunk.cost_to(sources_[i].node, index, entry);
    if (cost != kNoWay) offer(sources_[i], entered + cost, id);
    ++work_;
  }
  return work_ + chunk.gate_count / 2;
}

}  // namespace tickmarch::sim::grid
