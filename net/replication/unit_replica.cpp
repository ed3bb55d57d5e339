#include "tickmarch/net/replication/unit_replica.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace tickmarch::net {
namespace {

constexpr double kBlendTicks = 4;
// A longer correction is a teleport, and is not blended.
constexpr double kLongestBlend = 6.0 * kCellSize;

using Vector = std::array<double, 3>;

struct Pose {
  Vector position;
  Point velocity;
};

Vector position_at(const Keyframe& keyframe, double tick) {
  const double ticks = tick - keyframe.tick;
  return {keyframe.position.x + keyframe.velocity.x * ticks,
          keyframe.position.y + keyframe.velocity.y * ticks,
          keyframe.position.height + keyframe.velocity.height * ticks};
}

}  // namespace

UnitReplica::UnitReplica(const MatchInfo& info)
    : type_count_(info.unit_types.size()),
      field_count_(info.field_names.size()),
      ticks_per_second_(info.ticks_per_second) {}

bool UnitReplica::apply(Bytes batches, Tick tick, double drawn_tick) {
  BatchReader reader(batches, tick, field_count_);
  while (const UnitRecord* record = reader.next()) {
    if (record->slot >= slots_.size()) {
      slots_.resize(record->slot + 1);
      fields_.resize(slots_.size() * field_count_);
    }
    Slot& slot = slots_[record->slot];
    const Contents contents = reader.contents();
    if ((contents & kIdentity) != 0) {
      if (record->identity.present() && record->identity.type >= type_count_) return false;
      if (tick < slot.identity_tick) continue;
      slot.identity_tick = tick;
      replace(slot, *record);
      if (!record->identity.present()) continue;
    }
    if ((contents & kMotion) != 0) insert(slot, record->keyframe, drawn_tick);
    if ((contents & kFields) != 0 && tick >= slot.fields_tick) {
      slot.fields_tick = tick;
      std::ranges::copy(record->fields, fields_.data() + record->slot * field_count_);
    }
  }
  return reader.ok();
}

// When a slot gets a new unit, the old unit's keyframes go. Newer ones stay: they are the new
// unit's, and arrived before its identity.
void UnitReplica::replace(Slot& slot, const UnitRecord& record) {
  const Identity old = std::exchange(slot.identity, record.identity);
  if (!record.identity.present()) return;
  if (old.present() && old.generation == record.identity.generation) return;
  const auto dropped = std::ranges::remove_if(
      std::span(slot.history).first(slot.count),
      [&](const Segment& segment) { return segment.keyframe.tick < record.keyframe.tick; });
  slot.count -= static_cast<std::uint32_t>(dropped.size());
}

void UnitReplica::insert(Slot& slot, const Keyframe& keyframe, double drawn_tick) {
  auto& history = slot.history;
  std::size_t at = slot.count;
  while (at > 0 && history[at - 1].keyframe.tick > keyframe.tick) --at;
  if (at > 0 && history[at - 1].keyframe.tick == keyframe.tick) return;

  // A change of course began in the step before the keyframe that reports it.
  double drawn_from = std::max(keyframe.tick - 1.0, drawn_tick);
  if (at > 0) drawn_from = std::max(drawn_from, history[at - 1].drawn_from());
  if (at < slot.count) drawn_from = std::min(drawn_from, history[at].drawn_from());

  if (slot.count < kHistory) {
    std::shift_right(history.begin() + at, history.begin() + ++slot.count, 1);
  } else if (at > 0) {
    std::shift_left(history.begin(), history.begin() + at--, 1);
  } else {
    return;
  }
  history[at] = {keyframe, static_cast<float>(drawn_from - keyframe.tick)};
}

template <class Sample>
void UnitReplica::sample_all(std::vector<Unit>& units, Sample sample) const {
  const auto cells = [](double distance) { return static_cast<float>(distance / kCellSize); };
  units.clear();
  for (std::uint32_t index = 0; index < slots_.size(); ++index) {
    const Slot& slot = slots_[index];
    if (!slot.identity.present() || slot.count == 0) continue;
    const auto [position, velocity] = sample(slot.segments());
    units.push_back({index | UnitId{slot.identity.generation} << kSlotBits, slot.identity.player,
                     slot.identity.type, cells(position[0]), cells(position[1]), cells(position[2]),
                     cells(velocity.x * ticks_per_second_), cells(velocity.y * ticks_per_second_)});
  }
}

void UnitReplica::units_at(Tick tick, std::vector<Unit>& units) const {
  sample_all(units, [tick](std::span<const Segment> history) {
    std::size_t at = history.size() - 1;
    while (at > 0 && history[at].keyframe.tick > tick) --at;
    const Keyframe& keyframe = history[at].keyframe;
    return Pose{position_at(keyframe, std::max(tick, keyframe.tick)), keyframe.velocity};
  });
}

// Extrapolates the current segment, and adds what has yet to fade of the jumps between segments.
void UnitReplica::smooth_units_at(double tick, std::vector<Unit>& units) const {
  tick = std::isnan(tick) ? 0 : std::clamp<double>(tick, 0, std::numeric_limits<Tick>::max());
  sample_all(units, [tick](std::span<const Segment> history) {
    std::size_t at = history.size() - 1;
    while (at > 0 && history[at].drawn_from() > tick) --at;
    const Keyframe& keyframe = history[at].keyframe;
    Pose pose{position_at(keyframe, std::max(tick, history[at].drawn_from())), keyframe.velocity};
    for (; at > 0; --at) {
      const double from = history[at].drawn_from();
      const double share = 1 - (tick - from) / kBlendTicks;
      if (share <= 0) break;
      const Vector before = position_at(history[at - 1].keyframe, from);
      const Vector after = position_at(history[at].keyframe, from);
      if (std::hypot(before[0] - after[0], before[1] - after[1]) > kLongestBlend) break;
      for (std::size_t axis = 0; axis < before.size(); ++axis) {
        pose.position[axis] += (before[axis] - after[axis]) * share;
      }
    }
    return pose;
  });
}

std::span<const std::int32_t> UnitReplica::fields(UnitId unit) const {
  const std::uint32_t index = slot_of(unit);
  if (index >= slots_.size()) return {};
  const Identity identity = slots_[index].identity;
  if (!identity.present() || identity.generation != unit >> kSlotBits) return {};
  return std::span(fields_).subspan(index * field_count_, field_count_);
}

}  // namespace tickmarch::net
