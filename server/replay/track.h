// What happened, apart from why: each unit's motion as keyframes, and its states. Playing it needs
// no simulation. The encoder sees a second ahead, so it needs fewer keyframes than the network.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "tickmarch/server/replay/chunks.h"
#include "tickmarch/sim/world.h"

namespace tickmarch::server {

inline constexpr Coord kTrackTolerance = kCell / 8;  // along each axis
inline constexpr int kMaxStretchSteps = 32;

enum Channel : std::uint8_t { kX, kY, kHeight, kState, kChannelCount };

// Every unit at one tick, by channel. A state is 16 * move state + path state.
using Sample = std::array<std::vector<std::int32_t>, kChannelCount>;

void capture(const sim::UnitsView& units, Sample& sample);

// As replay.fbs describes it.
struct TrackPiece {
  struct Streams {
    Buffer frame, gaps, changes;
  };

  std::uint32_t unit_count = 0;
  Buffer players, types;
  std::array<Streams, kChannelCount> channels;
};

// Both directions keep what a reader knows at the end of the last piece.
class TrackCodec {
 public:
  // samples[0] is the piece's first tick, and each of the others follows a step. The caller adds
  // the players and the types.
  void encode(std::span<const Sample> samples, bool full, TrackPiece& piece);
  Result<void> decode(const TrackPiece& piece, bool full, std::span<Sample> samples);

 private:
  Sample values_, velocities_;
};

}  // namespace tickmarch::server
