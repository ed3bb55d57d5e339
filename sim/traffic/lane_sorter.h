// Gives the units of a queue the lanes that match where they stand.
//
// A queue shuffles its units, and its fastest lanes leave first. With their old lanes, the rest
// would cut across each other, and would all make for one side of the gap.
#pragma once

#include <cstdint>
#include <vector>

#include "tickmarch/sim/traffic/armies.h"

namespace tickmarch::sim {

class LaneSorter {
 public:
  LaneSorter(const Units& units, OrderQueues& orders) : units_(units), orders_(orders) {}

  // Cuts the way up to these gaps into slices, and spreads the units of each full slice over all
  // lanes, from left to right. Returns the work spent.
  Work sort(const Army& army, const Queues& gaps);

 private:
  struct Entry {
    std::int32_t slice;
    Coord to_the_right;
    UnitId unit;

    friend auto operator<=>(const Entry&, const Entry&) = default;
  };

  const Units& units_;
  OrderQueues& orders_;
  std::vector<Entry> entries_;  // scratch
};

}  // namespace tickmarch::sim
