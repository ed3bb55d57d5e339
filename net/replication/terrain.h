// The terrain travels as Zstandard-compressed rectangles: whole tiles for a joiner, and the changed
// part of each tile after an edit.
#pragma once

#include <vector>

#include "tickmarch/net/session/messages.h"

namespace tickmarch::net {

inline constexpr int kTerrainTileSide = 128;  // in cells

class TerrainEncoder {
 public:
  TerrainEncoder(int width, int height, Bytes cells);

  // The whole map. A tile is compressed once, and again only after an edit.
  const std::vector<EncodedMessage>& tiles();
  // Returns the messages that carry the edit.
  std::vector<EncodedMessage> edit(Area changed, Bytes cells);

 private:
  Area tile_area(std::size_t index) const;
  EncodedMessage encode_area(Area area) const;

  int width_, height_;
  std::vector<std::uint8_t> cells_;
  std::vector<EncodedMessage> tiles_;  // null where stale
};

// Returns false if the message is damaged or lies off the map.
bool apply_terrain(const message::Terrain& patch, const MatchInfo& info,
                   std::span<std::uint8_t> cells);

}  // namespace tickmarch::net
