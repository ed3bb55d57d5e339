#include "tickmarch/tools/bridge/live_navmesh.h"

#include "tickmarch/server/game/rules/rules_file.h"
#include "tickmarch/server/game/text/json.h"

namespace tickmarch::tools {
namespace {

// "cells" has each run of equal cells as its ground and then its length.
maps::Terrain read_terrain_runs(const server::Json& request) {
  maps::Terrain terrain(request["width"].integer(1, net::kMaxMapSide),
                        request["height"].integer(1, net::kMaxMapSide));
  std::span<maps::Ground> rest = terrain.cells();
  const std::vector<server::Json> runs = request["cells"].items();
  for (std::size_t at = 0; at + 1 < runs.size(); at += 2) {
    const int length = runs[at + 1].integer(0, static_cast<int>(rest.size()));
    std::fill_n(rest.begin(), length, static_cast<maps::Ground>(runs[at].integer(0, UINT8_MAX)));
    rest = rest.subspan(length);
  }
  if (!rest.empty()) request["cells"].refuse(" must cover the map");
  return terrain;
}

// Whether edits that only block can turn one terrain into the other.
bool only_blocks(const maps::Terrain& before, const maps::Terrain& after) {
  const auto stays = [](maps::Ground old, maps::Ground now) {
    return now == old || now == (old | maps::kBuiltOn);
  };
  return before.width() == after.width() &&
         std::ranges::equal(before.cells(), after.cells(), stays);
}

}  // namespace

const std::string& LiveNavmesh::answer(const server::Json& request) {
  request.allow_keys({"width", "height", "cells", "rules", "name", "radius", "flies"});
  const maps::Terrain terrain = read_terrain_runs(request);
  const net::UnitType type{.name = std::string(request["name"].text()),
                           .radius = static_cast<Coord>(request["radius"].number(0, 1024) * kCell),
                           .flies = request["flies"].boolean()};
  const server::SharedRules rules =
      server::rules_from_json(request["rules"].text()).value_or(std::make_shared<game::Rules>());
  if (!overlay_ || !only_blocks(baked_, terrain)) {
    baked_ = terrain;
    overlay_.emplace(maps::Map{.terrain = terrain});
  }
  return overlay_->section(profile_of(type, *rules), edits_between(baked_, terrain)).bytes;
}

}  // namespace tickmarch::tools
