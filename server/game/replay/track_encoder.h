// Encodes the track. It has a whole stretch in hand, so it can fit long straight segments to each
// unit's motion, and needs fewer keyframes than the network does.
#pragma once

#include <array>

#include "tickmarch/server/game/replay/track.h"
#include "tickmarch/server/game/simulation.h"

namespace tickmarch::server {

// The units after each of up to kMaxStretchSteps steps.
struct SampleBuffer {
  struct Change {
    std::uint32_t step, slot;
    std::int32_t value;
  };

  std::uint32_t steps = 0;
  std::array<std::array<std::vector<Coord>, kMaxStretchSteps>, kState> motion;  // by channel
  std::vector<std::vector<Change>> changes;  // of the other channels

  void clear();
};

// Copies the units into a SampleBuffer. This is the only part that runs on the tick's thread.
class TrackSampler {
 public:
  TrackSampler(const UnitTable& units, bool fog);

  // Call after every step.
  void capture(const UnitTable& units, SampleBuffer& samples);
  const Sample& last() const { return last_; }

 private:
  void capture_states(const UnitTable& units, SampleBuffer& samples);
  void take(std::size_t channel, std::uint32_t slot, std::int32_t value, SampleBuffer& samples);

  bool fog_;
  Sample last_;
  std::vector<std::int32_t> states_;
};

// Turns each SampleBuffer into keyframes, away from the tick's thread.
class TrackEncoder {
 public:
  TrackEncoder(Sample first, std::span<const game::Field> fields);

  void encode(SampleBuffer& samples, bool full, TrackPiece& piece);
  std::size_t living() const;

 private:
  void find_keyframes(SampleBuffer& samples, std::size_t channel);

  Sample values_, velocities_;  // what a reader knows at the end of the last piece
  std::vector<bool> replaces_;  // by channel
  std::array<std::vector<SampleBuffer::Change>, kMaxStretchSteps> keyframes_;
};

}  // namespace tickmarch::server
