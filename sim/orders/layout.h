// Where each unit of an order walks within its group, and where it stands at the end.
//
// A plain move gives its units lanes, side by side in the order in which they stand, so that an
// army does not string out into a file. Where they stand is left to a CrowdLayout, unless the move
// is short. A formation gives them places in ranks.
//
// Units set off in the tick of their order, so this cannot wait. It takes linear time, and less for
// each unit than a step does.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "tickmarch/sim/base/key_sort.h"
#include "tickmarch/sim/orders/order_queues.h"

namespace tickmarch::sim {

class GroupLayout {
 public:
  // A unit that is being given an order.
  struct Marcher {
    UnitId unit;
    // From the middle of the group when the order begins. lay_out() makes it that of its formation
    // slot from the goal, if it gets one.
    Vec2 offset;
    Coord width = 0;  // these three are as in UnitOrder
    std::int32_t lane = kLaneCount / 2;
    Coord depth = 0;
  };

  explicit GroupLayout(const Units& units) : units_(units) {}

  void resize(UnitId unit_count) {
    reserve_mapped(marchers_, unit_count);
    sorter_.reserve(unit_count);
  }

  // Takes each of the units once, in order of id. The caller then fills in their offsets.
  std::span<Marcher> begin(std::span<const UnitId> units);
  // Also fills in the group's pace and radius. Its kind, origin and goal must be set. `facing` is
  // as in Order.
  void lay_out(const Navigator& navigator, Vec2 facing, OrderGroup& group);

  std::span<const Marcher> marchers() const { return marchers_; }
  UnitOrder order_of(const Marcher& marcher, GroupId id, const OrderGroup& group) const;

 private:
  class Ranks;
  enum class Slots : std::uint8_t { None, InShape, InRanks };

  void assign_lanes(const OrderGroup& group, Vec2 setting_out, Coord radius);
  Coord assign_ranks(Vec2 setting_out, Vec2 arriving, Vec2 facing);
  std::span<const KeySort::Item> sort_into(const Ranks& ranks, std::span<const KeySort::Item> block,
                                           Vec2 direction);

  const Units& units_;
  std::vector<Marcher> marchers_;
  Slots slots_ = Slots::None;
  // Scratch. The sorts' values are indices into marchers_.
  KeySort sorter_, by_size_;
  std::vector<std::uint32_t> rank_of_;
};

}  // namespace tickmarch::sim
