// Encodes the track. It has a whole stretch in hand, so it can fit long straight segments to each
// unit's motion, and needs fewer keyframes than the network does.
#pragma once

#include <array>

#include "tickmarch/server/game/replay/track.h"
#include "tickmarch/server/game/simulation.h"
#include "tickmarch/sim/base/thread_pool.h"

namespace tickmarch::server {

// The units after each of up to kMaxStretchSteps steps.
struct SampleBuffer {
  struct Change {
    std::uint32_t step, slot;
    std::int32_t value;
  };

  std::uint32_t steps = 0;
  std::uint32_t slot_count = 0;  // after the last step
  // By channel and step. A row that is shorter than slot_count goes on with zeros.
  std::array<std::array<std::vector<Coord>, kMaxStretchSteps>, kState> motion;
  std::vector<std::vector<Change>> changes;  // of the other channels

  void clear();
};

// Copies the units into a SampleBuffer. This is the only part that runs within the tick. It copies
// the positions whole, and of the rest only what changed.
class TrackSampler {
 public:
  TrackSampler(const UnitTable& units, bool fog);

  // All channels of the units that it was made with. Only before the first capture().
  Sample first(const UnitTable& units) const;
  // Call after every step.
  void capture(const UnitTable& units, sim::ThreadPool& threads, SampleBuffer& samples);

 private:
  void capture_states(const UnitTable& units, SampleBuffer& samples);
  void capture_changes(const UnitTable& units, std::span<const SlotChange> changed,
                       SampleBuffer& samples);
  void take(std::size_t channel, std::uint32_t slot, std::int32_t value, SampleBuffer& samples);

  bool fog_;
  Sample last_;  // of the channels from kState on
  // As they were at the last capture, in empty slots too, and eight to a word.
  std::vector<std::uint64_t> move_states_, path_states_;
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
