#include "tickmarch/sim/path/mesh/mesh_builder.h"

#include <utility>

namespace tickmarch::sim::mesh {

Builder::Builder(Graph& graph, const maps::Floors& floors, const maps::Body& body)
    : graph_(graph),
      floors_(floors),
      cutter_(floors, body),
      is_marked_(graph.mesh.lattice().tile_count()) {}

bool Builder::load(maps::BakedMesh baked, std::size_t& polygons_left) {
  constexpr std::size_t kMaxPortalsAPolygon = 4, kSparePortals = 1 << 18;
  Mesh& mesh = graph_.mesh;
  const maps::Lattice& lattice = mesh.lattice();
  for (int index = 0; index < lattice.tile_count(); ++index) {
    const Cell tile = lattice.tile(index);
    maps::TileShapes& shapes = baked.tiles[index];
    for (Vec2& corner : shapes.corners) corner = corner + lattice.corner(tile, {});
    if (shapes.shapes.empty()) {
      cutter_.cut(tile);
      shapes = cutter_.shapes();
    }
    if (shapes.shapes.size() > polygons_left) return false;
    polygons_left -= shapes.shapes.size();
    mesh.replace(tile, std::move(shapes));
    for (const PolygonId id : mesh.polygons_of(tile)) mesh.join(id);
    if (mesh.portal_slots() > kMaxPortalsAPolygon * mesh.polygon_slots() + kSparePortals) {
      return false;
    }
  }
  for (std::uint32_t link = 0; link < mesh.link_portals().size(); ++link) mesh.attach_link(link);
  mesh.new_portals() = std::vector<PortalId>();
  graph_.landmarks.place(mesh);
  labels_stale_ = true;
  enter(Stage::AttachLinks);
  while (!settled()) step();
  return true;
}

void Builder::mark(CellRect cells) {
  const maps::Lattice& lattice = graph_.mesh.lattice();
  const auto [low, high] = floors_.columns_of(cells);
  const auto tile_near = [&](Cell column, int offset) {
    return graph_.mesh.tile_of(
        lattice.corner({}, {2 * (column.x + offset), 2 * (column.y + offset)}));
  };
  const Cell first = tile_near(low, -lattice.margin()), last = tile_near(high, lattice.margin());
  for (int y = first.y; y <= last.y; ++y) {
    for (int x = first.x; x <= last.x; ++x) {
      const int index = lattice.index({x, y});
      if (!is_marked_[index]) marked_.push_back(index);
      is_marked_[index] = true;
    }
  }
  if (stage_ == Stage::Idle) enter(Stage::NextTile);
}

void Builder::enter(Stage stage) {
  stage_ = stage;
  index_ = 0;
}

Work Builder::step() {
  switch (stage_) {
    case Stage::Idle:
      break;
    case Stage::NextTile:
      return next_tile();
    case Stage::Cut:
      return cut();
    case Stage::FloodBefore:
      return flood_before();
    case Stage::Inherit:
      return inherit();
    case Stage::Part:
      return part();
    case Stage::Join:
      return join();
    case Stage::FloodAfter:
      return flood_after();
    case Stage::AttachLinks:
      return attach_links();
    case Stage::FloodAll:
      return flood_all();
    case Stage::FollowLinks:
      return follow_links();
  }
  return graph_.landmarks.step(graph_.mesh);
}

Work Builder::next_tile() {
  if (marked_.empty()) {
    enter(Stage::AttachLinks);
    return 1;
  }
  tile_ = graph_.mesh.lattice().tile(marked_.front());
  is_marked_[marked_.front()] = false;
  marked_.pop_front();
  cutter_.begin(tile_);
  enter(Stage::Cut);
  return 5;
}

Work Builder::cut() {
  if (!cutter_.done()) return cutter_.step();
  flood_.begin(graph_.mesh, graph_.mesh.tiles_round(tile_), tile_);
  enter(Stage::FloodBefore);
  return 10;
}

// If the polygons round the tile are connected in the same way before and after, so is the whole
// map, and no other label changes.
void Builder::list_parts_round_tile(std::vector<Label>& parts) {
  parts.clear();
  const auto [low, high] = graph_.mesh.tiles_round(tile_);
  for (int y = low.y; y <= high.y; ++y) {
    for (int x = low.x; x <= high.x; ++x) {
      if (Cell{x, y} == tile_) continue;
      for (const PolygonId id : graph_.mesh.polygons_of({x, y}))
        parts.push_back(flood_.parts()[id]);
    }
  }
}

Work Builder::flood_before() {
  if (!flood_.done()) return flood_.step(graph_.mesh);
  list_parts_round_tile(parts_before_);
  inherited_.clear();
  enter(Stage::Inherit);
  return 5 + std::ssize(parts_before_) / 4;
}

// Until the repair is over, a new polygon answers with the label of what was there before.
Work Builder::inherit() {
  const Mesh& mesh = graph_.mesh;
  const maps::TileShapes& shapes = cutter_.shapes();
  Work work = 8;
  if (index_ == shapes.shapes.size()) {
    enter(Stage::Part);
    return work;
  }
  const maps::Shape& shape = shapes.shapes[index_++];
  const std::span<const Vec2> rectangle = shapes.outline(shape);
  const Place middle = graph_.walls.on_floor(
      {scaled(rectangle[0] + rectangle[2], 1, 2), mesh.lattice().middle_of(shape.band)});
  PolygonId old = mesh.find(middle);
  if (old == kNone)
    old = mesh.nearest(middle, {tile_, tile_}, [](PolygonId) { return true; }, work).polygon;
  inherited_.push_back(old == kNone ? 0 : graph_.regions.labels[old]);
  return work;
}

Work Builder::part() {
  Mesh& mesh = graph_.mesh;
  if (index_ < mesh.polygons_of(tile_).size()) return mesh.part(mesh.polygons_of(tile_)[index_++]);
  const Work work = mesh.replace(tile_, cutter_.shapes());
  graph_.regions.labels.resize(mesh.polygon_slots());
  for (std::size_t i = 0; i < inherited_.size(); ++i) {
    graph_.regions.labels[mesh.polygons_of(tile_)[i]] = inherited_[i];
  }
  enter(Stage::Join);
  return work;
}

Work Builder::adopt_portals() {
  const Work work = graph_.landmarks.add(graph_.mesh, graph_.mesh.new_portals());
  graph_.mesh.new_portals().clear();
  return work;
}

Work Builder::join() {
  Mesh& mesh = graph_.mesh;
  if (index_ < mesh.polygons_of(tile_).size()) {
    const Work work = mesh.join(mesh.polygons_of(tile_)[index_++]);
    return work + adopt_portals();
  }
  flood_.begin(mesh, mesh.tiles_round(tile_), tile_);
  enter(Stage::FloodAfter);
  return 10;
}

Work Builder::flood_after() {
  const Mesh& mesh = graph_.mesh;
  if (!flood_.done()) return flood_.step(mesh);
  list_parts_round_tile(parts_after_);
  labels_stale_ = labels_stale_ || parts_after_ != parts_before_;
  Regions& regions = graph_.regions;
  for (const PolygonId id :
       labels_stale_ ? std::span<const PolygonId>{} : mesh.polygons_of(tile_)) {
    // A part's seed comes before its other polygons, and is in this tile only if all of them are.
    const PolygonId seed = flood_.seeds()[flood_.parts()[id]];
    if (seed == id) {
      regions.labels[id] = static_cast<Label>(regions.extents.size());
      regions.extents.push_back({tile_, tile_});
    }
    regions.labels[id] = regions.labels[seed];
    include(regions.extents[regions.labels[id]], tile_);
  }
  // Labels that are out of use pile up; numbering afresh drops them.
  labels_stale_ = labels_stale_ || regions.extents.size() > 2 * mesh.polygon_slots() + 64;
  enter(Stage::NextTile);
  return 5 + std::ssize(parts_after_) / 4 + std::ssize(inherited_);
}

Work Builder::attach_links() {
  Mesh& mesh = graph_.mesh;
  if (index_ < mesh.link_portals().size()) {
    const Work work = mesh.attach_link(static_cast<std::uint32_t>(index_++));
    return work + adopt_portals();
  }
  if (labels_stale_) flood_.begin(mesh, mesh.all_tiles(), {});
  enter(Stage::FloodAll);
  return 1 + (labels_stale_ ? mesh.lattice().tile_count() / 4 : 0);
}

Work Builder::flood_all() {
  if (!flood_.done()) return flood_.step(graph_.mesh);
  links_.begin(graph_.mesh, labels_stale_ ? flood_.parts() : graph_.regions.labels);
  enter(Stage::FollowLinks);
  return 1 + 12 * std::ssize(graph_.mesh.link_portals());
}

Work Builder::follow_links() {
  Regions& regions = graph_.regions;
  if (!links_.same_hops(regions.links)) {
    if (!links_.done()) return links_.step();
    std::swap(regions.links, links_);
  }
  if (std::exchange(labels_stale_, false)) {
    regions.labels.swap(flood_.parts());
    regions.extents.swap(flood_.extents());
  }
  enter(marked_.empty() ? Stage::Idle : Stage::NextTile);
  return 1;
}

}  // namespace tickmarch::sim::mesh
