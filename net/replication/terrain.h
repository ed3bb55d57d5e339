// The terrain travels in compressed pieces, the same way for a joiner as after an edit.
#pragma once

#include <vector>

#include "tickmarch/net/session/messages.h"

namespace tickmarch::net {

inline constexpr int kPieceSide = 128;  // the longest, in cells

class TerrainSource {
 public:
  TerrainSource(int width, int height, Bytes cells);

  // All of it. Pieces are compressed once, and again only after an edit.
  const std::vector<EncodedMessage>& pieces();
  // Returns the pieces that tell of the edit.
  std::vector<EncodedMessage> edit(Area changed, Bytes cells);

 private:
  Area tile(std::size_t index) const;
  EncodedMessage piece_of(Area area) const;

  int width_, height_, columns_;
  std::vector<std::uint8_t> cells_;
  std::vector<EncodedMessage> pieces_;  // null where stale
};

// False if the piece is damaged or off the map.
bool apply_piece(const message::Terrain& piece, const MatchInfo& info,
                 std::span<std::uint8_t> cells);

}  // namespace tickmarch::net
