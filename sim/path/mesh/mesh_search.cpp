#include "tickmarch/sim/path/mesh/mesh_search.h"

#include <algorithm>

#include "tickmarch/sim/path/common/min_heap.h"
#include "tickmarch/sim/path/mesh/funnel.h"

namespace tickmarch::sim::mesh {
namespace {

// The estimate counts for 1/16 more than it is: far fewer portals, for nearly the same length.
constexpr int kGreedShift = 4;
constexpr std::uint32_t kFinalAtFirst = 3;

class MeshSearch final : public Search {
 public:
  explicit MeshSearch(std::span<const Graph> graphs) : graphs_(graphs) {}

  void begin(ProfileId profile, std::span<const Place> starts, Place goal) override {
    graph_ = &graphs_[profile];
    goal_ = goal;
    starts_.clear();
    for (const Place place : starts) starts_.push_back({place});
    if (routes_.size() < starts.size()) routes_.resize(starts.size());
    stage_ = starts.empty() ? Stage::Done : Stage::PlaceGoal;
  }

  Work advance(Work budget) override {
    Work spent = 0;
    while (spent < budget && !done()) spent += std::min(step(), kMaxStepWork);
    return spent;
  }

  bool done() const override { return stage_ == Stage::Done; }
  Route& route(std::size_t start_index) override { return routes_[start_index]; }

 private:
  // The last four are gone through once for each start.
  enum class Stage { PlaceGoal, PlaceStarts, Expand, Choose, Gather, Pull, Finalise, Done };

  struct Start {
    Place place;
    Spot spot;  // no polygon if it needs no search
  };
  // A portal's way to the goal: out of the polygon `before`, and on to the portal `next`.
  struct Node {
    std::int64_t cost = 0;
    Vec2 at;
    PortalId next = kNone;
    PolygonId before = kNone;
    std::uint32_t visit = 0;
    bool closed = false;
  };
  // A polygon with starts in it.
  struct Target {
    Box starts;
    std::uint32_t visit = 0;
  };

  Work step() {
    if (stage_ == Stage::Expand) return expand_next();
    if (stage_ == Stage::PlaceGoal) return place_goal();
    if (stage_ == Stage::PlaceStarts) return place_start();
    if (stage_ == Stage::Choose) return choose_door();
    if (stage_ == Stage::Gather) return gather_gates();
    return stage_ == Stage::Pull ? pull_corner() : finalise();
  }

  const Mesh& mesh() const { return graph_->mesh; }

  Work place_goal() {
    nodes_.resize(std::max(nodes_.size(), mesh().portal_slots()));
    targets_.resize(std::max(targets_.size(), mesh().polygon_slots()));
    if (++visit_ == 0) {
      std::ranges::fill(nodes_, Node{});
      std::ranges::fill(targets_, Target{});
      visit_ = 1;
    }
    open_.clear();
    targets_left_ = 0;
    current_ = 0;
    Work work = 5;
    end_ = graph_->locate(goal_, work);
    goal_ = graph_->walls.on_floor(goal_);
    if (end_.place != goal_ && !is_clear(end_.place, goal_, work)) goal_ = end_.place;
    stage_ = Stage::PlaceStarts;
    return work;
  }

  bool is_clear(Place from, Place to, Work& work) const {
    return within(from.at, to.at, graph_->walls.cheap_length()) &&
           graph_->walls.line_cost(from, to, work);
  }

  Work place_start() {
    Start& start = starts_[current_];
    Route& route = routes_[current_];
    route.points.clear();
    route.final_count = 0;
    route.cost = 0;
    Work work = 2;
    if (end_.polygon != kNone && !go_straight(start.place, route, work)) {
      const Spot spot = graph_->locate(start.place, work);
      const Regions& regions = graph_->regions;
      if (regions.reaches(regions.labels[spot.polygon], regions.labels[end_.polygon])) {
        start.spot = spot;
        work += add_target(spot);
      }
    }
    if (++current_ < starts_.size()) return work;

    current_ = 0;
    stage_ = targets_left_ == 0 ? Stage::Done : Stage::Expand;
    if (done()) return work;
    estimate_.cap_at(graph_->cheapest_hop(estimate_.box(), work));
    return work + cross_polygon(end_.polygon, end_.place.at, 0, kNone);
  }

