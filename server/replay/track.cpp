#include "tickmarch/server/replay/track.h"

#include <algorithm>
#include <cstdlib>
#include <limits>

namespace tickmarch::server {
namespace {

constexpr int kVelocityStep = 4;

void put_varint(Buffer& bytes, std::int32_t value) {
  auto bits = static_cast<std::uint32_t>(value) << 1 ^ static_cast<std::uint32_t>(value >> 31);
  for (; bits >= 0x80; bits >>= 7) bytes.push_back(static_cast<std::uint8_t>(bits | 0x80));
  bytes.push_back(static_cast<std::uint8_t>(bits));
}

// Gives zeros past the end, and remembers that it did.
class ByteReader {
 public:
  explicit ByteReader(Bytes bytes) : bytes_(bytes) {}

  std::uint8_t byte() { return at_++ < bytes_.size() ? bytes_[at_ - 1] : 0; }
  std::uint32_t varint() {
    std::uint32_t bits = 0;
    for (int shift = 0, more = 1; more != 0 && shift < 32; shift += 7) {
      const std::uint32_t next = byte();
      bits |= (next & 0x7F) << shift;
      more = static_cast<int>(next & 0x80);
    }
    return bits >> 1 ^ (0 - (bits & 1));
  }
  bool read_exactly() const { return at_ == bytes_.size(); }

