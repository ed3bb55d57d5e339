#include "tickmarch/net/replication/keyframes.h"

#include <algorithm>

namespace tickmarch::net {
namespace {

constexpr std::int32_t kVelocityScale = 16;
// A longer step is a teleport, which says nothing about the velocity.
constexpr std::int32_t kLongestStep = 5 * kCellSize;
// A step that differs this much from the smoothed velocity is a turn, and replaces it. A smaller
// difference is jostling, and is averaged in.
constexpr std::int64_t kSharpTurn = 160;

constexpr std::int32_t rounded(std::int32_t value, int shift) {
  return (value + (1 << (shift - 1))) >> shift << shift;
}

constexpr Point rounded(Point point, int shift) {
  return {rounded(point.x, shift), rounded(point.y, shift), rounded(point.height, shift)};
}

constexpr Point operator-(Point a, Point b) { return {a.x - b.x, a.y - b.y, a.height - b.height}; }
constexpr Point operator+(Point a, Point b) { return {a.x + b.x, a.y + b.y, a.height + b.height}; }
constexpr Point operator*(Point a, int n) { return {a.x * n, a.y * n, a.height * n}; }
constexpr Point operator/(Point a, int n) { return {a.x / n, a.y / n, a.height / n}; }

constexpr bool longer(Point v, std::int64_t limit) {
  return std::int64_t{v.x} * v.x + std::int64_t{v.y} * v.y + std::int64_t{v.height} * v.height >
         limit * limit;
}

}  // namespace

std::span<const std::uint32_t> KeyframeTracker::update(Tick tick, std::span<const std::int32_t> x,
                                                       std::span<const std::int32_t> y,
                                                       std::span<const std::int32_t> height) {
  const auto elapsed = static_cast<int>(std::clamp<Tick>(tick - tick_, 1, 1 << 16));
  tick_ = tick;
  keyframes_.resize(x.size());
  motions_.resize(x.size());
  changed_.clear();
  changed_.reserve(x.size());

  for (std::uint32_t unit = 0; unit < x.size(); ++unit) {
    const Point position{x[unit], y[unit], height.empty() ? 0 : height[unit]};
    Motion& motion = motions_[unit];
    Keyframe& keyframe = keyframes_[unit];

    Point step = position - motion.last;
    if (elapsed > 1) step = step / elapsed;
    if (!motion.known || longer(step, kLongestStep)) step = {};
    const bool standing = step == Point{};
    const Point change = step * kVelocityScale - motion.velocity_x16;
    const bool turned = standing || longer(change, kSharpTurn * kVelocityScale);
    motion.velocity_x16 = motion.velocity_x16 + (turned ? change : change / 2);
    motion.last = position;

    const std::int32_t tolerance = standing ? tolerance_.standing : tolerance_.moving;
    if (motion.known && !longer(keyframe.at(tick) - position, tolerance)) continue;
    motion.known = true;
    keyframe = {tick, rounded(position, kPositionShift),
                rounded(motion.velocity_x16 / kVelocityScale, kVelocityShift)};
    changed_.push_back(unit);
  }
  return changed_;
}

void KeyframeTracker::forget(std::uint32_t unit) {
  if (unit < motions_.size()) motions_[unit].known = false;
}

}  // namespace tickmarch::net
