// The ground's heights on a 3D level. They never change, and travel once to each joiner as
// Zstandard-compressed tiles.
#pragma once

#include <vector>

#include "tickmarch/net/host.h"
#include "tickmarch/net/session/messages.h"

namespace tickmarch::net {

inline constexpr int kHeightTileSide = 128;  // in samples
inline constexpr std::int64_t kMaxHeightSamples = std::int64_t{kMaxMapSide} * kMaxMapSide;

// Empty for a flat map. Fails unless the heights lie on the map, with a sample for each square.
Result<std::vector<EncodedMessage>> encode_heights(const HeightMap& heights, const MatchInfo& info);

// The client's copy.
class HeightReplica {
 public:
  // Returns false if the message is damaged, lies off the map, or disagrees with an earlier one.
  bool apply(const message::Heights& tile, const MatchInfo& info);
  // All in cells. 0 where nothing is known.
  double at(double x, double y) const;

 private:
  Area level_;
  int samples_per_cell_ = 0;
  std::vector<std::int16_t> samples_;
};

}  // namespace tickmarch::net
