// How many straight steps each cell is from a bot's home, as if there were no buildings. It is a
// breadth-first search that goes on a slice at a time, so a large map is known near home first. It
// takes a link only to where it cannot walk.
#pragma once

#include "tickmarch/maps/paged_array.h"
#include "tickmarch/server/modes/bots/blackboard.h"

namespace tickmarch::server::bots {

// One of the map's links.
struct Hop {
  Cell from, to;
  std::int32_t cost;
};

// A number for each cell. It takes memory, and time to make, only where it is written.
using CellNumbers = maps::PagedArray<std::int32_t, 8>;

class HomeField {
 public:
  static constexpr int kCellsInSlice = 1 << 15;

  // A copy of a complete field shares its pages.
  struct Memory {
    maps::Costs costs{};
    CellNumbers steps;
    std::vector<Cell> queue;  // reached, with neighbours yet to visit

    static void fields(const Memory& self, sim::Writer& writer);
    // `steps` must be blank, and of the map's size.
    static void fields(Memory& self, sim::Reader& reader);
  };
  static Memory blank_memory(const Blackboard& now) {
    return {.steps = CellNumbers(now.cell_count(), -1)};
  }

  // It keeps a reference to the blackboard.
  HomeField(const Blackboard& now, Cell home, const maps::Costs& costs);
  HomeField(const Blackboard& now, Memory memory);

  const Memory& memory() const { return known_; }

  // Returns the cells that it has reached in this slice, valid until the next.
  std::span<const Cell> spread();
  bool is_complete() const { return known_.queue.empty(); }

  // Negative where it has found no way, and off the map.
  int steps_to(Cell cell) const {
    return now_.contains(cell) ? known_.steps[now_.index_of(cell)] : -1;
  }
  std::span<const Hop> hops() const { return hops_; }

 private:
  void visit(Cell cell, int steps);

  const Blackboard& now_;
  Memory known_;
  std::vector<Hop> hops_;
  std::vector<Cell> done_;  // in the last slice
};

}  // namespace tickmarch::server::bots
