#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "tickmarch/sim/move/agents/agents.h"
#include "tickmarch/sim/units.h"

namespace tickmarch::sim {

// The bins of the units of about one size. They wrap round a table sized by the number of units,
// so the cost does not depend on the map; far units that share a bin fail the distance test.
struct SizeClass {
  Coord extent = 0;  // of its largest body
  Coord radius = 0;  // of its smallest
  bool flies = false;
  // More than fit round any unit without overlap. A pile on one spot would cost its size squared.
  std::uint32_t most_neighbours = 0;
  // SpatialHash are as wide as two such bodies reach and twice as high, so that one's neighbours
  // lie in two runs of three bins.
  std::int64_t columns_per_coord = 0;  // times 2^32
  std::uint32_t unit_count = 0;
  std::uint32_t first_bin = 0, bin_count = 0, bins_per_row = 0;

  int column(Coord x) const { return static_cast<int>(x * columns_per_coord >> 32); }
  int row(Coord y) const { return static_cast<int>(y * columns_per_coord >> 33); }
  // Counted from first_bin.
  std::uint32_t bin(int column, int row) const {
    return (static_cast<std::uint32_t>(row) * bins_per_row + column) & (bin_count - 1);
  }
};

// The middle of a unit's next step, if that is like its last.
constexpr Vec2 mid_step(Vec2 at, Packed velocity) { return at + scaled(unpack(velocity), 1, 2); }

// Sorts a tick's units by place. A unit's index in that order is its agent.
class SpatialHash {
 public:
  explicit SpatialHash(const Units& units);

  // In this order. put() may run on any thread, once for each of the ids.
  void prepare(const Units& units, std::span<const UnitId> ids);
  void put(std::size_t index, std::uint8_t type, Vec2 at) {
    const SizeClass& size_class = size_class_of(type);
    agent_[index] =
        size_class.first_bin + size_class.bin(size_class.column(at.x), size_class.row(at.y));
  }
  void sort(std::span<const UnitId> ids);

  std::span<const SizeClass> size_classes() const { return size_classes_; }
  const SizeClass& size_class_of(std::uint8_t type) const {
    return size_classes_[class_of_type_[type]];
  }
  // A bin's agents run from its entry to the next one.
  const std::uint32_t* first_agents() const { return first_agent_.data(); }
  UnitId unit_of(std::uint32_t agent) const { return unit_of_agent_[agent]; }
  // With a block of valid ids past the last agent.
  const UnitId* agent_units() const { return unit_of_agent_.data(); }
  // Of ids[index] in the last sort.
  std::uint32_t agent_of(std::size_t index) const { return agent_[index]; }

 private:
  std::vector<SizeClass> size_classes_;
  std::vector<std::uint8_t> class_of_type_;
  std::vector<std::uint32_t> first_agent_, agent_;
  std::vector<UnitId> unit_of_agent_;
};

}  // namespace tickmarch::sim
