#include "tickmarch/sim/path/grid/landmarks.h"

#include <algorithm>

namespace tickmarch::sim::grid {
namespace {

constexpr int kFar = INT16_MAX;
// A gate that moves along its border shortens many routes by a hair. That is not worth spreading.
constexpr int kNegligible = 15;
constexpr std::uint32_t kGatesPerStep = 64;
constexpr std::uint32_t kWearOfNewConnections = 8;
constexpr std::uint32_t kLeastWearForSurvey = 32;

Bearings unknown_bearings() {
  Bearings bearings{};
  bearings.groups.fill(all_lanes(kFar));
  return bearings;
}

}  // namespace

Bearings Landmarks::farther(const Bearings& bearings, Cost by) const {
  const Cost scaled = std::min<Cost>((by + (1U << shift_) - 1) >> shift_, kFar);
  const Lanes added = all_lanes(static_cast<int>(scaled));
  Bearings result = bearings;
  for (Lanes& group : result.groups) group = lane_min(group, all_lanes(kFar) - added) + added;
  return result;
}

Bearings Landmarks::at(Cell node) const {
  Bearings least = unknown_bearings();
  graph_.for_gates_from(node, [&](GateId gate, Cost cost) {
    const Bearings through = farther(bearings_[gate], cost);
    for (int i = 0; i < kLandmarkGroups; ++i) {
      least.groups[i] = lane_min(least.groups[i], through.groups[i]);
    }
  });
  return least;
}

void Landmarks::forget(ChunkId chunk, bool connections_changed) {
  if (first_survey_) return;
  bearings_.resize(graph_.gate_limit(), unknown_bearings());
  queued_.resize(graph_.gate_limit());
  const Chunk& rebuilt = graph_.chunk(chunk);
  for (GateId gate = rebuilt.first_gate; gate < rebuilt.first_gate + rebuilt.gate_count; ++gate) {
    bearings_[gate] = unknown_bearings();
    queue_for_mending(gate);
  }
  wear_ += connections_changed ? kWearOfNewConnections : 1;
  if (phase_ != Phase::Done) {
    begin_round();
  } else if (wear_ >= std::max(kLeastWearForSurvey, graph_.chunk_count() / 4)) {
    wear_ = 0;
    round_ = -1;
    begin_round();
  }
}

Work Landmarks::step() {
  if (next_to_mend_ < to_mend_.size()) return mend();
  if (phase_ == Phase::Choose) return choose();
  if (phase_ == Phase::Seed) return seed();
  return phase_ == Phase::Measure ? measure() : write();
}

void Landmarks::queue_for_mending(GateId gate) {
  if (queued_[gate]) return;
  queued_[gate] = true;
  to_mend_.push_back(gate);
}

void Landmarks::lower(GateId gate, const Bearings& limit) {
  Bearings& bearings = bearings_[gate];
  Lanes excess{};
  for (int i = 0; i < kLandmarkGroups; ++i) {
    excess = lane_max(excess, bearings.groups[i] - limit.groups[i]);
  }
  if (largest_lane(excess) <= kNegligible >> shift_) return;
  for (int i = 0; i < kLandmarkGroups; ++i) {
    bearings.groups[i] = lane_min(bearings.groups[i], limit.groups[i]);
  }
  queue_for_mending(gate);
}

// Links count as two-way here and in the survey, which can only lower a bound.
Work Landmarks::mend() {
  const GateId id = to_mend_[next_to_mend_++];
  Work work = 3;
  if (graph_.in_use(id)) {
    const Gate& gate = graph_.gate(id);
    if (gate.partner != kNoGate) {
      lower(id, farther(bearings_[gate.partner], gate.crossing));
      lower(gate.partner, farther(bearings_[id], gate.crossing));
    }
    graph_.for_gates_beside(id, [&](GateId other, Cost cost) {
      lower(other, farther(bearings_[id], cost));
      ++work;
    });
  }
  queued_[id] = false;
  if (2 * next_to_mend_ >= to_mend_.size()) {
    to_mend_.erase(to_mend_.begin(), to_mend_.begin() + static_cast<std::ptrdiff_t>(next_to_mend_));
    next_to_mend_ = 0;
  }
  return work;
}

void Landmarks::begin_round() {
  phase_ = Phase::Choose;
  cursor_ = 0;
  open_.clear();
}

// Each region's next landmark is its gate that is farthest from those chosen so far.
Work Landmarks::choose() {
  if (first_survey_ && bearings_.empty()) {
    bearings_.reserve(2 * std::size_t{graph_.gate_limit()});  // for the gates that edits will add
    bearings_.resize(graph_.gate_limit(), unknown_bearings());
  }
  if (cursor_ == 0) {
    candidates_.assign(regions_.count() + 1, {});
    costs_.resize(graph_.gate_limit());
  }
  std::array<Lanes, kLandmarkGroups> ignored{};
  for (int i = std::max(round_, 1); i < kLandmarks; ++i) {
    ignored[i / kLaneCount][i % kLaneCount] = kFar;
  }
  for (const GateId end = std::min(cursor_ + kGatesPerStep, graph_.gate_limit()); cursor_ < end;
       ++cursor_) {
    costs_[cursor_] = kNoCost;
    if (!graph_.in_use(cursor_)) continue;
    Lanes nearest = all_lanes(kFar);
    for (int i = 0; i < kLandmarkGroups; ++i) {
      nearest = lane_min(nearest, bearings_[cursor_].groups[i] | ignored[i]);
    }
    const int remoteness = -largest_lane(-nearest);
    const Gate& gate = graph_.gate(cursor_);
    Candidate& best = candidates_[regions_.of_part(graph_.chunk_of(gate.node()), gate.part)];
    if (remoteness > best.remoteness) best = {remoteness, cursor_};
  }
  if (cursor_ == graph_.gate_limit()) {
    phase_ = Phase::Seed;
    cursor_ = 0;
  }
  return kGatesPerStep;
}

Work Landmarks::seed() {
  if (const GateId gate = candidates_[cursor_].gate; gate != kNoGate) {
    costs_[gate] = 0;
    open_.push(heap_key(0, gate));
  }
  if (++cursor_ == candidates_.size()) {
    phase_ = Phase::Measure;
    cursor_ = 0;
  }
  return 1;
}

Work Landmarks::measure() {
  if (open_.empty()) {
    phase_ = Phase::Write;
    if (first_survey_ && round_ < 0) {
      Cost farthest = 0;
      for (const Cost cost : costs_) farthest = std::max(farthest, cost == kNoCost ? 0 : cost);
      while (farthest >> shift_ > kFar / 2) ++shift_;  // no two gates are over twice as far apart
    }
    return 1;
  }
  const std::uint64_t key = open_.pop();
  const GateId id = index_of(key);
  const Cost here = priority_of(key);
  Work work = 4;
  if (here != costs_[id]) return work;
  const auto relax = [&](GateId next, Cost cost) {
    if (here + cost >= costs_[next]) return;
    costs_[next] = here + cost;
    open_.push(heap_key(here + cost, next));
    work += 2;
  };
  const Gate& gate = graph_.gate(id);
  if (gate.partner != kNoGate) relax(gate.partner, gate.crossing);
  graph_.for_gates_beside(id, relax);
  return work + graph_.chunk_at(gate.node()).gate_count / 2;
}

Work Landmarks::write() {
  const int landmark = std::max(round_, 0);
  for (const GateId end = std::min(cursor_ + kGatesPerStep, graph_.gate_limit()); cursor_ < end;
       ++cursor_) {
    bearings_[cursor_].groups[landmark / kLaneCount][landmark % kLaneCount] =
        static_cast<std::int16_t>(std::min<Cost>(costs_[cursor_] >> shift_, kFar));
  }
  half_written_ = cursor_ < graph_.gate_limit();
  if (!half_written_) {
    begin_round();
    if (++round_ == kLandmarks) {
      phase_ = Phase::Done;
      first_survey_ = false;
    }
  }
  return kGatesPerStep / 2;
}

std::size_t Landmarks::memory_bytes() const {
  return bearings_.size() * sizeof(Bearings) + costs_.capacity() * sizeof(Cost) +
         candidates_.capacity() * sizeof(Candidate) + to_mend_.capacity() * sizeof(GateId);
}

}  // namespace tickmarch::sim::grid
