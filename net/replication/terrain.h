// The terrain travels as Zstandard-compressed rectangles: whole tiles for a joiner, and the changed
// part of each tile after an edit.
#pragma once

#include <map>
#include <vector>

#include "tickmarch/net/session/messages.h"

namespace tickmarch::net {

inline constexpr int kTerrainTileSide = 128;  // in cells

struct TerrainUpdate {
  std::vector<EncodedMessage> patches;          // for the clients that have the terrain
  std::map<std::size_t, EncodedMessage> tiles;  // for joiners: those that changed, by index
};

// `cells` is the whole map, a byte for each cell. Any other size throws std::invalid_argument.
class TerrainEncoder {
 public:
  TerrainEncoder(int width, int height) : width_(width), height_(height) {}

  // Both add to `update`.
  void encode_all(Bytes cells, TerrainUpdate& update) const;
  void encode_edits(std::span<const Area> changed, Bytes cells, TerrainUpdate& update) const;

 private:
  // Calls visit() with the index of each tile that the area meets, and their overlap.
  void for_each_tile(Area area, const auto& visit) const;
  Area tile_area(std::size_t index) const;
  EncodedMessage encode_area(Area area, Bytes cells) const;

  int width_, height_;
};

// Returns false if the message is damaged or lies off the map.
bool apply_terrain(const message::Terrain& patch, const MatchInfo& info,
                   std::span<std::uint8_t> cells);

}  // namespace tickmarch::net
