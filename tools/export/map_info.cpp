#include "tickmarch/tools/export/map_info.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <map>
#include <set>

#include "tickmarch/maps/import/ground_names.h"
#include "tickmarch/server/game/text/escape.h"
#include "tickmarch/tools/cli/text.h"

namespace tickmarch::tools {
namespace {

// How the map is connected for land units of one radius.
struct Connectivity {
  std::size_t regions = 0;
  std::vector<std::string> cut_off;  // "[1, 2]" if start 2 cannot be reached from start 1
};

Result<Connectivity> connectivity_of(const maps::Map& map, const sim::MovementClass& land,
                                     double radius, const server::LoadOptions& loading) {
  sim::Setup setup{.map = map,
                   .movement_classes = {land},
                   .unit_types = {{.radius = static_cast<Coord>(radius * kCell)}}};
  if (auto ready = server::prepare_setup(setup, loading); !ready) return fail(ready.error());
  const Result<sim::World> world = sim::World::create(std::move(setup));
  if (!world) return fail(world.error());
  const sim::Navigator& navigator = world->navigator();
  const auto region_at = [&](Cell cell) { return navigator.region(0, {centre_of(cell)}); };

  std::set<std::uint32_t> regions;
  for (int y = 0; y < map.terrain.height(); ++y) {
    for (int x = 0; x < map.terrain.width(); ++x) {
      if (map.terrain.factor(land.costs, {x, y}) != 0) regions.insert(region_at({x, y}));
    }
  }
  regions.erase(0);
  Connectivity reach{regions.size()};
  for (std::size_t from = 0; from < map.starts.size(); ++from) {
    for (std::size_t to = 0; to < map.starts.size(); ++to) {
      sim::Work work = 0;
      const Place nearest = navigator.nearest_reachable(0, {centre_of(map.starts[from])},
                                                        {centre_of(map.starts[to])}, work);
      if (from != to &&
          (regions.empty() || navigator.region(0, nearest) != region_at(map.starts[to]))) {
        reach.cut_off.push_back(fmt::format("[{}, {}]", from + 1, to + 1));
      }
    }
  }
  return reach;
}

std::string listed(const std::vector<Cell>& cells) {
  std::vector<std::string> texts;
  texts.reserve(cells.size());
  for (const Cell cell : cells) texts.push_back(fmt::format("[{}, {}]", cell.x, cell.y));
  return joined(texts);
}

std::string terrain_of(const maps::Map& map, bool as_json) {
  std::array<std::size_t, 256> counts{};
  for (const maps::Ground ground : map.terrain.cells()) ++counts[ground];
  std::map<std::string, std::size_t> by_name;
  for (std::size_t ground = 0; ground < counts.size(); ++ground) {
    if (counts[ground] == 0) continue;
    by_name[maps::name_of_ground(static_cast<maps::Ground>(ground))] += counts[ground];
  }
  std::vector<std::string> texts;
  texts.reserve(by_name.size());
  for (const auto& [name, count] : by_name) {
    texts.push_back(fmt::format("{}: {}", as_json ? server::json_text(name) : name, count));
  }
  return joined(texts);
}

// The resource sites where a mine of 2 by 2 cells does not fit.
std::vector<Cell> blocked_resources(const maps::Map& map, const maps::Costs& land) {
  std::vector<Cell> blocked = map.resources;
  std::erase_if(blocked, [&](Cell site) {
    const auto open = [&](int x, int y) {
      return map.terrain.factor(land, {site.x + x, site.y + y}) != 0;
    };
    return open(0, 0) && open(1, 0) && open(0, 1) && open(1, 1);
  });
  return blocked;
}

std::string size_text(const UnitSize& size, const Connectivity& reach, bool as_json) {
  std::vector<std::string> types = size.types;
  for (std::string& type : types)
    type = as_json ? server::json_text(type) : server::printable(type);
  if (as_json) {
    return fmt::format(R"({{"radius": {}, "types": [{}], "regions": {}, "cut_off": [{}]}})",
                       size.radius, joined(types), reach.regions, joined(reach.cut_off));
  }
  return fmt::format("regions    {} at radius {}{}{}{}\n", reach.regions, size.radius,
                     types.empty() ? "" : " (" + joined(types) + ")",
                     reach.cut_off.empty() ? "" : "; no way [from, to] the starts ",
                     joined(reach.cut_off));
}

}  // namespace

Result<std::string> map_info_text(const maps::Map& map, const sim::MovementClass& land,
                                  const std::vector<UnitSize>& sizes,
                                  const server::LoadOptions& loading, bool as_json) {
  std::vector<std::string> regions;
  for (const UnitSize& size : sizes) {
    const Result<Connectivity> reach = connectivity_of(map, land, size.radius, loading);
    if (!reach) return fail(reach.error());
    regions.push_back(size_text(size, *reach, as_json));
  }
  const int width = map.terrain.width(), height = map.terrain.height();
  const std::string blocked = listed(blocked_resources(map, land.costs));
  if (as_json) {
    return fmt::format(
        R"({{"width": {}, "height": {}, "terrain": {{{}}}, "starts": [{}], "resources": [{}], )"
        R"("blocked_resources": [{}], "links": {}, "baked": {}, "sizes": [{}]}}{})",
        width, height, terrain_of(map, true), listed(map.starts), listed(map.resources), blocked,
        map.links.size(), !map.navmesh.empty(), joined(regions), '\n');
  }
  const auto or_none = [](const std::vector<Cell>& cells) {
    return cells.empty() ? "none" : listed(cells);
  };
  return fmt::format(
      "size       {}x{}{}\nterrain    {}\nstarts     {}\nresources  {}{}{}\nlinks      {}\n{}",
      width, height, map.navmesh.empty() ? "" : ", baked", terrain_of(map, false),
      or_none(map.starts), or_none(map.resources),
      blocked.empty() ? "" : "; no room for a mine at ", blocked, map.links.size(),
      fmt::join(regions, ""));
}

}  // namespace tickmarch::tools
