#include "tickmarch/maps/navmesh/baked.h"

#include <algorithm>
#include <array>
#include <string>

namespace tickmarch::maps {
namespace {

constexpr std::array<std::uint8_t, 4> kMagic = {'T', 'M', 'N', 'V'};
constexpr int kVersion = 1;

// FNV-1a, less its top bit.
int fingerprint(const Terrain& terrain) {
  std::uint32_t hash = 2166136261U;
  for (const Ground ground : terrain.cells()) hash = (hash ^ ground) * 16777619U;
  return static_cast<int>(hash & 0x7FFFFFFF);
}

std::size_t column_count(const Terrain& terrain, int column_shift) {
  return terrain.cells().size() << 2 * (kCellShift - column_shift);
}

// Every field is a signed number: zigzag, then seven bits a byte from the lowest.
struct Writer {
  std::vector<std::uint8_t> bytes{kMagic.begin(), kMagic.end()};

  template <class... Numbers>
  void put(Numbers... numbers) {
    for (const std::int64_t number : {static_cast<std::int64_t>(numbers)...}) {
      auto bits = static_cast<std::uint64_t>(number < 0 ? -2 * number - 1 : 2 * number);
      for (; bits >= 0x80; bits >>= 7) bytes.push_back(static_cast<std::uint8_t>(bits | 0x80));
      bytes.push_back(static_cast<std::uint8_t>(bits));
    }
  }
};

// After the first fault it returns the lowest value allowed, so callers check only in loops.
class Reader {
 public:
  explicit Reader(std::span<const std::uint8_t> bytes) : rest_(bytes) {}

  int get(const char* what, std::int64_t low, std::int64_t high) {
    std::int64_t bits = 0;
    for (int shift = 0; ok(); shift += 7) {
      if (rest_.empty() || shift > 28) {
        refuse(std::string(what) + (rest_.empty() ? " is cut off" : " is too long"));
        break;
      }
      const std::uint8_t byte = rest_.front();
      rest_ = rest_.subspan(1);
      bits |= std::int64_t{byte & 0x7F} << shift;
      if (byte >= 0x80) continue;
      const std::int64_t number = bits % 2 == 0 ? bits / 2 : -(bits + 1) / 2;
      if (number >= low && number <= high) return static_cast<int>(number);
      refuse(std::string(what) + " is " + std::to_string(number) + ", not from " +
             std::to_string(low) + " to " + std::to_string(high));
    }
    return static_cast<int>(low);
  }
  void refuse(const std::string& why) {
    if (ok()) error_ = "the navmesh is damaged: " + why;
  }
  bool ok() const { return error_.empty(); }
  bool at_end() const { return rest_.empty(); }
  const std::string& error() const { return error_; }

