#include "tickmarch/sim/path/mesh/mesh_navigator.h"

#include <algorithm>
#include <string>

#include "tickmarch/sim/base/archive.h"
#include "tickmarch/sim/path/mesh/funnel.h"
#include "tickmarch/sim/path/mesh/mesh_builder.h"
#include "tickmarch/sim/path/mesh/mesh_search.h"

namespace tickmarch::sim {
namespace {

Result<void> validate_links(const maps::Map& map) {
  if (map.links.size() > maps::kMaxLinks) {
    return fail("the map has more than " + std::to_string(maps::kMaxLinks) + " links");
  }
  for (std::size_t i = 0; i < map.links.size(); ++i) {
    const auto& [from, to, cost] = map.links[i];
    if (!maps::is_on_map(map.terrain, from) || !maps::is_on_map(map.terrain, to) || cost < 0 ||
        cost > maps::kMaxLinkCost) {
      return fail("link " + std::to_string(i) + " is off the map, or its cost is out of range");
    }
  }
  return {};
}

class MeshNavigator final : public Navigator {
 public:
  MeshNavigator(const maps::Terrain& terrain, maps::FloorData floor_data)
      : floors_(terrain, std::move(floor_data)) {}
  MeshNavigator(const MeshNavigator& other)
      : Navigator(other),
        floors_(other.floors_),
        air_(other.air_),
        tables_(other.tables_),
        edited_(other.edited_) {
    graphs_.reserve(other.graphs_.size());
    for (ProfileId id = 0; id < other.graphs_.size(); ++id) {
      const bool in_the_air = &other.floors_of(id) != &other.floors_;
      builders_.emplace_back(other.builders_[id],
                             graphs_.emplace_back(other.graphs_[id], in_the_air ? *air_ : floors_));
    }
  }
  MeshNavigator& operator=(const MeshNavigator&) = delete;

  Result<void> build(const maps::Map& map, std::span<const Profile> profiles,
                     std::span<const maps::BakedMesh> meshes, const Preparation& preparation) {
    graphs_.reserve(profiles.size());  // builders refer to them
    builders_.reserve(profiles.size());
    std::size_t polygons_left = maps::kMaxPolygons;
    for (const Profile& profile : profiles) {
      const auto baked = std::ranges::find(meshes, profile, &maps::BakedMesh::profile);
      if (baked == meshes.end()) {
        return fail("the navmesh was not baked for the size and costs of profile " +
                    std::to_string(graphs_.size()) + "; bake it again");
      }
      const bool in_the_air = has_floors() && maps::flies(profile.costs);
      if (in_the_air && !air_) air_.emplace(map.terrain);
      const maps::Floors& floors = in_the_air ? *air_ : floors_;
      builders_.emplace_back(graphs_.emplace_back(floors, profile, map.links), profile);
      if (!builders_.back().load(*baked, polygons_left, preparation)) {
        return fail("the navmesh has too many polygons or portals");
      }
    }
    preparation.run(builders_.size(), [&](std::size_t i) { builders_[i].finish(preparation); });
    return {};
  }

  std::unique_ptr<Navigator> clone() const override {
    return std::make_unique<MeshNavigator>(*this);
  }

  void save(Writer& writer) const override { visit(*this, writer); }
  void load(Reader& reader) override { visit(*this, reader); }

  void edit(const maps::Edit& edit) override {
    floors_.apply(edit);
    if (air_) air_->apply(edit);
    for (mesh::MeshBuilder& builder : builders_) builder.invalidate(edit.cells);
    edited_ = true;
  }

  Work repair(Work budget) override {
    Work spent = 0;
    // Make every graph ready before spending work on settling any.
    for (const auto finished : {&mesh::MeshBuilder::ready, &mesh::MeshBuilder::settled}) {
      for (mesh::MeshBuilder& builder : builders_) {
        while (spent < budget && !(builder.*finished)()) {
          spent += std::min(builder.step(), kMaxStepWork);
        }
      }
    }
    return spent;
  }

  bool ready() const override { return std::ranges::all_of(builders_, &mesh::MeshBuilder::ready); }
  bool settled() const override {
    return std::ranges::all_of(builders_, &mesh::MeshBuilder::settled);
  }

  std::unique_ptr<Search> make_search() const override {
    return mesh::make_search(graphs_, tables_);
  }

  std::uint32_t region(ProfileId profile, Place place) const override {
    Work work = 0;
    const mesh::PolygonId polygon = graphs_[profile].locate(place, work).polygon;
    return polygon == mesh::kNone ? 0 : graphs_[profile].regions.labels[polygon];
  }

