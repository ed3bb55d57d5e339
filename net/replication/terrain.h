// The terrain travels in compressed pieces, the same way for a joiner as after an edit.
#pragma once

#include <vector>

#include "tickmarch/net/session/messages.h"

namespace tickmarch::net {

inline constexpr int kTerrainTileSide = 128;  // the longest, in cells

class TerrainEncoder {
 public:
  TerrainEncoder(int width, int height, Bytes cells);

  // All of it. Pieces are compressed once, and again only after an edit.
  const std::vector<EncodedMessage>& tiles();
  // Returns the pieces that tell of the edit.
  std::vector<EncodedMessage> edit(Area changed, Bytes cells);

 private:
  Area tile_area(std::size_t index) const;
  EncodedMessage encode_area(Area area) const;

  int width_, height_, columns_;
  std::vector<std::uint8_t> cells_;
  std::vector<EncodedMessage> tiles_;  // null where stale
};

// False if the patch is damaged or off the map.
bool apply_terrain(const message::Terrain& patch, const MatchInfo& info,
                   std::span<std::uint8_t> cells);

}  // namespace tickmarch::net
