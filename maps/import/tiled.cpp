#include "tickmarch/maps/import/tiled.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "tickmarch/maps/bounds.h"
#include "tickmarch/maps/formats/text.h"
#include "tickmarch/maps/generate/placement.h"
#include "tickmarch/maps/import/tiled_objects.h"

namespace tickmarch::maps {
namespace tiled {
namespace {

constexpr int kFarthest = 1 << 24;
// Eight full layers of the largest map. Compression lets a small file ask for far more.
constexpr std::int64_t kMaxSteps = std::int64_t{8} * kMaxMapSide * kMaxMapSide;

// What a layer passes down to its tiles, objects and child layers.
struct Inherited {
  std::optional<Ground> ground;
  Role::Kind role = Role::None;
  Point offset;  // in cells
};

CellRect cells_of(const Element& part) {
  const Cell low{part.integer("x", -kFarthest, kFarthest),
                 part.integer("y", -kFarthest, kFarthest)};
  return {low,
          {low.x + part.integer("width", 1, kMaxMapSide) - 1,
           low.y + part.integer("height", 1, kMaxMapSide) - 1}};
}

bool holds_tiles(const Element& layer) {
  return layer.kind == "layer" && (layer.has("data") || !layer.tiles.empty());
}

void widen_to_chunks(const Element& element, std::optional<CellRect>& extent) {
  for (const Element& child : element.children) widen_to_chunks(child, extent);
  if (element.kind != "chunk") return;
  const CellRect chunk = cells_of(element);
  extent = including(including(extent.value_or(chunk), chunk.low), chunk.high);
}

class MapReader {
 public:
  explicit MapReader(const Element& root) : root_(root), projection_(root) {}

  Map read() && {
    std::optional<CellRect> extent;
    widen_to_chunks(root_, extent);
    const auto [low, high] = extent ? *extent : cells_of(root_);
    if (std::max(high.x - low.x, high.y - low.y) >= kMaxMapSide) {
      root_.refuse("its chunks span more than " + std::to_string(kMaxMapSide) + " cells");
    }
    spend_on_tiles(root_);
    const Element* fill = root_.property("terrain");
    map_.terrain = Terrain(high.x - low.x + 1, high.y - low.y + 1,
                           fill == nullptr ? kPlain : ground_of(root_).value_or(kPlain));
    read_layers(root_, {.offset = {-static_cast<double>(low.x), -static_cast<double>(low.y)}});
    for (const auto& [player, start] : starts_) map_.starts.push_back(start);
    return std::move(map_);
  }

 private:
  void read_layers(const Element& group, const Inherited& above) {
    for (const Element& layer : group.children) {
      if (layer.kind != "layer" && layer.kind != "objectgroup" && layer.kind != "group") continue;
      Inherited own = above;
      if (const std::optional<Ground> ground = ground_of(layer))
        own.ground = ground, own.role = Role::None;
      for (const Role role : {role_named(layer.text("name")), role_named(class_of(layer))}) {
        if (role.kind != Role::None) own.role = role.kind;
      }
      // On an isometric map an offset only lifts the picture, to show height.
      if (!projection_.isometric()) {
        own.offset =
            own.offset + projection_.cells({layer.number("offsetx"), layer.number("offsety")});
      }
      if (layer.kind == "group") read_layers(layer, own);
      for (const Element& child : layer.children) {
        if (child.kind == "chunk") read_tiles(child, layer, own);
        if (child.kind == "object") read_object(Object(child, root_, cache_), own);
      }
      if (holds_tiles(layer)) read_tiles(layer, layer, own);
    }
  }

  void spend(std::int64_t steps, const Element& on) {
    steps_ += steps;
    if (steps_ > kMaxSteps) {
      on.refuse("the map's layers and shapes cover too many cells: more than " +
                std::to_string(kMaxSteps));
    }
  }

  // Counts the tiles of all layers first, so that too many are refused before any is decompressed.
  void spend_on_tiles(const Element& element) {
    for (const Element& child : element.children) spend_on_tiles(child);
    if (element.kind != "chunk" && !holds_tiles(element)) return;
    const auto [low, high] = cells_of(element);
    spend(std::int64_t{high.x - low.x + 1} * (high.y - low.y + 1), element);
  }

  void read_tiles(const Element& part, const Element& layer, const Inherited& inherited) {
    const auto [low, high] = cells_of(part);
    const int width = high.x - low.x + 1, count = width * (high.y - low.y + 1);
    const std::vector<std::uint32_t> tiles = tiles_of(part, layer, count);
    const auto shifted = [](int cell, double offset) {
      return cell + static_cast<int>(
                        std::lround(std::clamp<double>(offset, -2 * kFarthest, 2 * kFarthest)));
    };
    const Cell corner{shifted(low.x, inherited.offset.x), shifted(low.y, inherited.offset.y)};
    std::optional<Ground> ground;
    for (int i = 0; i < count; ++i) {
      if (tiles[i] == 0) continue;
      if (i == 0 || tiles[i] != tiles[i - 1]) ground = cache_.tile(root_, tiles[i]).ground;
      if (!ground) ground = inherited.ground;
      const Cell cell{corner.x + i % width, corner.y + i / width};
      if (ground && map_.terrain.contains(cell)) map_.terrain.set(cell, *ground);
    }
  }

