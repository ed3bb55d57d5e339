#include "tickmarch/maps/import/tiled_objects.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "tickmarch/maps/formats/text.h"

namespace tickmarch::maps::tiled {
namespace {

constexpr int kEllipseCorners = 128;
constexpr std::size_t kMaxPoints = 10'000;

std::vector<Point> points_of(const Element& object, std::string_view shape) {
  std::vector<Point> points;
  Element point{.kind = object.kind, .file = object.file, .line = object.line};
  for (std::string_view rest = object.text(shape); !rest.empty();) {
    const std::string_view pair = rest.substr(0, rest.find(' '));
    rest.remove_prefix(std::min(rest.size(), pair.size() + 1));
    if (pair.empty()) continue;
    if (points.size() == kMaxPoints) {
      object.refuse("it has more than " + std::to_string(kMaxPoints) + " points");
    }
    const std::size_t comma = pair.find(',');
    point.attributes["x"] = pair.substr(0, comma);
    point.attributes["y"] = comma == pair.npos ? "" : pair.substr(comma + 1);
    points.push_back({point.number("x"), point.number("y")});
  }
  if (points.empty()) object.refuse("it has no points");
  return points;
}

// Where a tile object's origin lies, as fractions of its width and height.
Point anchor_of(const Element& tileset) {
  const std::string_view word = tileset.text("objectalignment");
  if (word.empty() || word == "unspecified") return {0, 1};
  return {word.ends_with("left") ? 0 : (word.ends_with("right") ? 1 : 0.5),
          word.starts_with("top") ? 0 : (word.starts_with("bottom") ? 1 : 0.5)};
}

}  // namespace

Projection::Projection(const Element& map) : isometric_(map.text("orientation") == "isometric") {
  if (!isometric_ && map.text("orientation") != "orthogonal") {
    map.refuse(quote(map.text("orientation")) +
               " maps are not supported, only orthogonal and isometric ones");
  }
  constexpr int kLargestTile = 1 << 16;
  tile_ = {static_cast<double>(map.integer("tilewidth", 1, kLargestTile)),
           static_cast<double>(map.integer("tileheight", 1, kLargestTile))};
}

// On an isometric map, objects are measured along the cells' axes, both in tile heights.
Point Projection::cells(Point pixels) const {
  return {pixels.x / (isometric_ ? tile_.y : tile_.x), pixels.y / tile_.y};
}

Point Projection::turned(Point offset, double degrees) const {
  if (degrees == 0) return offset;
  const double angle = degrees * std::numbers::pi / 180, aspect = tile_.x / tile_.y;
  const auto [x, y] =
      isometric_ ? Point{(offset.x - offset.y) * aspect, offset.x + offset.y} : offset;
  const Point seen{x * std::cos(angle) - y * std::sin(angle),
                   x * std::sin(angle) + y * std::cos(angle)};
  if (!isometric_) return seen;
  return {(seen.y + seen.x / aspect) / 2, (seen.y - seen.x / aspect) / 2};
}

Object::Object(const Element& element, const Element& map, TilesetCache& cache)
    : sources_{&element} {
  const Element* numbered_by = &map;
  if (element.has("template")) {
    const Element& pattern = cache.file_named(element, "template");
    cache.use(pattern, element);
    if (pattern.child("object") == nullptr) element.refuse("its template has no object");
    sources_.push_back(pattern.child("object"));
    if (!element.has("gid")) numbered_by = &pattern;
  }
  const auto id = static_cast<std::int64_t>(holder("gid").number("gid"));
  tile_ = cache.tile(*numbered_by, static_cast<std::uint32_t>(id));
  if (tile_.element != nullptr) cache.use(*tile_.element, element);
}

const Element& Object::holder(std::string_view attribute) const {
  return element().has(attribute) ? element() : *sources_.back();
}

Role Object::role() const {
  const Role named = role_named(holder("name").text("name"));
  for (const Element* source : {sources_.front(), sources_.back(), tile_.element}) {
    const Role classed = source == nullptr ? Role() : role_named(class_of(*source));
    if (classed.kind != Role::None)
      return {classed.kind, classed.number ? classed.number : named.number};
    if (source != nullptr && source != tile_.element && !class_of(*source).empty()) return {};
  }
  return named;
}

const Element* Object::property(std::string_view name) const {
  for (const Element* source : sources_) {
    if (const Element* found = source->property(name)) return found;
  }
  return tile_.element == nullptr ? nullptr : tile_.element->property(name);
}

std::optional<Ground> Object::ground() const {
  for (const Element* source : sources_) {
    if (const std::optional<Ground> own = ground_of(*source)) return own;
  }
  return tile_.ground;
}

std::vector<Point> Object::pixels_from_origin() const {
  for (const std::string_view shape : {"polygon", "polyline"}) {
    if (holder(shape).has(shape)) return points_of(holder(shape), shape);
  }
  const double width = holder("width").number("width"), height = holder("height").number("height");
  if (width == 0 && height == 0) return {Point{}};
  std::vector<Point> corners;
  if (holder("ellipse").has("ellipse")) {
    for (int i = 0; i < kEllipseCorners; ++i) {
      const double angle = 2 * std::numbers::pi * i / kEllipseCorners;
      corners.push_back({width / 2 * (1 + std::cos(angle)), height / 2 * (1 + std::sin(angle))});
    }
    return corners;
  }
  const Point anchor = tile_.tileset == nullptr ? Point{} : anchor_of(*tile_.tileset);
  for (const Point corner : {Point{0, 0}, Point{1, 0}, Point{1, 1}, Point{0, 1}}) {
    corners.push_back({(corner.x - anchor.x) * width, (corner.y - anchor.y) * height});
  }
  return corners;
}

std::vector<Point> Object::outline(const Projection& projection) const {
  const Point origin{element().number("x"), element().number("y")};
  // On an isometric map, a tile object is an image that stands on the lowest corner of its cell.
  if (projection.isometric() && tile_.tileset != nullptr) {
    return {projection.cells(origin) + Point{-0.5, -0.5}};
  }
  const double degrees = holder("rotation").number("rotation");
  std::vector<Point> points = pixels_from_origin();
  for (Point& point : points) point = projection.cells(origin + projection.turned(point, degrees));
  return points;
}

}  // namespace tickmarch::maps::tiled
