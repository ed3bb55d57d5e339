// Replication, client side: the last few keyframes of each unit, from which it extrapolates
// positions. For drawing, the jump from one keyframe to the next is blended out over a few ticks.
#pragma once

#include <array>
#include <vector>

#include "tickmarch/net/client.h"
#include "tickmarch/net/replication/batch.h"

namespace tickmarch::net {

class UnitReplica {
 public:
  UnitReplica() = default;
  explicit UnitReplica(const MatchInfo& info);

  // Packets may come in any order. `drawn_tick` is the time last drawn: a late keyframe never
  // changes what smooth_units_at() gives before it. Returns false if the batches are malformed.
  bool apply(Bytes batches, Tick tick, double drawn_tick);

  void units_at(Tick tick, std::vector<Unit>& units) const;
  void smooth_units_at(double tick, std::vector<Unit>& units) const;
  std::span<const std::int32_t> fields(UnitId unit) const;
  // These give nothing for an unknown unit.
  std::optional<UnitStatus> status(UnitId unit) const;
  std::optional<Point> place_at(UnitId unit, Tick tick) const;

 private:
  static constexpr std::size_t kHistory = 8;

  // A keyframe, and the time from which it is drawn.
  struct Segment {
    Keyframe keyframe;
    float delay_ticks = 0;  // after the keyframe's tick
    float heading = 0;      // of its velocity

    bool moves() const { return keyframe.velocity.x != 0 || keyframe.velocity.y != 0; }
    double drawn_from() const { return keyframe.tick + double{delay_ticks}; }
  };
  struct Slot {
    Identity identity;
    Tick identity_tick = 0, fields_tick = 0, status_tick = 0;
    StatusRow status{};
    // The facing column last changed at this tick, from this value.
    Tick facing_tick = 0;
    std::int32_t earlier_facing = 0;
    float heading = 0;  // of the last segment that moved, among those that the history has lost
    std::uint32_t count = 0;
    std::array<Segment, kHistory> history;  // oldest first

    std::span<const Segment> segments() const { return std::span(history).first(count); }
    std::size_t segment_at(Tick tick) const;
    float facing(std::size_t segment, double tick) const;
  };

  const Slot* find(UnitId unit) const;
  static void replace(Slot& slot, const UnitRecord& record, Tick tick);
  static void set_status(Slot& slot, const StatusRow& status, Tick tick);
  static void insert(Slot& slot, const Keyframe& keyframe, double drawn_tick);
  template <class Sample>
  void sample_all(std::vector<Unit>& units, double tick, Sample sample) const;

  std::vector<UnitType> types_;
  std::size_t field_count_ = 0;
  double ticks_per_second_ = 0;
  std::vector<Slot> slots_;
  std::vector<std::int32_t> fields_;  // slot by slot
};

}  // namespace tickmarch::net
