#include "tickmarch/net/replication/unit_replica.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

namespace tickmarch::net {
namespace {

constexpr double kBlendTicks = 4;
// A longer correction is a teleport, and is not blended.
constexpr double kLongestBlend = 6.0 * kCellSize;

using Vector = std::array<double, 3>;

struct Pose {
  Vector position;
  std::size_t segment = 0;
};

// The column holds 1 + an angle in 256ths of a turn.
float angle_of(std::int32_t facing) {
  const auto steps = static_cast<std::int8_t>(static_cast<std::uint32_t>(facing) - 1);
  return static_cast<float>(steps) * std::numbers::pi_v<float> / 128;
}

Vector position_at(const Keyframe& keyframe, double tick) {
  const double ticks = tick - keyframe.tick;
  return {keyframe.position.x + keyframe.velocity.x * ticks,
          keyframe.position.y + keyframe.velocity.y * ticks,
          keyframe.position.height + keyframe.velocity.height * ticks};
}

}  // namespace

UnitReplica::UnitReplica(const MatchInfo& info)
    : types_(info.unit_types),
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
      if (record->identity.present() && record->identity.type >= types_.size()) return false;
      if (tick < slot.identity_tick) continue;
      slot.identity_tick = tick;
      replace(slot, *record, tick);
      if (!record->identity.present()) continue;
    }
    if ((contents & kMotion) != 0) insert(slot, record->keyframe, drawn_tick);
    if (contents == kStatus && tick >= slot.status_tick) set_status(slot, record->status, tick);
    if ((contents & kFields) != 0 && tick >= slot.fields_tick) {
      slot.fields_tick = tick;
      std::ranges::copy(record->fields, fields_.data() + record->slot * field_count_);
    }
  }
  return reader.ok();
}

// When a slot gets a new unit, the old unit's keyframes go. Newer ones stay: they are the new
// unit's, and arrived before its identity. A new owner or type alone keeps them all.
void UnitReplica::replace(Slot& slot, const UnitRecord& record, Tick tick) {
  if (tick > slot.status_tick) set_status(slot, {}, tick);
  const Identity old = std::exchange(slot.identity, record.identity);
  if (!record.identity.present()) return;
  if (old.present() && old.generation == record.identity.generation) return;
  const auto dropped = std::ranges::remove_if(
      std::span(slot.history).first(slot.count),
      [&](const Segment& segment) { return segment.keyframe.tick < record.keyframe.tick; });
  slot.count -= static_cast<std::uint32_t>(dropped.size());
  slot.heading = 0;
  slot.earlier_facing = slot.status[kFacingColumn];
  slot.facing_tick = 0;
}

void UnitReplica::set_status(Slot& slot, const StatusRow& status, Tick tick) {
  const std::int32_t facing = slot.status[kFacingColumn];
  if (status[kFacingColumn] != facing && tick > slot.facing_tick) {
    slot.earlier_facing = facing;
    slot.facing_tick = tick;
  }
  slot.status = status;
  slot.status_tick = tick;
}

std::size_t UnitReplica::Slot::segment_at(Tick tick) const {
  std::size_t at = count - 1;
  while (at > 0 && history[at].keyframe.tick > tick) --at;
  return at;
}

// A unit that was turned, and now faces the way that it goes, keeps its angle until it does go.
float UnitReplica::Slot::facing(std::size_t segment, double tick) const {
  const bool is_earlier = tick < facing_tick && facing_tick > history[0].keyframe.tick;
  const std::int32_t column = is_earlier ? earlier_facing : status[kFacingColumn];
  if (column != 0) return angle_of(column);
  for (;; --segment) {
    if (history[segment].moves()) return history[segment].heading;
    if (!is_earlier && earlier_facing != 0 && history[segment].keyframe.tick <= facing_tick) {
      return angle_of(earlier_facing);
    }
    if (segment == 0) return heading;
  }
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
    if (history[0].moves()) slot.heading = history[0].heading;
    std::shift_left(history.begin(), history.begin() + at--, 1);
  } else {
    return;
  }
  history[at] = {keyframe, static_cast<float>(drawn_from - keyframe.tick),
                 static_cast<float>(std::atan2(keyframe.velocity.y, keyframe.velocity.x))};
}

