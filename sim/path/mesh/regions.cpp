#include "tickmarch/sim/path/mesh/regions.h"

#include <algorithm>

#include "tickmarch/maps/bounds.h"

namespace tickmarch::sim::mesh {

void ComponentFlood::begin(const NavMesh& mesh, CellRect block, Cell last) {
  block_ = block;
  tiles_.clear();
  for (int y = block.low.y; y <= block.high.y; ++y) {
    for (int x = block.low.x; x <= block.high.x; ++x) {
      if (Cell{x, y} != last) tiles_.push_back({x, y});
    }
  }
  tiles_.push_back(last);
  cleared_tiles_ = seed_tile_ = seed_index_ = 0;
  components_.grow_to(mesh.polygon_limit());
  extents_.assign(1, {});
  seeds_.assign(1, kNone);
}

Work ComponentFlood::step(const NavMesh& mesh) {
  if (cleared_tiles_ < tiles_.size()) {
    const std::span<const PolygonId> polygons = mesh.polygons_of(tiles_[cleared_tiles_++]);
    for (const PolygonId id : polygons) components_.set(id, 0);
    return 1 + std::ssize(polygons) / 8;
  }
  if (open_.empty()) {
    const Cell tile = tiles_[seed_tile_];
    const std::span<const PolygonId> rest = mesh.polygons_of(tile).subspan(seed_index_);
    const auto seed =
        std::ranges::find_if(rest, [&](PolygonId id) { return components_[id] == 0; });
    if (seed == rest.end()) {
      ++seed_tile_;
      seed_index_ = 0;
    } else {
      seed_index_ += seed - rest.begin();
      components_.set(*seed, static_cast<RegionId>(seeds_.size()));
      seeds_.push_back(*seed);
      extents_.push_back({tile, tile});
      open_.push_back(*seed);
    }
    return 1 + (seed - rest.begin()) / 8;
  }
  const PolygonId id = open_.back();
  open_.pop_back();
  for (const PortalSide& side : mesh.polygon(id).portals) {
    if (side.kind != PortalKind::Edge) continue;
    const PolygonId next = side.beyond;
    if (components_[next] != 0) continue;
    const Cell tile = mesh.tile_of(mesh.polygon(next).box.low);
    if (maps::including(block_, tile) != block_) continue;
    extents_.back() = maps::including(extents_.back(), tile);
    components_.write(next) = components_[id];
    open_.push_back(next);
  }
  return 2 + std::ssize(mesh.polygon(id).portals);
}

void LinkReachability::begin(const NavMesh& mesh, const RegionLabels& labels) {
  hops_.clear();
  labels_.clear();
  reached_.clear();
  for (const PortalId id : mesh.link_portals()) {
    if (id == kNone) continue;
    const RegionId from = labels[mesh.portal(id).sides[0]], to = labels[mesh.portal(id).sides[1]];
    if (from == to) continue;
    hops_.emplace_back(from, to);
    labels_.insert(labels_.end(), {from, to});
  }
  std::ranges::sort(hops_);
  std::ranges::sort(labels_);
  labels_.erase(std::unique(labels_.begin(), labels_.end()), labels_.end());
}

Work LinkReachability::step() {
  open_.assign(1, labels_[reached_.size()]);
  auto& reached = reached_.emplace_back();
  Work work = 5;
  while (!open_.empty()) {
    const RegionId from = open_.back();
    open_.pop_back();
    for (auto hop = std::ranges::lower_bound(hops_, std::pair{from, RegionId{0}});
         hop != hops_.end() && hop->first == from; ++hop, work += 8) {
      const std::size_t index = index_of(hop->second);
      if (!reached[index]) open_.push_back(hop->second);
      reached[index] = true;
    }
  }
  return work;
}

std::size_t LinkReachability::index_of(RegionId label) const {
  const auto found = std::ranges::lower_bound(labels_, label);
  return found != labels_.end() && *found == label ? found - labels_.begin() : labels_.size();
}

bool LinkReachability::leads(RegionId from, RegionId to) const {
  const std::size_t source = index_of(from), target = index_of(to);
  return source < labels_.size() && target < labels_.size() && reached_[source][target];
}

}  // namespace tickmarch::sim::mesh
