#include <fmt/format.h>
#include <fmt/ranges.h>

#include <map>
#include <set>

#include "tickmarch/maps/import/legend.h"
#include "tickmarch/maps/import/png.h"
#include "tickmarch/maps/load_map.h"
#include "tickmarch/tools/commands/shared_settings.h"
#include "tickmarch/tools/export/output.h"

namespace tickmarch::tools {
namespace {

// For land units of one radius.
struct Reach {
  std::size_t regions = 0;
  std::vector<std::string> cut_off;  // "[1, 2]" if start 2 cannot be reached from start 1
};

Result<Reach> reach_of(const maps::Map& map, double radius, const server::Loading& loading) {
  sim::Setup setup{.map = map, .unit_types = {{.radius = static_cast<Coord>(radius * kCell)}}};
  if (auto ready = server::prepare(setup, loading); !ready) return fail(ready.error());
  const Result<sim::World> world = sim::World::create(std::move(setup));
  if (!world) return fail(world.error());
  const sim::Navigator& navigator = world->navigator();
  const auto region_at = [&](Cell cell) { return navigator.region(0, {centre_of(cell)}); };

  const maps::Costs land = maps::land_costs();
  std::set<std::uint32_t> regions;
  for (int y = 0; y < map.terrain.height(); ++y) {
    for (int x = 0; x < map.terrain.width(); ++x) {
      if (map.terrain.factor(land, {x, y}) != 0) regions.insert(region_at({x, y}));
    }
  }
  regions.erase(0);
  Reach reach{regions.size()};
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

Outcome info(const Arguments& arguments) {
  const std::string file = arguments.text("file");
  const Result<maps::Map> map = maps::load_map(file);
  if (!map) return fail(map.error());
  const bool json = arguments.on("json");

  std::array<std::size_t, 256> counts{};
  for (const maps::Ground ground : map->terrain.cells()) ++counts[ground];
  std::map<std::string, std::size_t> by_name;
  for (std::size_t ground = 0; ground < counts.size(); ++ground) {
    if (counts[ground] == 0) continue;
    by_name[maps::name_of_ground(static_cast<maps::Ground>(ground))] += counts[ground];
  }
  std::vector<std::string> terrain, starts, sizes;
  terrain.reserve(by_name.size());
  for (const auto& [name, count] : by_name) {
    terrain.push_back(json ? fmt::format("\"{}\": {}", name, count)
                           : fmt::format("{}: {}", name, count));
  }
  for (const Cell start : map->starts) starts.push_back(fmt::format("[{}, {}]", start.x, start.y));
  for (const std::string& text : arguments.all("radius")) {
    const double radius = std::stod(text);
    const Result<Reach> reach = reach_of(*map, radius, loading_from(arguments));
    if (!reach) return fail(file + ": " + reach.error());
    const std::string pairs = fmt::format("{}", fmt::join(reach->cut_off, ", "));
    sizes.push_back(json ? fmt::format(R"({{"radius": {}, "regions": {}, "cut_off": [{}]}})",
                                       radius, reach->regions, pairs)
                         : fmt::format("regions  {} at radius {}{}{}\n", reach->regions, radius,
                                       pairs.empty() ? "" : "; no way [from, to] the starts ",
                                       pairs));
  }

  const int width = map->terrain.width(), height = map->terrain.height();
  if (json) {
    fmt::print(R"({{"width": {}, "height": {}, "terrain": {{{}}}, "starts": [{}], "links": {}, )"
               "\"sizes\": [{}]}}\n",
               width, height, fmt::join(terrain, ", "), fmt::join(starts, ", "), map->links.size(),
               fmt::join(sizes, ", "));
  } else {
    fmt::print("size     {}x{}\nterrain  {}\nstarts   {}{}\nlinks    {}\n{}", width, height,
               fmt::join(terrain, ", "), starts.empty() ? "none" : "", fmt::join(starts, ", "),
               map->links.size(), fmt::join(sizes, ""));
  }
  return {};
}

Outcome render(const Arguments& arguments) {
  constexpr int kComfortableSide = 1024;
  const Result<maps::Map> map = maps::load_map(arguments.text("file"));
  if (!map) return fail(map.error());
  const int side = std::max(map->terrain.width(), map->terrain.height());
  const int scale = arguments.has("scale") ? static_cast<int>(arguments.integer("scale"))
                                           : std::clamp(kComfortableSide / side, 1, 16);
  const Result<std::vector<std::uint8_t>> png = maps::render_png(*map, scale);
  if (!png) return fail(png.error());
  Result<Output> output = Output::create(arguments.text("out"), {}, arguments.text("file"));
  if (!output) return fail(output.error());
  output->write({reinterpret_cast<const char*>(png->data()), png->size()});
  return output->close();
}

}  // namespace

Command map_command() {
  const auto path = [](std::string_view name, std::string_view help) {
    return Setting{
        .name = name, .help = help, .kind = Kind::Path, .positional = true, .required = true};
  };
  const Setting file = path("file", "A map: Tiled, PNG, Moving AI or OBJ");
  Setting radius{"radius", "Of the land units to check", Kind::Number, "R", "0.4", 0.1, 8};
  radius.repeats = true;
  return {.name = "map",
          .summary = "Inspect and draw maps",
          .subcommands = {
              {.name = "info",
               .summary = "Show size, terrain, regions, and starts that cannot reach each other",
               .settings = {file,
                            radius,
                            {"json", "Print one JSON object", Kind::Switch},
                            graph_setting(),
                            threads_setting()},
               .run = info},
              {.name = "render",
               .summary = "Draw a map as a PNG",
               .settings = {file, path("out", "The picture to write"),
                            integer_setting("scale", "Pixels for the side of a cell", "", 1, 64)},
               .run = render}}};
}

}  // namespace tickmarch::tools
