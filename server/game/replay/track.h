// The track: the state of every unit at every tick, stored so that it can be shown without
// simulating.
//
// Each number of a unit is a channel. Motion is lossy and uses dead reckoning: a keyframe sets a
// velocity, which holds for as long as the position stays within kTrackTolerance. The other
// channels are exact, and store only their changes. replay.fbs describes the coding.
#pragma once

#include <cstdint>
#include <vector>

#include "tickmarch/maps/geometry.h"
#include "tickmarch/maps/terrain.h"
#include "tickmarch/server/game/replay/varints.h"
#include "tickmarch/server/game/status.h"

namespace tickmarch::server {

inline constexpr Coord kTrackTolerance = kCell / 8;  // along each axis
inline constexpr int kVelocityStep = 8;              // velocities are multiples of this
inline constexpr int kMaxStretchSteps = 32;
inline constexpr std::size_t kMaxTrackFields = 64;  // of a unit, and again of a player

// Those before kState are motion. kIdentity packs a unit's generation, type and player.
enum Channel : std::uint8_t {
  kX,
  kY,
  kHeight,
  kState,
  kIdentity,
  kSeenBy,
  kFirstStatus,
  kFirstField = kFirstStatus + kUnitStatusCount,
};

constexpr bool is_status(std::size_t channel) {
  return channel >= kFirstStatus && channel < kFirstField;
}

// Every slot at one tick, by channel.
using Sample = std::vector<std::vector<std::int32_t>>;

// The encoded track of one stretch.
struct TrackPiece {
  struct Streams {
    Buffer frame, gaps, changes;
    bool replaces = false;  // a change is the new value, and not the difference
  };

  std::uint32_t slot_count = 0;
  std::vector<Streams> channels;
};

class TrackDecoder {
 public:
  // Checks a piece and goes to its first tick. Unless it is full, it must follow the last step of
  // the one before. The piece must outlive the steps.
  Result<void> enter(const TrackPiece& piece, bool full, std::uint32_t steps);
  void step();
  const Sample& sample() const { return values_; }

 private:
  struct Cursor {
    VarintReader gaps, changes;
    bool replaces = false;
    std::uint64_t index = 0;  // of the next keyframe, among all pairs of a step and a slot

    void skip() { index = gaps.more() ? index + gaps.next() : UINT64_MAX; }
    void change(std::int32_t& value, std::uint32_t by) const {
      value = plus(replaces ? 0 : value, by);
    }
  };

  std::uint32_t steps_ = 0, step_ = 0;
  Sample values_, velocities_;
  std::vector<Cursor> cursors_;
};

// Run-length codes the cells of `now` that differ from `before`, which has the same size.
Buffer ground_difference(const maps::Terrain& before, const maps::Terrain& now);
Result<void> apply_difference(Bytes difference, maps::Terrain& ground);

}  // namespace tickmarch::server