  Place nearest_reachable(ProfileId profile, Place from, Place goal, Work& work) const override {
    return graphs_[profile].nearest_reachable(from, goal, work);
  }

  Place guess(ProfileId profile, Place from, Place goal) const override {
    return graphs_[profile].guess(from, goal);
  }

  Work tighten(ProfileId profile, Route& route, std::uint32_t wanted) const override {
    Work work = 0;
    while (route.final_count > 0 &&
           route.final_count < std::min<std::size_t>(wanted, route.points.size()) &&
           mesh::finalise_next(graphs_[profile].collider, route, edited_, work)) {
    }
    return work;
  }

  std::optional<std::int64_t> line_cost(ProfileId profile, Place from, Place to,
                                        Work& work) const override {
    return graphs_[profile].collider.line_cost(from, to, work);
  }

  bool has_floors() const override { return !floors_.flat(); }
  bool walks_on_floors(ProfileId profile) const override { return !floors_of(profile).flat(); }

  Place slide(ProfileId profile, Place from, Vec2 to) const override {
    if (!has_floors()) return Navigator::slide(profile, from, to);
    return graphs_[profile].collider.slide(from, to);
  }

  int factor_at(ProfileId profile, Place place) const override {
    return graphs_[profile].collider.factor_at(place);
  }

  const mesh::NavMesh& mesh_of(ProfileId profile) const { return graphs_[profile].mesh; }
  const maps::Floors& floors_of(ProfileId profile) const {
    return graphs_[profile].collider.floors();
  }

 private:
  static void visit(auto& self, auto& archive) {
    archive(self.floors_, self.edited_);
    if (self.air_) archive(*self.air_);
    for (auto& builder : self.builders_) archive(builder);
    for (auto& graph : self.graphs_) archive(graph);
  }

  maps::Floors floors_;
  std::optional<maps::Floors> air_;  // on a level, the flat ground that flying units use
  std::vector<mesh::MeshGraph> graphs_;
  std::vector<mesh::MeshBuilder> builders_;
  std::shared_ptr<mesh::SearchTablePool> tables_ = mesh::make_search_table_pool();
  bool edited_ = false;
};

}  // namespace

Result<std::unique_ptr<Navigator>> make_mesh_navigator(const maps::Map& map,
                                                       std::span<const Profile> profiles,
                                                       const Preparation& preparation) {
  if (const Result<void> valid = validate_links(map); !valid) return fail(valid.error());
  Result<maps::BakedNavmesh> baked = maps::read_baked(map.navmesh, map.terrain);
  if (!baked) return fail(baked.error());
  auto navigator = std::make_unique<MeshNavigator>(map.terrain, std::move(baked->floor_data));
  if (const Result<void> loaded = navigator->build(map, profiles, baked->meshes, preparation);
      !loaded) {
    return fail(loaded.error());
  }
  return navigator;
}

const maps::Floors* level_floors(const Navigator& navigator, ProfileId profile) {
  const auto* on_mesh = dynamic_cast<const MeshNavigator*>(&navigator);
  return on_mesh == nullptr || on_mesh->floors_of(profile).flat() ? nullptr
                                                                  : &on_mesh->floors_of(profile);
}

std::vector<std::size_t> unusable_links(const Navigator& navigator, ProfileId profile) {
  const auto* on_mesh = dynamic_cast<const MeshNavigator*>(&navigator);
  if (on_mesh == nullptr) return {};
  const std::span<const mesh::PortalId> portals = on_mesh->mesh_of(profile).link_portals();
  std::vector<std::size_t> unusable;
  for (std::size_t link = 0; link < portals.size(); ++link) {
    if (portals[link] == mesh::kNone) unusable.push_back(link);
  }
  return unusable;
}

std::vector<std::vector<Place>> mesh_outlines(const Navigator& navigator, ProfileId profile) {
  const auto* on_mesh = dynamic_cast<const MeshNavigator*>(&navigator);
  if (on_mesh == nullptr) return {};
  const mesh::NavMesh& mesh = on_mesh->mesh_of(profile);
  std::vector<std::vector<Place>> all;
  for (int tile = 0; tile < mesh.voxels().tile_count(); ++tile) {
    for (const mesh::PolygonId id : mesh.polygons_of(mesh.voxels().tile(tile))) {
      std::vector<Place>& outline = all.emplace_back();
      for (const Vec2 at : mesh.polygon(id).corners)
        outline.push_back({at, mesh.height_at(id, at)});
    }
  }
  return all;
}

}  // namespace tickmarch::sim
