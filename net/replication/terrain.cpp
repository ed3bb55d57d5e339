#include "tickmarch/net/replication/terrain.h"

#include <algorithm>
#include <stdexcept>

#include "tickmarch/net/replication/compression.h"

namespace tickmarch::net {
namespace {

int tiles_along(int cells) { return (cells + kTerrainTileSide - 1) / kTerrainTileSide; }

// Empty, with no width, if they do not meet.
Area overlap(Area a, Area b) {
  const auto end = [](std::int64_t start, std::int64_t length) { return start + length; };
  const int x = std::max(a.x, b.x);
  const int y = std::max(a.y, b.y);
  const std::int64_t width = std::min(end(a.x, a.width), end(b.x, b.width)) - x;
  const std::int64_t height = std::min(end(a.y, a.height), end(b.y, b.height)) - y;
  if (width <= 0 || height <= 0) return {};
  return {x, y, static_cast<int>(width), static_cast<int>(height)};
}

template <class Cell>
std::span<Cell> row_of(std::span<Cell> cells, int map_width, Area area, int row) {
  return cells.subspan((area.y + row) * map_width + area.x, area.width);
}

}  // namespace

void TerrainEncoder::for_each_tile(Area area, const auto& visit) const {
  area = overlap(area, {0, 0, width_, height_});
  for (int row = area.y / kTerrainTileSide; row < tiles_along(area.y + area.height); ++row) {
    for (int column = area.x / kTerrainTileSide; column < tiles_along(area.x + area.width);
         ++column) {
      const std::size_t index = row * tiles_along(width_) + column;
      visit(index, overlap(tile_area(index), area));
    }
  }
}

void TerrainEncoder::encode_all(Bytes cells, TerrainUpdate& update) const {
  for_each_tile({0, 0, width_, height_}, [&](std::size_t index, Area tile) {
    update.tiles[index] = encode_area(tile, cells);
  });
}

void TerrainEncoder::encode_edits(std::span<const Area> changed, Bytes cells,
                                  TerrainUpdate& update) const {
  for (const Area area : changed) {
    for_each_tile(area, [&](std::size_t index, Area part) {
      update.patches.push_back(encode_area(part, cells));
      update.tiles[index] = nullptr;
    });
  }
  for (auto& [index, tile] : update.tiles) {
    if (!tile) tile = encode_area(tile_area(index), cells);
  }
}

Area TerrainEncoder::tile_area(std::size_t index) const {
  const int number = static_cast<int>(index), columns = tiles_along(width_);
  return overlap({number % columns * kTerrainTileSide, number / columns * kTerrainTileSide,
                  kTerrainTileSide, kTerrainTileSide},
                 {0, 0, width_, height_});
}

EncodedMessage TerrainEncoder::encode_area(Area area, Bytes cells) const {
  if (std::ssize(cells) != width_ * height_) {
    throw std::invalid_argument("the terrain needs one byte for each cell");
  }
  std::vector<std::uint8_t> plain;
  for (int row = 0; row < area.height; ++row) {
    const Bytes line = row_of(cells, width_, area, row);
    plain.insert(plain.end(), line.begin(), line.end());
  }
  return encode(message::Terrain{area, compress(plain)});
}

bool apply_terrain(const message::Terrain& patch, const MatchInfo& info,
                   std::span<std::uint8_t> cells) {
  const Area area = patch.area;
  if (area.width < 1 || std::max(area.width, area.height) > kTerrainTileSide ||
      overlap(area, {0, 0, info.width, info.height}) != area) {
    return false;
  }
  std::vector<std::uint8_t> plain(area.width * area.height);
  if (!decompress(patch.compressed, plain)) return false;
  for (int row = 0; row < area.height; ++row) {
    std::ranges::copy(Bytes(plain).subspan(row * area.width, area.width),
                      row_of(cells, info.width, area, row).begin());
  }
  return true;
}

}  // namespace tickmarch::net