  // Answers without a search if the straight line is as cheap as any route can be.
  bool go_straight(Place from, Route& route, Work& work) const {
    const Walls& walls = graph_->walls;
    if (!within(from.at, goal_.at, walls.cheap_length())) return false;
    const auto cost = walls.line_cost(from, goal_, work);
    if (!cost || *cost > std::int64_t{distance(from.at, goal_.at)} * walls.least_factor() ||
        *cost > graph_->cheapest_hop({from.at, from.at}, work)) {
      return false;
    }
    route.points.assign({{from}, {goal_}});
    route.final_count = 2;
    route.cost = *cost;
    return true;
  }

  Work add_target(const Spot& spot) {
    const Polygon& polygon = mesh().polygon(spot.polygon);
    const Vec2 at = spot.place.at;
    const Marks marks = graph_->landmarks.at(polygon, at);
    if (targets_left_ == 0) estimate_.begin(at, marks);
    estimate_.include(at, marks);
    Target& target = targets_[spot.polygon];
    if (target.visit != visit_) {
      target = {{at, at}, visit_};
      ++targets_left_;
    }
    target.starts.include(at);
    return 2 + std::ssize(polygon.doors);
  }

  Work expand_next() {
    if (open_.empty() || targets_left_ == 0) {
      stage_ = Stage::Choose;
      return 1;
    }
    const std::uint32_t id = id_of(open_.pop());
    if (id >= mesh().portal_slots()) {
      Target& target = targets_[id - mesh().portal_slots()];
      targets_left_ -= target.visit == visit_ ? 1 : 0;
      target.visit = 0;
      return 3;
    }
    Node& node = nodes_[id];
    if (node.closed) return 3;
    node.closed = true;
    return 3 + cross_polygon(node.before, node.at, node.cost, id);
  }

  // Offers every door of a polygon the way through `from`.
  Work cross_polygon(PolygonId id, Vec2 at, std::int64_t so_far, PortalId from) {
    const Polygon& polygon = mesh().polygon(id);
    Work work = 6 + std::ssize(polygon.doors);
    if (const Target& target = targets_[id]; target.visit == visit_) {
      const auto [low, high] = target.starts;
      const Vec2 farthest{std::max(at.x - low.x, high.x - at.x),
                          std::max(at.y - low.y, high.y - at.y)};
      open_.push(key_of(so_far + polygon.walk({}, farthest),
                        static_cast<std::uint32_t>(mesh().portal_slots() + id)));
    }
    for (const Door& door : polygon.doors) {
      Node& node = nodes_[door.portal];
      const std::int64_t cost = so_far + polygon.walk(at, door.at) + door.toll;
      if (node.visit == visit_ && (node.closed || node.cost <= cost)) continue;
      if (door.kind == DoorKind::LinkEntrance) continue;
      const Vec2 entry = door.kind == DoorKind::Edge ? door.at : mesh().portal(door.portal).at;
      node = {cost, entry, from, door.beyond, visit_};
      __builtin_prefetch(mesh().polygon(door.beyond).doors.data());
      const std::int64_t rest =
          estimate_.of(graph_->landmarks, graph_->walls.least_factor(), door.portal, entry);
      open_.push(key_of(cost + rest + (rest >> kGreedShift), door.portal));
      work += 3;
    }
    return work;
  }

  void next_start() { stage_ = ++current_ < starts_.size() ? Stage::Choose : Stage::Done; }

