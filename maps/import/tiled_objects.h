// The objects of a Tiled map, and where they lie.
#pragma once

#include "tickmarch/maps/import/rasterise.h"
#include "tickmarch/maps/import/tiled_tilesets.h"

namespace tickmarch::maps::tiled {

// From Tiled's pixels to cells.
class Projection {
 public:
  explicit Projection(const Element& map);

  bool isometric() const { return isometric_; }
  Point cells(Point pixels) const;
  // Rotates an offset in pixels clockwise, as seen in the editor.
  Point turned(Point offset, double degrees) const;

 private:
  bool isometric_;
  Point tile_;
};

// An object, together with what it inherits from its template and its tile.
class Object {
 public:
  Object(const Element& element, const Element& map, TilesetCache& cache);

  const Element& element() const { return *sources_.front(); }
  Role role() const;  // by class, else by name
  const Element* property(std::string_view name) const;
  std::optional<Ground> ground() const;

  bool is_line() const { return holder("polyline").has("polyline"); }
  bool is_text() const { return holder("text").has("text"); }
  // In cells: one point, a line, or the corners of an area.
  std::vector<Point> outline(const Projection& projection) const;

 private:
  // The object if it has the attribute, else its template's object.
  const Element& holder(std::string_view attribute) const;
  std::vector<Point> pixels_from_origin() const;

  std::vector<const Element*> sources_;  // the object, then its template's
  TilesetCache::Tile tile_;
};

}  // namespace tickmarch::maps::tiled
