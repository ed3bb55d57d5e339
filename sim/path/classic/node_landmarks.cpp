#include "tickmarch/sim/path/classic/node_landmarks.h"

#include <algorithm>
#include <array>
#include <bit>

namespace tickmarch::sim::grid {
namespace {

constexpr int kMostGroups = 2;
constexpr std::size_t kMostBytes = std::size_t{300} << 20;  // larger maps get fewer landmarks
constexpr Cost kBuckets = 256;
static_assert(kDiagonal * maps::kMaxFactor < kBuckets);

// Each area's node with the highest remoteness.
std::vector<int> remotest(const NodeGraph& graph, const std::vector<Cost>& remoteness) {
  std::vector<int> best(graph.area_count(), -1);
  for (int node = 0; node < graph.lattice().size(); ++node) {
    if (graph.area(node) == 0) continue;
    int& rival = best[graph.area(node) - 1];
    if (rival < 0 || remoteness[node] > remoteness[rival]) rival = node;
  }
  return best;
}

}  // namespace

NodeLandmarks::NodeLandmarks(const NodeGraph& graph)
    : lattice_(graph.lattice()),
      groups_(
          std::min(kMostGroups, static_cast<int>(kMostBytes / sizeof(Lanes) / lattice_.size()))),
      costs_(static_cast<std::size_t>(lattice_.size()) * groups_) {
  std::vector<Cost> costs(lattice_.size()), remoteness(lattice_.size());
  measure(graph, remotest(graph, costs), remoteness);
  for (int landmark = 0; landmark < groups_ * kLaneCount; ++landmark) {
    measure(graph, remotest(graph, remoteness), costs);
    // The first is at one end of the longest way, or nearly. Capping the rest keeps bounds valid.
    if (landmark == 0) shift_ = static_cast<int>(std::bit_width(std::ranges::max(costs) >> 15));
    for (int node = 0; node < lattice_.size(); ++node) {
      costs_[node * groups_ + landmark / kLaneCount][landmark % kLaneCount] =
          static_cast<std::int16_t>(std::min<Cost>(costs[node] >> shift_, INT16_MAX));
      remoteness[node] = landmark == 0 ? costs[node] : std::min(remoteness[node], costs[node]);
    }
  }
}

// Dijkstra's algorithm with a ring of buckets, one for each cost. Closed nodes get 0.
void NodeLandmarks::measure(const NodeGraph& graph, const std::vector<int>& sources,
                            std::vector<Cost>& costs) {
  const Lattice& lattice = graph.lattice();
  for (int node = 0; node < lattice.size(); ++node) {
    costs[node] = lattice.factor(node) == 0 ? 0 : kNoCost;
  }
  std::array<std::vector<int>, kBuckets> buckets;
  buckets[0] = sources;
  for (const int source : sources) costs[source] = 0;
  for (Cost here = 0, last = 0; here <= last; ++here) {
    for (const int node : buckets[here % kBuckets]) {
      if (costs[node] != here) continue;
      const int factor = lattice.factor(node);
      // Most neighbours are too cheap already, which is quicker to find for all at once.
      unsigned steps = 0;
      for (int step = 0; step < 8; ++step) {
        steps |= (costs[node + lattice.index_step(step)] > here + step_length(step) ? 1U : 0U)
                 << step;
      }
      for (steps &= graph.moves(node); steps != 0; steps &= steps - 1) {
        const int step = std::countr_zero(steps), next = node + lattice.index_step(step);
        const int other = lattice.factor(next);
        const Cost cost = here + kHalfStep * (factor + other) +
                          (step_length(step) - kStraight) * std::min(factor, other);
        if (cost >= costs[next]) continue;
        costs[next] = cost;
        buckets[cost % kBuckets].push_back(next);
        last = std::max(last, cost);
      }
    }
    buckets[here % kBuckets].clear();
  }
}

}  // namespace tickmarch::sim::grid