  Work choose_door() {
    const auto [place, spot] = starts_[current_];
    if (spot.polygon == kNone) {
      next_start();
      return 1;
    }
    const Polygon& polygon = mesh().polygon(spot.polygon);
    std::int64_t least =
        spot.polygon == end_.polygon ? polygon.walk(spot.place.at, end_.place.at) : kUnlimitedWork;
    portal_ = kNone;
    for (const Door& door : polygon.doors) {
      const Node& node = nodes_[door.portal];
      if (node.visit != visit_ || node.before != spot.polygon || door.kind == DoorKind::LinkExit)
        continue;
      if (const std::int64_t cost = node.cost + polygon.walk(spot.place.at, door.at);
          cost < least) {
        least = cost;
        portal_ = door.portal;
      }
    }
    Work work = 5 + std::ssize(polygon.doors);
    if (least == kUnlimitedWork) {
      next_start();
      return work;
    }
    Route& route = routes_[current_];
    route.points.push_back({place});
    route.final_count = 1;
    if (spot.place.at != place.at) {
      route.points.push_back({spot.place});
      route.cost = polygon.walk(place.at, spot.place.at);
      if (!is_clear(place, spot.place, work)) route.final_count = 2;  // it walks out of an obstacle
    }
    gates_.clear();
    gate_ = 0;
    stage_ = Stage::Gather;
    return work;
  }

  Work gather_gates() {
    Work work = 1;
    for (; portal_ != kNone && work < kMaxStepWork / 10; portal_ = nodes_[portal_].next, ++work) {
      const Portal& portal = mesh().portal(portal_);
      const PolygonId leaving = nodes_[portal_].before, entering = portal.beyond(leaving);
      if (portal.link != kNone) {
        gates_.push_back(pin(portal.at, leaving));
        gates_.push_back({portal.ends[1], portal.ends[1], entering, true, true});
        routes_[current_].cost += portal.toll;
      } else if (mesh().polygon(entering).factor != mesh().polygon(leaving).factor) {
        // A tight string would trade cheap ground for dear.
        gates_.push_back(pin(portal.at, leaving));
      } else {
        gates_.push_back(gate_through(portal, leaving));
      }
    }
    if (portal_ == kNone) {
      gates_.push_back(pin(end_.place.at, end_.polygon));
      stage_ = Stage::Pull;
    }
    return work;
  }

  Work pull_corner() {
    Route& route = routes_[current_];
    Work work = 3;
    const Vec2 apex = route.points.back().place.at;
    const Corner corner = next_corner(gates_, gate_, apex, work);
    const Gate& gate = gates_[corner.gate];
    if (!gate.hop) route.cost += mesh().polygon(gate.polygon).walk(apex, corner.at);
    if (corner.at != apex || gate.hop) {
      route.points.push_back({{corner.at, mesh().height_at(gate.polygon, corner.at)}, gate.hop});
    }
    gate_ = corner.gate + 1;
    if (gate_ == gates_.size()) {
      if (goal_ != end_.place || route.points.size() == 1) route.points.push_back({goal_});
      stage_ = Stage::Finalise;
    }
    return work;
  }

  Work finalise() {
    Route& route = routes_[current_];
    Work work = 1;
    if (route.final_count < std::min<std::size_t>(kFinalAtFirst, route.points.size())) {
      finalise_next(graph_->walls, route, false, work);
    } else {
      next_start();
    }
    return work;
  }

  std::span<const Graph> graphs_;
  const Graph* graph_ = nullptr;
  Stage stage_ = Stage::Done;
  Place goal_;
  Spot end_;  // the goal, or the nearest place to it on the mesh
  std::vector<Start> starts_;
  std::vector<Route> routes_;
  std::size_t current_ = 0;  // the start in hand

  Estimate estimate_;
  grid::MinHeap open_;  // portals, and past their ids, targets
  std::vector<Node> nodes_;
  std::vector<Target> targets_;
  std::uint32_t visit_ = 0;
  std::size_t targets_left_ = 0;

  PortalId portal_ = kNone;  // the next to make a gate of
  std::vector<Gate> gates_;
  std::size_t gate_ = 0;  // the first that the route has not passed
};

}  // namespace

std::unique_ptr<Search> make_search(std::span<const Graph> graphs) {
  return std::make_unique<MeshSearch>(graphs);
}

}  // namespace tickmarch::sim::mesh