  void read_object(const Object& object, const Inherited& inherited) {
    const auto outline = [&] {
      std::vector<Point> points = object.outline(projection_);
      for (Point& point : points) point = point + inherited.offset;
      spend(16 * std::ssize(points), object.element());
      return points;
    };
    Role role = object.role();
    // A link's `cost` is its own, and names no ground.
    const bool is_link = inherited.role == Role::Link && object.is_line();
    if (role.kind == Role::None && (is_link || !object.ground()) && !object.is_text())
      role.kind = inherited.role;
    if (role.kind == Role::Start) return add_start(object, outline(), role.number);
    if (role.kind == Role::Resource) return add_resource(object, outline());
    if (role.kind == Role::Link) return add_link(object, outline());
    const std::optional<Ground> ground = object.ground() ? object.ground() : inherited.ground;
    if (!ground || object.is_text()) return;
    const std::vector<Point> points = outline();
    if (!object.is_line() && points.size() > 2) {
      return spend(fill_polygon(map_.terrain, points, *ground), object.element());
    }
    for (std::size_t i = 0; i < points.size(); ++i) {
      spend(draw_line(map_.terrain, points[i == 0 ? 0 : i - 1], points[i], *ground),
            object.element());
    }
  }

  Vec2 on_map(Point point, const Object& object) const {
    if (point.x < 0 || point.y < 0 || point.x >= map_.terrain.width() ||
        point.y >= map_.terrain.height()) {
      object.element().refuse("it is outside the map");
    }
    return {static_cast<Coord>(point.x * kCell), static_cast<Coord>(point.y * kCell)};
  }

  Vec2 middle_of(const Object& object, const std::vector<Point>& points) const {
    const auto [left, right] = std::ranges::minmax(points, {}, &Point::x);
    const auto [top, bottom] = std::ranges::minmax(points, {}, &Point::y);
    return on_map({(left.x + right.x) / 2, (top.y + bottom.y) / 2}, object);
  }

  void add_start(const Object& object, const std::vector<Point>& points,
                 std::optional<int> number) {
    if (starts_.size() == kMaxStarts) object.element().refuse("the map has more than 256 starts");
    if (const Element* player = object.property("player"))
      number = player->integer("value", 0, kMaxStarts);
    starts_.emplace(number.value_or(std::numeric_limits<int>::max()),
                    cell_of(middle_of(object, points)));
  }

  void add_resource(const Object& object, const std::vector<Point>& points) {
    if (map_.resources.size() == kMaxResources) {
      object.element().refuse("the map has more than " + std::to_string(kMaxResources) +
                              " resources");
    }
    const Cell site = cell_of(middle_of(object, points) - Vec2{kCell / 2, kCell / 2});
    if (!map_.terrain.contains(CellRect{site, {site.x + 1, site.y + 1}})) {
      object.element().refuse("its 2x2 cells reach past the edge of the map");
    }
    map_.resources.push_back(site);
  }

  void add_link(const Object& object, const std::vector<Point>& points) {
    if (!object.is_line()) object.element().refuse("a link must be a polyline");
    Link link{{on_map(points.front(), object)}, {on_map(points.back(), object)}};
    if (const Element* cost = object.property("cost"))
      link.cost = cost->integer("value", 1, kMaxLinkCost);
    map_.links.push_back(link);
    if (const Element* both = object.property("two_way"); both != nullptr && both->flag() == true) {
      map_.links.push_back({link.to, link.from, link.cost});
    }
    if (map_.links.size() > kMaxLinks) {
      object.element().refuse("the map has more than " + std::to_string(kMaxLinks) + " links");
    }
  }

  const Element& root_;
  Projection projection_;
  TilesetCache cache_;
  Map map_;
  std::multimap<int, Cell> starts_;  // by player, then as listed
  std::int64_t steps_ = 0;
};

}  // namespace
}  // namespace tiled

bool looks_like_tiled(std::string_view text) {
  const std::string_view first = first_line(text);
  return first.starts_with('<') || first.starts_with('{');
}

Result<Map> parse_tiled(std::string_view text, const std::filesystem::path& file) {
  try {
    const tiled::Element root = tiled::parse_document(text, file);
    if (root.kind != "map") {
      return fail(file.string() + ": not a map of the Tiled editor; its type is " +
                  quote(root.kind));
    }
    return tiled::MapReader(root).read();
  } catch (const tiled::Error& error) {
    return fail(error.what());
  }
}

}  // namespace tickmarch::maps