 private:
  std::span<const std::uint8_t> rest_;
  std::string error_;
};

// As runs of equal columns.
void write_stacks(Writer& out, const Stacks& stacks) {
  std::size_t first = 0;
  for (std::size_t column = 0; column < stacks.counts.size();) {
    const std::size_t count = stacks.counts[column];
    const auto repeats = [&](const auto& field, std::size_t run) {
      return std::ranges::equal(std::span(field).subspan(first, count),
                                std::span(field).subspan(first + run * count, count));
    };
    std::size_t run = 1;
    while (column + run < stacks.counts.size() && stacks.counts[column + run] == count &&
           repeats(stacks.heights, run) && repeats(stacks.grounds, run)) {
      ++run;
    }
    out.put(run, count);
    for (std::size_t i = first; i < first + count; ++i)
      out.put(stacks.heights[i], stacks.grounds[i]);
    column += run;
    first += run * count;
  }
}

void read_stacks(Reader& in, std::size_t columns, Stacks& stacks) {
  while (in.ok() && stacks.counts.size() < columns) {
    const std::size_t run = in.get("a run of columns", 1, columns - stacks.counts.size());
    const std::size_t count = in.get("a column's floor count", 0, kMaxFloorsInColumn);
    std::array<Coord, kMaxFloorsInColumn> heights{};
    std::array<Ground, kMaxFloorsInColumn> grounds{};
    for (std::size_t i = 0; i < count; ++i) {
      const Coord lowest = i == 0 ? -kMaxHeight : heights[i - 1] + kHeadroom + 1;
      heights[i] = in.get("a floor's height", lowest, kMaxHeight);
      grounds[i] = static_cast<Ground>(in.get("a floor's ground", 0, 255));
    }
    if (stacks.heights.size() + run * count > kMaxFloors) return in.refuse("too many floors");
    stacks.counts.insert(stacks.counts.end(), run, static_cast<std::uint8_t>(count));
    for (std::size_t i = 0; i < run * count; ++i) {
      stacks.heights.push_back(heights[i % count]);
      stacks.grounds.push_back(grounds[i % count]);
    }
  }
}

void write_mesh(Writer& out, const BakedMesh& mesh) {
  out.put(mesh.body.radius);
  for (const std::uint8_t factor : mesh.body.costs) out.put(factor);
  for (const TileShapes& tile : mesh.tiles) {
    out.put(tile.shapes.size());
    for (const Shape& shape : tile.shapes) {
      out.put(shape.factor, shape.band, shape.corner_count);
      for (const Vec2 corner : tile.outline(shape)) out.put(corner.x, corner.y);
    }
  }
}

void read_tile(Reader& in, Coord side, TileShapes& tile) {
  const int count = in.get("a tile's polygon count", 0, kMaxBakedShapesInTile);
  for (int i = 0; i < count && in.ok(); ++i) {
    const int factor = in.get("a polygon's factor", 1, kMaxFactor);
    const int band = in.get("a polygon's band", kOpenBand, kMaxBand);
    std::array<Vec2, kMaxCorners> corners;
    const auto outline = std::span(corners).first(in.get("a corner count", 3, kMaxCorners));
    for (Vec2& corner : outline)
      corner = {in.get("a corner", 0, side), in.get("a corner", 0, side)};
    if (!is_convex(outline)) in.refuse("a polygon is not convex");
    tile.add(outline, factor, band);
  }
}

BakedMesh read_mesh(Reader& in, const Terrain& terrain, int level_shift, std::size_t& polygons) {
  BakedMesh mesh;
  mesh.body.radius = in.get("a radius", kMinBodyRadius, kMaxBodyRadius);
  for (std::uint8_t& factor : mesh.body.costs) {
    factor = static_cast<std::uint8_t>(in.get("a cost factor", 0, kMaxFactor));
  }
  const Coord side = kTileColumns << (flies(mesh.body.costs) ? kCellShift : level_shift);
  const auto tiles_in = [&](int cells) { return (cells * kCell + side - 1) / side; };
  mesh.tiles.resize(tiles_in(terrain.width()) * tiles_in(terrain.height()));
  for (TileShapes& tile : mesh.tiles) {
    read_tile(in, side, tile);
    polygons += tile.shapes.size();
    if (polygons > kMaxPolygons) in.refuse("too many polygons");
  }
  return mesh;
}

}  // namespace

int column_shift_for(const Terrain& terrain) {
  constexpr std::size_t kMaxFineColumns = std::size_t{1} << 22;
  int shift = kMinColumnShift;
  while (shift < kCellShift && column_count(terrain, shift) > kMaxFineColumns) ++shift;
  return shift;
}

Result<void> validate(const Body& body) {
  if (body.radius < kMinBodyRadius || body.radius > kMaxBodyRadius) {
    return fail("a navmesh needs a radius from 0.1 to 8 cells");
  }
  if (std::ranges::max(body.costs) > kMaxFactor) {
    return fail("a cost factor is over the limit of " + std::to_string(kMaxFactor));
  }
  return {};
}

std::vector<std::uint8_t> write_baked(const Baked& baked, const Terrain& terrain) {
  Writer out;
  out.put(kVersion, terrain.width(), terrain.height(), fingerprint(terrain));
  out.put(!baked.stacks.counts.empty(), baked.stacks.column_shift);
  write_stacks(out, baked.stacks);
  out.put(baked.meshes.size());
  for (const BakedMesh& mesh : baked.meshes) write_mesh(out, mesh);
  return std::move(out.bytes);
}

Result<Baked> read_baked(std::span<const std::uint8_t> bytes, const Terrain& terrain) {
  constexpr int kMaxField = 0x7FFFFFFF;
  if (bytes.empty()) return fail("the map has no navmesh; bake one first");
  if (!std::ranges::equal(bytes.first(std::min(bytes.size(), kMagic.size())), kMagic)) {
    return fail("the navmesh is damaged: it does not begin with 'TMNV'");
  }
  Reader in(bytes.subspan(kMagic.size()));
  if (const int version = in.get("the version", 1, kMaxField); version != kVersion) {
    return fail("the navmesh has version " + std::to_string(version) +
                ", which needs a later release");
  }
  for (const int expected : {terrain.width(), terrain.height(), fingerprint(terrain)}) {
    if (in.get("the header", 0, kMaxField) != expected && in.ok()) {
      return fail("the navmesh was baked for another terrain; bake it again");
    }
  }
  Baked baked;
  const bool has_floors = in.get("the floors flag", 0, 1) != 0;
  const int shift =
      in.get("the column size", has_floors ? column_shift_for(terrain) : kCellShift, kCellShift);
  baked.stacks.column_shift = shift;
  if (has_floors) read_stacks(in, column_count(terrain, shift), baked.stacks);
  std::size_t polygons = 0;
  for (int left = in.get("the mesh count", 0, kMaxBodies); left > 0 && in.ok(); --left) {
    baked.meshes.push_back(read_mesh(in, terrain, shift, polygons));
  }
  if (!in.at_end()) in.refuse("bytes follow its end");
  if (!in.ok()) return fail(in.error());
  return baked;
}

bool is_level(const Map& map) {
  if (map.navmesh.empty()) return !map.level.empty();
  const Result<Baked> baked = read_baked(map.navmesh, map.terrain);
  return baked && !baked->stacks.counts.empty();
}

}  // namespace tickmarch::maps
