#include "tickmarch/tools/bridge/navmesh_overlay.h"

#include "tickmarch/maps/navmesh/bake.h"
#include "tickmarch/sim/path/mesh/mesh_navigator.h"

namespace tickmarch::tools {
namespace {

Section draw(maps::Map& map, const sim::Profile& profile, const std::vector<maps::Edit>& edits) {
  const std::span profiles(&profile, 1);
  auto navigator = sim::make_mesh_navigator(map, profiles);
  if (!navigator && maps::bake(map, profiles)) {
    navigator = sim::make_mesh_navigator(map, profiles);
  }
  if (!navigator) return {};
  for (const maps::Edit& edit : edits) {
    if (map.terrain.contains(edit.cells)) (*navigator)->edit(edit);
  }
  while (!(*navigator)->ready()) (*navigator)->repair(sim::kDefaultPathBudget);

  std::vector<std::int32_t> words;
  for (const std::vector<Place>& polygon : sim::mesh_outlines(**navigator, 0)) {
    words.push_back(static_cast<std::int32_t>(polygon.size()));
    for (const Place& corner : polygon) words.insert(words.end(), {corner.at.x, corner.at.y});
  }
  return Section::of<std::int32_t>(words);
}

maps::Edit edit_between(maps::Ground before, maps::Ground after, Cell cell) {
  const CellRect cells{cell, cell};
  if ((after & maps::kBuiltOn) != 0) return {maps::EditKind::Block, cells};
  if (before == (after | maps::kBuiltOn)) return {maps::EditKind::Vacate, cells};
  if (after == maps::kPlain) return {maps::EditKind::Clear, cells};
  return {maps::EditKind::Paint, cells, after};
}

}  // namespace

sim::Profile profile_of(const net::UnitType& type, const game::Rules& rules) {
  sim::Profile profile{type.flies ? maps::air_costs() : maps::land_costs(),
                       std::clamp(type.radius, sim::kMinRadius, sim::kMaxRadius)};
  if (const auto ruled = rules.type_named(type.name)) {
    profile.costs = rules.movement_classes[rules.types[*ruled].movement_class].costs;
  }
  return profile;
}

std::vector<maps::Edit> edits_between(const maps::Terrain& before, const maps::Terrain& after) {
  std::vector<maps::Edit> edits;
  for (int y = 0; y < after.height(); ++y) {
    for (int x = 0; x < after.width(); ++x) {
      const maps::Ground ground = after.at({x, y});
      if (ground == before.at({x, y})) continue;
      const maps::Edit edit = edit_between(before.at({x, y}), ground, {x, y});
      if (!edits.empty() && edits.back().kind == edit.kind && edits.back().ground == edit.ground &&
          edits.back().cells.high == Cell{x - 1, y}) {
        ++edits.back().cells.high.x;
      } else {
        edits.push_back(edit);
      }
    }
  }
  return edits;
}

const Section& NavmeshOverlay::section(const sim::Profile& profile, std::vector<maps::Edit> edits) {
  if (drawing_.valid() && drawing_.wait_for(std::chrono::seconds(0)) == std::future_status::ready) {
    section_ = drawing_.get();
  }
  if (!drawing_.valid() && (profile != profile_ || edits != edits_)) {
    profile_ = profile;
    edits_ = std::move(edits);
    drawing_ = std::async(std::launch::async,
                          [map = map_, profile, all = edits_] { return draw(*map, profile, all); });
  }
  return section_;
}

}  // namespace tickmarch::tools
