// The solver's broad phase: a spatial hash, built anew on each tick by a counting sort.
//
// Units of about one size share a set of bins, so that a few large ones do not make the bins coarse
// for all. The bins wrap round a table that is sized by the number of units, so the cost does not
// depend on the map. Far units that land in one bin fail the distance test.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "tickmarch/sim/base/thread_pool.h"
#include "tickmarch/sim/move/agents/agents.h"
#include "tickmarch/sim/move/agents/gears.h"
#include "tickmarch/sim/units.h"

namespace tickmarch::sim {

// The bins of the units of about one size.
struct SizeClass {
  Coord extent = 0;  // of its largest body
  Coord radius = 0;  // of its smallest
  bool flies = false;
  // A cap that is above what fits round a unit. Without it, a pile would cost its size squared.
  std::uint32_t most_neighbours = 0;
  // Bins are as wide as two such bodies reach and twice as high, so that one's neighbours
  // lie in two runs of three bins.
  static constexpr int kCoarseShift = 6, kScaleShift = 16;  // so that 32 bits hold the products
  std::int32_t scale = 0;
  std::uint32_t unit_count = 0;
  std::uint32_t first_bin = 0, bin_count = 0, bins_per_row = 0;

  int column(Coord x) const { return (x >> kCoarseShift) * scale >> kScaleShift; }
  int row(Coord y) const { return column(y) >> 1; }
  // Counted from first_bin.
  std::uint32_t bin(int column, int row) const {
    return (static_cast<std::uint32_t>(row) * bins_per_row + column) & (bin_count - 1);
  }
  // Counted from the first bin of all.
  std::uint32_t bin_at(Vec2 at) const { return first_bin + bin(column(at.x), row(at.y)); }
};

// The middle of a unit's next step, if that is like its last.
constexpr Vec2 mid_step(Vec2 at, Packed velocity) { return at + scaled(unpack(velocity), 1, 2); }

class SpatialHash {
 public:
  explicit SpatialHash(const Units& units);

  // Call these in order. put() may run on any thread, once for each of the ids.
  // `gears` is indexed by unit.
  void prepare(const Units& units, std::span<const Gear> gears, std::span<const UnitId> ids);
  void put(std::size_t index, std::uint32_t body, Gear gear, Vec2 at) {
    bin_[index] = size_class_of(body, gear).bin_at(at);
  }
  void sort(std::span<const UnitId> ids, ThreadPool& threads);

  // Those that have any units.
  std::span<const SizeClass* const> classes_in_play() const { return classes_in_play_; }
  const SizeClass& size_class_of(std::uint32_t body, Gear gear) const {
    return size_classes_[class_of_body_[body][gear]];
  }
  // By bin: its first agent. The next bin's entry is where it ends.
  const std::uint32_t* first_agents() const { return first_agent_.data(); }
  UnitId unit_of(std::uint32_t agent) const { return unit_of_agent_[agent]; }
  // By agent, with a block of valid ids past the last.
  const UnitId* agent_units() const { return unit_of_agent_.data(); }
  // Of ids[index] in the last sort.
  std::uint32_t agent_of(std::size_t index) const { return agent_[index]; }

 private:
  static constexpr std::uint32_t kRanges = 16;
  // For each range of bins, the indices that one job found in it.
  using Dealt = std::array<std::vector<std::uint32_t>, kRanges>;

  void add_variant(const Units& units, const Body& body);
  void sort_bins(std::span<const UnitId> ids, std::span<std::uint32_t> bins,
                 std::uint32_t first_agent, auto for_each_index);

  // Those of the types, and then spares for units that are made faster than their type. They never
  // change, since they decide what a unit notices, and an unseen one's speed must not.
  std::vector<SizeClass> size_classes_;
  std::size_t first_spare_ = 0;
  std::vector<const SizeClass*> classes_in_play_;
  std::vector<std::array<std::uint8_t, kMostGears>> class_of_body_;
  std::vector<std::uint32_t> first_agent_;
  std::vector<std::uint32_t> bin_, agent_;  // by index into the ids
  std::vector<Dealt> dealt_;
  std::vector<UnitId> unit_of_agent_;
};

}  // namespace tickmarch::sim
