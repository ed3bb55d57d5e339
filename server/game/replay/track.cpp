#include "tickmarch/server/game/replay/track.h"

#include <algorithm>

namespace tickmarch::server {
namespace {

bool is_complete(const TrackPiece::Streams& streams, std::uint64_t framed, std::uint64_t length) {
  VarintReader frame(streams.frame), gaps(streams.gaps), changes(streams.changes);
  for (; framed > 0; --framed) frame.next();
  std::uint64_t passed = 0;
  for (; gaps.more(); changes.next()) passed += std::uint64_t{gaps.next()} + 1;
  return passed <= length && frame.read_exactly() && gaps.read_exactly() && changes.read_exactly();
}

}  // namespace

Result<void> TrackDecoder::enter(const TrackPiece& piece, bool full, std::uint32_t steps) {
  const std::size_t slots = piece.slot_count, channels = piece.channels.size();
  if (!full && channels != values_.size()) return fail("its track has other channels");
  steps_ = steps;
  step_ = 0;
  values_.resize(channels);
  velocities_.resize(kState);
  cursors_.resize(channels);
  for (std::vector<std::int32_t>& velocities : velocities_) {
    if (full) velocities.clear();
    velocities.resize(slots);
  }
  for (std::size_t channel = 0; channel < channels; ++channel) {
    const TrackPiece::Streams& streams = piece.channels[channel];
    const bool has_frame = full && !(is_status(channel) && streams.frame.empty());
    if (!is_complete(streams, has_frame ? slots : 0, slots * steps)) {
      return fail("its track has the wrong length");
    }
    values_[channel].resize(slots);
    if (full) {
      VarintReader frame(streams.frame);
      std::int32_t last = 0;
      for (std::int32_t& value : values_[channel]) value = last = plus(last, frame.next_signed());
    }
    cursors_[channel] = {VarintReader(streams.gaps), VarintReader(streams.changes),
                         streams.replaces};
    cursors_[channel].skip();
  }
  return {};
}

void TrackDecoder::step() {
  for (std::size_t channel = 0; channel < kState; ++channel) {
    std::vector<std::int32_t>&values = values_[channel], &velocities = velocities_[channel];
    Cursor& cursor = cursors_[channel];
    for (; cursor.index < values.size(); cursor.skip()) {
      const std::uint32_t change = cursor.changes.next_signed();
      cursor.change(velocities[cursor.index++], change * kVelocityStep);
    }
    cursor.index -= values.size();
    std::ranges::transform(values, velocities, values.begin(), plus);
  }
  // These channels' keyframes are ordered by slot and not by step, so each step scans them all.
  for (std::size_t channel = kState; channel < values_.size(); ++channel) {
    for (Cursor cursor = cursors_[channel]; cursor.index != UINT64_MAX; cursor.skip()) {
      const auto index = static_cast<std::uint32_t>(cursor.index++);
      const std::int32_t change = cursor.changes.next_signed();
      if (index % steps_ == step_) cursor.change(values_[channel][index / steps_], change);
    }
  }
  ++step_;
}

Buffer ground_difference(const maps::Terrain& before, const maps::Terrain& now) {
  Buffer runs;
  const auto cells = now.cells();
  for (auto at = cells.begin();;) {
    const auto first =
        std::mismatch(at, cells.end(), before.cells().begin() + (at - cells.begin())).first;
    if (first == cells.end()) return runs;
    put_varint(runs, static_cast<std::uint32_t>(first - at));
    at = std::find_if(first, cells.end(), [&](maps::Ground ground) { return ground != *first; });
    put_varint(runs, static_cast<std::uint32_t>(at - first));
    put_varint(runs, *first);
  }
}

Result<void> apply_difference(Bytes difference, maps::Terrain& ground) {
  std::span<maps::Ground> rest = ground.cells();
  for (VarintReader runs(difference); runs.more();) {
    const std::uint64_t same = runs.next(), changed = runs.next();
    if (same + changed > rest.size()) return fail("its ground is larger than the map");
    std::ranges::fill(rest.subspan(same, changed), static_cast<maps::Ground>(runs.next()));
    rest = rest.subspan(same + changed);
  }
  return {};
}

}  // namespace tickmarch::server