 private:
  Bytes bytes_;
  std::size_t at_ = 0;
};

// One unit's values in one channel, from some tick to the end of the piece.
using Path = std::span<const std::int32_t>;

int steps_within_tolerance(Path ahead, std::int32_t value, std::int32_t velocity) {
  int steps = 0;
  for (const std::int32_t wanted : ahead) {
    value += velocity;
    if (std::abs(value - wanted) > kTrackTolerance) break;
    ++steps;
  }
  return steps;
}

struct Line {
  std::int32_t velocity = 0;
  int steps = 0;
};

// The longest line that stays within tolerance and ends on the path, not at the tolerance's edge:
// from there the next line would have to swing back.
Line longest_line(Path ahead, std::int32_t value) {
  Line best;
  float slowest = std::numeric_limits<float>::lowest(), fastest = std::numeric_limits<float>::max();
  for (int steps = 1; steps <= std::ssize(ahead) && slowest <= fastest; ++steps) {
    const float each = 1.0F / static_cast<float>(steps);
    const auto way = static_cast<float>(ahead[steps - 1] - value);
    // The margin covers rounding, so that floating point decides only the file's size.
    slowest = std::max(slowest, (way - (kTrackTolerance - 4)) * each);
    fastest = std::min(fastest, (way + (kTrackTolerance - 4)) * each);
    const float aim = way * each / kVelocityStep;
    const int velocity = static_cast<int>(aim + (aim < 0 ? -0.5F : 0.5F)) * kVelocityStep;
    const auto rounded = static_cast<float>(velocity);
    if (steps == 1 || (rounded >= slowest && rounded <= fastest)) best = {velocity, steps};
  }
  return best;
}

void encode_motion(Path path, std::int32_t& value, std::int32_t& velocity,
                   TrackPiece::Streams& out) {
  const int steps = static_cast<int>(path.size());
  for (int done = 0, last_key = 0; done < steps;) {
    const Path ahead = path.subspan(done);
    Line line{0, steps - done};
    if (steps_within_tolerance(ahead, value, 0) < line.steps) {
      const Line kept{velocity, steps_within_tolerance(ahead, value, velocity)};
      line = kept.steps == line.steps ? kept : longest_line(ahead, value);
    }
    if (line.velocity != velocity) {
      out.gaps.push_back(static_cast<std::uint8_t>(done + 1 - last_key));
      put_varint(out.changes, (line.velocity - velocity) / kVelocityStep);
      last_key = done + 1;
      velocity = line.velocity;
    }
    value += velocity * line.steps;
    done += line.steps;
  }
}

void encode_states(Path path, std::int32_t& value, TrackPiece::Streams& out) {
  for (std::size_t step = 1, last_key = 0; step <= path.size(); ++step) {
    if (path[step - 1] == value) continue;
    value = path[step - 1];
    out.gaps.push_back(static_cast<std::uint8_t>(step - last_key));
    put_varint(out.changes, value);
    last_key = step;
  }
}

}  // namespace

void capture(const sim::UnitsView& units, Sample& sample) {
  sample[kX].assign(units.x.begin(), units.x.end());
  sample[kY].assign(units.y.begin(), units.y.end());
  sample[kHeight].assign(units.height.begin(), units.height.end());
  sample[kHeight].resize(units.size());
  sample[kState].resize(units.size());
  for (std::size_t unit = 0; unit < units.size(); ++unit) {
    sample[kState][unit] =
        16 * static_cast<int>(units.move_state[unit]) + static_cast<int>(units.path_state[unit]);
  }
}

void TrackCodec::encode(std::span<const Sample> samples, bool full, TrackPiece& piece) {
  const std::size_t units = samples[0][kX].size(), steps = samples.size() - 1;
  piece.unit_count = static_cast<std::uint32_t>(units);
  for (int channel = 0; channel < kChannelCount; ++channel) {
    TrackPiece::Streams& out = piece.channels[channel];
    for (Buffer* stream : {&out.frame, &out.gaps, &out.changes}) stream->clear();
    std::vector<std::int32_t>&values = values_[channel], &velocities = velocities_[channel];
    if (full) {
      values = samples[0][channel];
      velocities.assign(units, 0);
      for (std::size_t unit = 0; unit < units; ++unit) {
        put_varint(out.frame, values[unit] - (unit == 0 ? 0 : values[unit - 1]));
      }
    }
    std::array<const std::int32_t*, kMaxStretchSteps> rows{};
    for (std::size_t step = 0; step < steps; ++step) rows[step] = samples[step + 1][channel].data();
    std::array<std::int32_t, kMaxStretchSteps> path{};
    for (std::size_t unit = 0; unit < units; ++unit) {
      std::int32_t differs = velocities[unit];
      for (std::size_t step = 0; step < steps; ++step) {
        path[step] = rows[step][unit];
        differs |= path[step] ^ values[unit];
      }
      if (differs != 0 && channel == kState) {
        encode_states({path.data(), steps}, values[unit], out);
      } else if (differs != 0) {
        encode_motion({path.data(), steps}, values[unit], velocities[unit], out);
      }
      out.gaps.push_back(0);
    }
  }
}

Result<void> TrackCodec::decode(const TrackPiece& piece, bool full, std::span<Sample> samples) {
  const std::size_t units = piece.unit_count;
  if (!full && units != values_[kX].size()) return fail("its track has another number of units");
  for (int channel = 0; channel < kChannelCount; ++channel) {
    const TrackPiece::Streams& in = piece.channels[channel];
    ByteReader frame(in.frame), gaps(in.gaps), changes(in.changes);
    values_[channel].resize(units);
    velocities_[channel].resize(units);
    for (Sample& sample : samples) sample[channel].resize(units);
    // Unsigned, so that a hostile file can only make the sums wrap.
    for (std::uint32_t unit = 0, framed = 0; unit < units; ++unit) {
      std::uint32_t value = full ? framed += frame.varint() : values_[channel][unit];
      std::uint32_t velocity = full ? 0 : velocities_[channel][unit];
      samples[0][channel][unit] = static_cast<std::int32_t>(value);
      std::size_t next_key = gaps.byte();
      for (std::size_t step = 1; step < samples.size(); ++step) {
        if (step == next_key) {
          if (channel == kState) value = changes.varint();
          if (channel != kState) velocity += changes.varint() * kVelocityStep;
          next_key += gaps.byte();
        }
        samples[step][channel][unit] = static_cast<std::int32_t>(value += velocity);
      }
      if (next_key >= samples.size()) return fail("its track has a keyframe past its end");
      values_[channel][unit] = static_cast<std::int32_t>(value);
      velocities_[channel][unit] = static_cast<std::int32_t>(velocity);
    }
    if (!frame.read_exactly() || !gaps.read_exactly() || !changes.read_exactly()) {
      return fail("its track has the wrong length");
    }
  }
  return {};
}

}  // namespace tickmarch::server
