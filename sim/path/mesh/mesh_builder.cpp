#include "tickmarch/sim/path/mesh/mesh_builder.h"

#include <utility>

#include "tickmarch/maps/bounds.h"

namespace tickmarch::sim::mesh {

MeshBuilder::MeshBuilder(MeshGraph& graph, const Profile& profile)
    : graph_(&graph),
      tile_builder_(graph.collider.floors(), profile),
      is_dirty_(graph.mesh.voxels().tile_count()) {}

MeshBuilder::MeshBuilder(MeshBuilder other, MeshGraph& graph) : MeshBuilder(std::move(other)) {
  graph_ = &graph;
  tile_builder_ = maps::TileBuilder(std::move(tile_builder_), graph.collider.floors());
}

bool MeshBuilder::load(maps::BakedMesh baked, std::size_t& polygons_left,
                       const Preparation& preparation) {
  constexpr std::size_t kMaxPortalsAPolygon = 4, kSparePortals = 1 << 18;
  NavMesh& mesh = graph_->mesh;
  const maps::VoxelGrid& voxels = mesh.voxels();
  for (int index = 0; index < voxels.tile_count(); ++index) {
    preparation.throw_if_cancelled();
    const Cell tile = voxels.tile(index);
    maps::TilePolygons& geometry = baked.tiles[index];
    for (Vec2& corner : geometry.corners) corner = corner + voxels.corner(tile, {});
    if (geometry.polygons.empty()) {
      tile_builder_.build(tile);
      geometry = tile_builder_.result();
    }
    if (geometry.polygons.size() > polygons_left) return false;
    polygons_left -= geometry.polygons.size();
    mesh.replace(tile, std::move(geometry));
    for (const PolygonId id : mesh.polygons_of(tile)) mesh.connect(id);
    if (mesh.portal_limit() > kMaxPortalsAPolygon * mesh.polygon_limit() + kSparePortals) {
      return false;
    }
  }
  for (std::uint32_t link = 0; link < mesh.link_portals().size(); ++link) mesh.attach_link(link);
  mesh.new_portals() = std::vector<PortalId>();
  return true;
}

void MeshBuilder::finish(const Preparation& preparation) {
  graph_->landmarks.place(graph_->mesh, preparation);
  labels_stale_ = true;
  for (enter(Phase::AttachLinks); !settled(); step()) preparation.throw_if_cancelled();
  flood_ = {};
  labels_swapped_ = false;
  graph_->mesh.share();
  graph_->regions.labels.share();
}

void MeshBuilder::invalidate(CellRect cells) {
  const maps::VoxelGrid& voxels = graph_->mesh.voxels();
  const auto [low, high] = graph_->collider.floors().columns_of(cells);
  const auto tile_near = [&](Cell column, int offset) {
    return graph_->mesh.tile_of(
        voxels.corner({}, {2 * (column.x + offset), 2 * (column.y + offset)}));
  };
  const Cell first = tile_near(low, -voxels.margin()), last = tile_near(high, voxels.margin());
  for (int y = first.y; y <= last.y; ++y) {
    for (int x = first.x; x <= last.x; ++x) {
      const int index = voxels.index({x, y});
      if (!is_dirty_[index]) dirty_.push_back(index);
      is_dirty_[index] = true;
    }
  }
  if (phase_ == Phase::Idle) enter(Phase::NextTile);
}

void MeshBuilder::enter(Phase phase) {
  phase_ = phase;
  index_ = 0;
}

Work MeshBuilder::step() {
  switch (phase_) {
    case Phase::Idle:
      break;
    case Phase::NextTile:
      return next_tile();
    case Phase::BuildTile:
      return build_tile();
    case Phase::FloodBefore:
      return flood_before();
    case Phase::Inherit:
      return inherit();
    case Phase::Disconnect:
      return disconnect();
    case Phase::Connect:
      return connect();
    case Phase::FloodAfter:
      return flood_after();
    case Phase::AttachLinks:
      return attach_links();
    case Phase::FloodAll:
      return flood_all();
    case Phase::FollowLinks:
      return follow_links();
  }
  return graph_->landmarks.step(graph_->mesh);
}

Work MeshBuilder::next_tile() {
  if (dirty_.empty()) {
    enter(Phase::AttachLinks);
    return 1;
  }
  tile_ = graph_->mesh.voxels().tile(dirty_.front());
  is_dirty_[dirty_.front()] = false;
  dirty_.pop_front();
  tile_builder_.begin(tile_);
  enter(Phase::BuildTile);
  return 5;
}

Work MeshBuilder::build_tile() {
  if (!tile_builder_.done()) return tile_builder_.step();
  flood_.begin(graph_->mesh, graph_->mesh.tiles_around(tile_), tile_);
  enter(Phase::FloodBefore);
  return 10;
}

// Lists the component of each polygon around the tile. If the list is the same before and after,
// the whole map is connected as it was, and no label outside the tile changes.
void MeshBuilder::list_components_around_tile(std::vector<RegionId>& components) {
  components.clear();
  const auto [low, high] = graph_->mesh.tiles_around(tile_);
  for (int y = low.y; y <= high.y; ++y) {
    for (int x = low.x; x <= high.x; ++x) {
      if (Cell{x, y} == tile_) continue;
      for (const PolygonId id : graph_->mesh.polygons_of({x, y}))
        components.push_back(flood_.components()[id]);
    }
  }
}

Work MeshBuilder::flood_before() {
  if (!flood_.done()) return flood_.step(graph_->mesh);
  list_components_around_tile(components_before_);
  inherited_.clear();
  enter(Phase::Inherit);
  return 5 + std::ssize(components_before_) / 4;
}

// Until the repair is over, a new polygon answers with the label of what was there before.
Work MeshBuilder::inherit() {
  const NavMesh& mesh = graph_->mesh;
  const maps::TilePolygons& geometry = tile_builder_.result();
  Work work = 8;
  if (index_ == geometry.polygons.size()) {
    enter(Phase::Disconnect);
    return work;
  }
  const maps::TilePolygon& source = geometry.polygons[index_++];
  const std::span<const Vec2> rectangle = geometry.outline(source);
  const Place middle = graph_->collider.on_floor(
      {scaled(rectangle[0] + rectangle[2], 1, 2), mesh.voxels().middle_of(source.band)});
  PolygonId old = mesh.find(middle);
  if (old == kNone)
    old = mesh.nearest(middle, {tile_, tile_}, [](PolygonId) { return true; }, work).polygon;
  inherited_.push_back(old == kNone ? 0 : graph_->regions.labels[old]);
  return work;
}

Work MeshBuilder::disconnect() {
  NavMesh& mesh = graph_->mesh;
  if (index_ < mesh.polygons_of(tile_).size())
    return mesh.disconnect(mesh.polygons_of(tile_)[index_++]);
  const Work work = mesh.replace(tile_, tile_builder_.result());
  graph_->regions.labels.grow_to(mesh.polygon_limit());
  for (std::size_t i = 0; i < inherited_.size(); ++i) {
    graph_->regions.labels.set(mesh.polygons_of(tile_)[i], inherited_[i]);
  }
  enter(Phase::Connect);
  return work;
}

Work MeshBuilder::adopt_portals() {
  const Work work = graph_->landmarks.add(graph_->mesh, graph_->mesh.new_portals());
  graph_->mesh.new_portals().clear();
  return work;
}

Work MeshBuilder::connect() {
  NavMesh& mesh = graph_->mesh;
  if (index_ < mesh.polygons_of(tile_).size()) {
    const Work work = mesh.connect(mesh.polygons_of(tile_)[index_++]);
    return work + adopt_portals();
  }
  flood_.begin(mesh, mesh.tiles_around(tile_), tile_);
  enter(Phase::FloodAfter);
  return 10;
}

Work MeshBuilder::flood_after() {
  const NavMesh& mesh = graph_->mesh;
  if (!flood_.done()) return flood_.step(mesh);
  list_components_around_tile(components_after_);
  labels_stale_ = labels_stale_ || components_after_ != components_before_;
  MeshRegions& regions = graph_->regions;
  for (const PolygonId id :
       labels_stale_ ? std::span<const PolygonId>{} : mesh.polygons_of(tile_)) {
    // A component's seed comes before its other polygons. It is in this tile only if the whole
    // component is, and that makes a new region.
    const PolygonId seed = flood_.seeds()[flood_.components()[id]];
    if (seed == id) {
      regions.labels.write(id) = static_cast<RegionId>(regions.extents.size());
      regions.extents.push_back({tile_, tile_});
    }
    regions.labels.write(id) = regions.labels[seed];
    CellRect& extent = regions.extents[regions.labels[id]];
    extent = maps::including(extent, tile_);
  }
  // Unused labels pile up, and relabelling drops them.
  labels_stale_ = labels_stale_ || regions.extents.size() > 2 * mesh.polygon_limit() + 64;
  enter(Phase::NextTile);
  return 5 + std::ssize(components_after_) / 4 + std::ssize(inherited_);
}

Work MeshBuilder::attach_links() {
  NavMesh& mesh = graph_->mesh;
  if (index_ < mesh.link_portals().size()) {
    const Work work = mesh.attach_link(static_cast<std::uint32_t>(index_++));
    return work + adopt_portals();
  }
  if (labels_stale_) flood_.begin(mesh, mesh.all_tiles(), mesh.all_tiles().low);
  enter(Phase::FloodAll);
  return 1 + (labels_stale_ ? mesh.voxels().tile_count() / 4 : 0);
}

Work MeshBuilder::flood_all() {
  if (!flood_.done()) return flood_.step(graph_->mesh);
  links_.begin(graph_->mesh, labels_stale_ ? flood_.components() : graph_->regions.labels);
  enter(Phase::FollowLinks);
  return 1 + 12 * std::ssize(graph_->mesh.link_portals());
}

void MeshBuilder::swap_labels() {
  std::swap(graph_->regions.labels, flood_.components());
  labels_swapped_ = !labels_swapped_;
}

Work MeshBuilder::follow_links() {
  MeshRegions& regions = graph_->regions;
  if (!links_.same_hops(regions.links)) {
    if (!links_.done()) return links_.step();
    std::swap(regions.links, links_);
  }
  if (std::exchange(labels_stale_, false)) {
    swap_labels();
    regions.extents.swap(flood_.extents());
  }
  enter(dirty_.empty() ? Phase::Idle : Phase::NextTile);
  return 1;
}

}  // namespace tickmarch::sim::mesh