template <class Sample>
void UnitReplica::sample_all(std::vector<Unit>& units, double tick, Sample sample) const {
  const auto cells = [](double distance) { return static_cast<float>(distance / kCellSize); };
  units.clear();
  for (std::uint32_t index = 0; index < slots_.size(); ++index) {
    const Slot& slot = slots_[index];
    if (!slot.identity.present() || slot.count == 0) continue;
    const auto [position, segment] = sample(slot);
    const Point velocity = slot.history[segment].keyframe.velocity;
    units.push_back({index | UnitId{slot.identity.generation} << kSlotBits, slot.identity.player,
                     slot.identity.type, cells(position[0]), cells(position[1]), cells(position[2]),
                     cells(velocity.x * ticks_per_second_), cells(velocity.y * ticks_per_second_),
                     slot.facing(segment, tick)});
  }
}

void UnitReplica::units_at(Tick tick, std::vector<Unit>& units) const {
  sample_all(units, tick, [tick](const Slot& slot) {
    const std::size_t at = slot.segment_at(tick);
    const Keyframe& keyframe = slot.history[at].keyframe;
    return Pose{position_at(keyframe, std::max(tick, keyframe.tick)), at};
  });
}

// Extrapolates the current segment, and adds what has yet to fade of the jumps between segments.
void UnitReplica::smooth_units_at(double tick, std::vector<Unit>& units) const {
  tick = std::isnan(tick) ? 0 : std::clamp<double>(tick, 0, std::numeric_limits<Tick>::max());
  sample_all(units, tick, [tick](const Slot& slot) {
    const std::span<const Segment> history = slot.segments();
    std::size_t at = history.size() - 1;
    while (at > 0 && history[at].drawn_from() > tick) --at;
    const Keyframe& keyframe = history[at].keyframe;
    Pose pose{position_at(keyframe, std::max(tick, history[at].drawn_from())), at};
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

const UnitReplica::Slot* UnitReplica::find(UnitId unit) const {
  if (slot_of(unit) >= slots_.size()) return nullptr;
  const Slot& slot = slots_[slot_of(unit)];
  return slot.identity.present() && slot.identity.generation == unit >> kSlotBits ? &slot : nullptr;
}

std::span<const std::int32_t> UnitReplica::fields(UnitId unit) const {
  if (find(unit) == nullptr) return {};
  return std::span(fields_).subspan(slot_of(unit) * field_count_, field_count_);
}

std::optional<UnitStatus> UnitReplica::status(UnitId unit) const {
  const Slot* slot = find(unit);
  if (slot == nullptr) return {};
  const StatusRow& row = slot->status;
  const UnitType& type = types_[slot->identity.type];
  const auto cells = [](double distance) { return static_cast<float>(distance / kCellSize); };
  return UnitStatus{.cloaked = (row[kFlagsColumn] & kCloakedBit) != 0,
                    .frozen = (row[kFlagsColumn] & kFrozenBit) != 0,
                    .stowed = (row[kFlagsColumn] & kStowedBit) != 0,
                    .speed = cells(row[kSpeedColumn] == 0 ? type.speed : row[kSpeedColumn]),
                    .sight = cells(row[kSightColumn] == 0 ? type.sight : row[kSightColumn] - 1.0),
                    .detection = cells(row[kDetectionColumn]),
                    .carrier = static_cast<UnitId>(row[kCarrierColumn]) - 1,
                    .open_to = static_cast<std::uint32_t>(row[kOpenToColumn])};
}

std::optional<Point> UnitReplica::place_at(UnitId unit, Tick tick) const {
  const Slot* slot = find(unit);
  if (slot == nullptr || slot->count == 0) return {};
  const Keyframe& keyframe = slot->history[slot->segment_at(tick)].keyframe;
  return keyframe.at(std::max(tick, keyframe.tick));
}

}  // namespace tickmarch::net
