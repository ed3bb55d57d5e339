#include "tickmarch/net/replication/keyframes.h"

#include <algorithm>
#include <bit>
#include <utility>

namespace tickmarch::net {
namespace {

constexpr std::int32_t kVelocityScale = 16;
// A longer step is a teleport, which says nothing about the velocity.
constexpr std::int32_t kLongestStep = 5 * kCellSize;
// A step that differs this much from the smoothed velocity is a turn, and replaces it. A smaller
// difference is jostling, and is averaged in.
constexpr std::int32_t kSharpTurn = 160;
// After a longer gap between two updates, every unit counts as new.
constexpr Tick kLongestGap = 1 << 16;

constexpr std::int32_t rounded(std::int32_t value, int shift) {
  return (value + (1 << (shift - 1))) >> shift << shift;
}

// Exact up to 4,096, which is the largest tolerance.
constexpr float square_of(std::int32_t value) {
  return static_cast<float>(value) * static_cast<float>(value);
}

// All bits or none. Choosing with masks leaves no branch in the way of the vectoriser.
constexpr std::int32_t all_if(bool condition) { return -static_cast<std::int32_t>(condition); }

}  // namespace

std::uint64_t mask_of(const LaneFlags& flags) {
  std::uint64_t mask = 0;
  for (std::size_t first = 0; first < flags.size(); first += 8) {
    std::uint64_t eight = 0;
    for (std::size_t i = 0; i < 8; ++i) eight |= std::uint64_t{flags[first + i]} << 8 * i;
    // The product gathers the low bit of each byte in the top byte.
    mask |= eight * 0x0102040810204080 >> 56 << first;
  }
  return mask;
}

std::span<const std::uint64_t> KeyframeTracker::update(Tick tick, std::span<const std::int32_t> x,
                                                       std::span<const std::int32_t> y,
                                                       std::span<const std::int32_t> height) {
  const Tick elapsed = std::max<Tick>(tick - std::exchange(tick_, tick), 1);
  blocks_.resize((x.size() + kLanes - 1) / kLanes);
  changed_.resize(blocks_.size());
  const std::array columns = {x, y, height};
  const std::size_t axes = height.empty() ? 2 : 3;
  Vectors position{};

  for (std::size_t index = 0; index < blocks_.size(); ++index) {
    const std::size_t first = index * kLanes, count = std::min(kLanes, x.size() - first);
    Block& block = blocks_[index];
    for (std::size_t axis = 0; axis < axes; ++axis) {
      const auto rest = std::copy_n(&columns[axis][first], count, position[axis].begin());
      std::fill(rest, position[axis].end(), 0);
    }
    const std::uint64_t used = ~std::uint64_t{0} >> (kLanes - count);
    const std::uint64_t fresh = used & (elapsed > kLongestGap ? used : ~block.known);
    const std::uint64_t due = fresh | std::exchange(block.renewed, 0);
    block.known = used;
    changed_[index] = 0;
    if (block.is_at_rest && due == 0 &&
        std::equal(position.begin(), position.begin() + axes, block.last.begin())) {
      continue;
    }

    if (elapsed > 1 && elapsed <= kLongestGap) block.skip(position, static_cast<int>(elapsed));
    for (std::uint64_t lanes = fresh; lanes != 0; lanes &= lanes - 1) {
      const int lane = std::countr_zero(lanes);
      for (std::size_t axis = 0; axis < axes; ++axis) block.last[axis][lane] = position[axis][lane];
    }
    changed_[index] = due | (axes == 2 ? block.step<2>(position, tolerance_)
                                       : block.step<3>(position, tolerance_));
    for (std::uint64_t lanes = changed_[index]; lanes != 0; lanes &= lanes - 1) {
      const int lane = std::countr_zero(lanes);
      for (std::size_t axis = 0; axis < axes; ++axis) {
        block.reckoned[axis][lane] = rounded(position[axis][lane], kPositionShift);
        block.velocity[axis][lane] =
            rounded(block.smoothed_x16[axis][lane] / kVelocityScale, kVelocityShift);
      }
    }
  }
  return changed_;
}

// Passes all but the last of `ticks`, as if the units had moved evenly.
void KeyframeTracker::Block::skip(const Vectors& position, int ticks) {
  for (std::size_t axis = 0; axis < position.size(); ++axis) {
    for (std::size_t lane = 0; lane < kLanes; ++lane) {
      last[axis][lane] = position[axis][lane] - (position[axis][lane] - last[axis][lane]) / ticks;
      reckoned[axis][lane] += velocity[axis][lane] * (ticks - 1);
    }
  }
}

// Passes one tick. Returns the lanes whose reckoning is now further off than the tolerance.
template <std::size_t kAxes>
std::uint64_t KeyframeTracker::Block::step(const Vectors& __restrict position,
                                           Tolerance tolerance) {
  const float moving = square_of(tolerance.moving), standing = square_of(tolerance.standing);
  LaneFlags is_off;
  std::int32_t any_motion = 0;
  for (std::size_t lane = 0; lane < kLanes; ++lane) {
    std::array<std::int32_t, kAxes> change;
    float length = 0, turn = 0, error = 0;  // all squared
    for (std::size_t axis = 0; axis < kAxes; ++axis) {
      change[axis] = position[axis][lane] - std::exchange(last[axis][lane], position[axis][lane]);
      length += square_of(change[axis]);
      reckoned[axis][lane] += velocity[axis][lane];
      error += square_of(reckoned[axis][lane] - position[axis][lane]);
      any_motion |= change[axis] | velocity[axis][lane];
    }
    const std::int32_t moves = all_if(length > 0) & all_if(length <= square_of(kLongestStep));
    for (std::size_t axis = 0; axis < kAxes; ++axis) {
      change[axis] = (change[axis] & moves) * kVelocityScale - smoothed_x16[axis][lane];
      turn += square_of(change[axis]);
    }
    const std::int32_t jostles = moves & all_if(turn <= square_of(kSharpTurn * kVelocityScale));
    for (std::size_t axis = 0; axis < kAxes; ++axis) {
      smoothed_x16[axis][lane] += (change[axis] / 2 & jostles) | (change[axis] & ~jostles);
    }
    is_off[lane] = ((moves & all_if(error > moving)) | (~moves & all_if(error > standing))) & 1;
  }
  is_at_rest = any_motion == 0;
  return mask_of(is_off);
}

void KeyframeTracker::forget(std::size_t unit) {
  if (unit / kLanes >= blocks_.size()) return;
  blocks_[unit / kLanes].known &= ~(std::uint64_t{1} << unit % kLanes);
}

void KeyframeTracker::renew(std::size_t unit) {
  if (unit / kLanes >= blocks_.size()) return;
  blocks_[unit / kLanes].renewed |= std::uint64_t{1} << unit % kLanes;
}

Keyframe KeyframeTracker::reckoned(std::size_t unit) const {
  const auto point_in = [lane = unit % kLanes](const Vectors& vectors) {
    return Point{vectors[0][lane], vectors[1][lane], vectors[2][lane]};
  };
  const Block& block = blocks_[unit / kLanes];
  return {tick_, point_in(block.reckoned), point_in(block.velocity)};
}

}  // namespace tickmarch::net
