// A* over one place for each cell and floor, for short walks. It asks the navigator only about
// straight lines, so it works on any graph, and also while that is being repaired. The caller takes
// the places one by one, and decides when to stop. With an estimate of 0 it is Dijkstra's
// algorithm.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "tickmarch/sim/path/navigator.h"

namespace tickmarch::sim {

class CellSearch {
 public:
  struct Progress;
  struct Reached {
    Place place;
    std::int64_t cost;
  };
  struct Query {
    Place from;
    std::int64_t limit = 0;  // on a place's cost plus its estimate
    // A lower bound on the rest of the walk from a point. It must outlive the search.
    const std::function<std::int64_t(Vec2)>* estimate = nullptr;
    // The search keeps out of this circle.
    Vec2 avoid;
    Coord avoid_radius = 0;
  };
  struct Step : Reached {
    std::int64_t estimate;
  };

  // Keeps references to the navigator and the links. `radius` is the profile's.
  CellSearch(const Navigator& navigator, ProfileId profile, Coord radius,
             std::span<const maps::Link> links);

  void begin(const Query& query);
  // A search can be put away, and taken up by another with the same profile, links and query.
  Progress suspend();
  void resume(const Query& query, Progress progress);
  // The search does not go on from the place that next() returned last.
  void prune() { unexpanded_ = kNoNode; }
  // The place with the least cost plus estimate that has not been returned yet.
  std::optional<Step> next();
  Work work() const { return work_; }  // since begin() or resume()

  // The search's point in that cell. It lies in the middle of any gap that the unit just fits.
  Vec2 point_in(Cell cell) const { return {cell.x * kCell + offset_, cell.y * kCell + offset_}; }

 private:
  static constexpr std::uint32_t kNoNode = UINT32_MAX;

  struct Node : Step {
    std::uint32_t same_bucket;  // the next node of its hash bucket
    bool closed;

    static void fields(auto& self, auto& archive) {
      archive(self.place, self.cost, self.estimate, self.same_bucket, self.closed);
    }
  };

  std::size_t bucket_of(Vec2 at) const;
  std::uint32_t find(Place place) const;
  std::uint32_t add(Place place);
  void expand(Reached here);
  // Steps from an arbitrary place to the nodes around it.
  void join(Place from, std::int64_t cost);
  void walk(Place from, Cell cell, std::int64_t so_far);

  const Navigator& navigator_;
  ProfileId profile_;
  Coord offset_;
  std::vector<const maps::Link*> links_;  // sorted by the cell of the entrance

  Query query_;
  Work work_ = 0;
  std::uint32_t unexpanded_ = kNoNode;  // the node that next() returned last
  std::vector<Node> nodes_;
  std::vector<std::uint32_t> buckets_;
  std::vector<std::pair<std::int64_t, std::uint32_t>> open_;  // a heap
};

struct CellSearch::Progress {
  std::uint32_t unexpanded = kNoNode;
  std::vector<Node> nodes;
  std::vector<std::uint32_t> buckets;  // empty if no search has begun
  std::vector<std::pair<std::int64_t, std::uint32_t>> open;

  static void fields(auto& self, auto& archive) {
    archive(self.unexpanded, self.nodes, self.buckets);
    archive.length(self.open);
    for (auto& [priority, node] : self.open) archive(priority, node);
  }
};

}  // namespace tickmarch::sim
