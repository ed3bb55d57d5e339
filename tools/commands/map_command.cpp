#include <fmt/core.h>

#include <cmath>
#include <map>

#include "tickmarch/maps/formats/moving_ai.h"
#include "tickmarch/maps/generate/placement.h"
#include "tickmarch/maps/import/native.h"
#include "tickmarch/maps/import/png.h"
#include "tickmarch/maps/load/load_map.h"
#include "tickmarch/server/modes/modes.h"
#include "tickmarch/tools/cli/shared_settings.h"
#include "tickmarch/tools/export/map_info.h"
#include "tickmarch/tools/export/output_file.h"

namespace tickmarch::tools {
namespace {

// Loads the map, with the rules' movement classes and unit types. The first class is land.
Result<sim::Setup> load(const Arguments& arguments) {
  const Result<server::SharedRules> rules =
      server::program_modes().rules_in(arguments.text("rules"));
  if (!rules) return fail(rules.error());
  Result<maps::Map> map = maps::load_map(arguments.text("file"));
  if (!map) return fail(map.error());
  if (arguments.has("players")) {
    const Result<void> settled = maps::place_starts_and_resources(
        *map, arguments.integer<int>("players"), (*rules)->movement_classes[0].costs);
    if (!settled) return fail(arguments.text("file") + ": " + settled.error());
  }
  return sim::Setup{.map = std::move(*map),
                    .movement_classes = (*rules)->movement_classes,
                    .unit_types = (*rules)->types};
}

// The radii given by --radius, or else those of the rules' land units.
std::vector<UnitSize> sizes_to_check(const Arguments& arguments, const sim::Setup& setup) {
  std::vector<UnitSize> sizes;
  for (const std::string& radius : arguments.all("radius")) sizes.push_back({std::stod(radius)});
  if (!sizes.empty()) return sizes;
  std::map<Coord, std::vector<std::string>> by_radius;
  for (const sim::UnitType& type : setup.unit_types) {
    if (type.size == 0 && type.movement_class == 0) by_radius[type.radius].push_back(type.name);
  }
  for (const auto& [radius, types] : by_radius) {
    sizes.push_back({std::round(radius * 100.0 / kCell) / 100, types});
  }
  return sizes;
}

ExitStatus map_info(const Arguments& arguments) {
  const Result<sim::Setup> setup = load(arguments);
  if (!setup) return fail(setup.error());
  const Result<std::string> text =
      map_info_text(setup->map, setup->movement_classes[0], sizes_to_check(arguments, *setup),
                    loading_from(arguments), arguments.on("json"));
  if (!text) return fail(arguments.text("file") + ": " + text.error());
  fmt::print("{}", *text);
  return {};
}

template <class Bytes>
ExitStatus write(const Arguments& arguments, const Result<Bytes>& bytes) {
  if (!bytes) return fail(arguments.text("file") + ": " + bytes.error());
  Result<OutputFile> output = OutputFile::create(arguments.text("out"), {}, arguments.text("file"));
  if (!output) return fail(output.error());
  output->write({reinterpret_cast<const char*>(bytes->data()), bytes->size()});
  return output->close();
}

ExitStatus convert(const Arguments& arguments) {
  const std::filesystem::path ending = std::filesystem::path(arguments.text("out")).extension();
  if (ending != ".tmap" && ending != ".map" && arguments.text("out") != "-") {
    return usage_error("the file to write must end in .tmap, or in .map for the terrain alone");
  }
  Result<sim::Setup> setup = load(arguments);
  if (!setup) return fail(setup.error());
  if (ending == ".map")
    return write(arguments, Result<std::string>(maps::to_moving_ai_map(setup->map.terrain)));
  const sim::Graph graph = arguments.on("no-bake") ? sim::Graph::Grid : sim::Graph::Navmesh;
  const Result<void> baked =
      server::prepare_setup(*setup, {graph, execution_from(arguments).threads});
  return write(arguments, baked.and_then([&] { return maps::to_native_map(setup->map); }));
}

ExitStatus render(const Arguments& arguments) {
  constexpr int kDefaultImageSide = 1024;
  const Result<sim::Setup> setup = load(arguments);
  if (!setup) return fail(setup.error());
  const int side = std::max(setup->map.terrain.width(), setup->map.terrain.height());
  const int scale = arguments.has("scale") ? arguments.integer<int>("scale")
                                           : std::clamp(kDefaultImageSide / side, 1, 16);
  return write(arguments, maps::render_png(setup->map, scale));
}

}  // namespace

Command map_command() {
  const Setting file = file_argument("file", "A map: Tiled, PNG, Moving AI, OBJ or native");
  const Setting rules{"rules", "Rules that define terrain costs and unit types", Kind::Path};
  const Setting players = integer_setting(
      "players", "Add starts and resources for this many players", "", 1, sim::kMaxPlayers);
  Setting radius{"radius", "Check land units of this radius only", Kind::Number, "R", "", 0.1, 8};
  radius.repeats = true;
  return {.name = "map",
          .summary = "Inspect, convert and draw maps",
          .subcommands = {
              {.name = "info",
               .summary = "Show size, terrain, regions, and starts that cannot reach each other",
               .settings = {file,
                            radius,
                            rules,
                            players,
                            {"json", "Print one JSON object", Kind::Switch},
                            graph_setting(),
                            threads_setting()},
               .run = map_info},
              {.name = "convert",
               .summary = "Write a native map, with a navmesh for each of the rules' units",
               .details = "Example:\n  tickmarch map convert arena.tmx arena.tmap --players 4",
               .settings = {file,
                            file_argument("out", "The .tmap to write, or a Moving AI .map"),
                            rules,
                            players,
                            {"no-bake", "Leave the navmesh out; matches on the grid need none",
                             Kind::Switch},
                            threads_setting()},
               .run = convert},
              {.name = "render",
               .summary = "Draw a map as a PNG",
               .settings = {file, file_argument("out", "The picture to write"),
                            integer_setting("scale", "Pixels per cell", "", 1, 64), rules, players},
               .run = render}}};
}

}  // namespace tickmarch::tools
