#include "tickmarch/tools/path/path_svg.h"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>

#include "tickmarch/tools/cli/text.h"

namespace tickmarch::tools {
namespace {

constexpr int kLongSidePixels = 1024, kLegendPixels = 28, kLegendItemPixels = 130;

void add_point(std::string& data, char command, Vec2 at) {
  fmt::format_to(std::back_inserter(data), "{}{:g} {:g}", command, in_cells(at.x), in_cells(at.y));
}

// One rectangle for each run of cells in a row.
template <class Wanted>
std::string cells_where(const maps::Terrain& terrain, Wanted wanted) {
  std::string data;
  for (int y = 0; y < terrain.height(); ++y) {
    for (int x = 0; x < terrain.width(); ++x) {
      const int first = x;
      while (x < terrain.width() && wanted(Cell{x, y})) ++x;
      if (x == first) continue;
      fmt::format_to(std::back_inserter(data), "M{} {}h{}v1H{}z", first, y, x - first, first);
    }
  }
  return data;
}

}  // namespace

PathSvg::PathSvg(const maps::Terrain& terrain, const maps::Costs& costs)
    : terrain_(terrain), costs_(costs), explored_(terrain.cells().size()) {}

void PathSvg::add_polygon(std::span<const Place> corners) {
  for (const Place& corner : corners) {
    add_point(mesh_, &corner == corners.data() ? 'M' : 'L', corner.at);
  }
  mesh_ += 'z';
}

void PathSvg::add_explored(std::span<const Cell> cells) {
  for (const Cell cell : cells) explored_[cell.y * terrain_.width() + cell.x] = true;
}

void PathSvg::add_route(const sim::Route& route, bool smooth) {
  for (std::size_t i = 0; i < route.points.size(); ++i) {
    const sim::Waypoint& point = route.points[i];
    add_point(smooth ? smooth_ : rough_, i == 0 || point.by_link != 0 ? 'M' : 'L', point.place.at);
    if (point.by_link == 0) continue;
    add_point(links_, 'M', route.points[i - 1].place.at);
    add_point(links_, 'L', point.place.at);
  }
}

// A line of no length with round ends is a dot.
void PathSvg::add_ends(Vec2 start, Vec2 goal) {
  add_point(starts_, 'M', start);
  starts_ += "h0";
  add_point(goals_, 'M', goal);
  goals_ += "h0";
}

std::string PathSvg::svg() const {
  struct Layer {
    std::string_view name, colour;
    double line_pixels;  // 0 fills
    std::string data;
  };
  const auto factor = [&](Cell cell) { return terrain_.factor(costs_, cell); };
  const auto explored = [&](Cell cell) { return explored_[cell.y * terrain_.width() + cell.x]; };
  const std::vector<Layer> layers = {
      {"impassable", "#3d4451", 0, cells_where(terrain_, [&](Cell c) { return factor(c) == 0; })},
      {"slow", "#dcc9a0", 0, cells_where(terrain_, [&](Cell c) { return factor(c) > 1; })},
      {"explored", "#56b4e9", 0, cells_where(terrain_, explored)},
      {"navmesh", "#56b4e9", 1, mesh_},
      {"searched", "#e69f00", 2, rough_},
      {"smoothed", "#c2185b", 2, smooth_},
      {"link", "#7e57c2", 1, links_},
      {"start", "#009e73", 10, starts_},
      {"goal", "#d55e00", 10, goals_}};

  const double scale =
      static_cast<double>(kLongSidePixels) / std::max(terrain_.width(), terrain_.height());
  const double height = scale * terrain_.height();
  std::string drawing, legend;
  int x = 8;
  for (const Layer& layer : layers) {
    if (layer.data.empty()) continue;
    const std::string paint =
        layer.line_pixels == 0
            ? fmt::format(R"(fill="{}" shape-rendering="crispEdges")", layer.colour)
            : fmt::format(R"(fill="none" stroke="{}" stroke-width="{:g}")", layer.colour,
                          layer.line_pixels / scale);
    drawing += fmt::format("<path id=\"{}\" {} d=\"{}\"/>\n", layer.name, paint, layer.data);
    legend += fmt::format(
        R"(<rect x="{}" y="{:g}" width="12" height="12" fill="{}"/><text x="{}" y="{:g}">{}</text>)"
        "\n",
        x, height + 8, layer.colour, x + 18, height + 19, layer.name);
    x += kLegendItemPixels;
  }
  return fmt::format(
      R"svg(<svg xmlns="http://www.w3.org/2000/svg" width="{0}" height="{1:g}" viewBox="0 0 {0} {1:g}">
<rect width="100%" height="100%" fill="#fff"/>
<g transform="scale({2:g})" stroke-linecap="round" stroke-linejoin="round">
<rect width="{3}" height="{4}" fill="#f4f1ea"/>
{5}</g>
<g font-family="sans-serif" font-size="14">
{6}</g>
</svg>
)svg",
      kLongSidePixels, height + kLegendPixels, scale, terrain_.width(), terrain_.height(), drawing,
      legend);
}

}  // namespace tickmarch::tools
