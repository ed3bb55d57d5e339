// Finds one tick's steps for a crowd, so that units overlap neither each other nor the walls.
//
// The technique is position-based separation with Jacobi iterations. The units are sorted by place
// into agents, each agent lists its neighbours and steers round them, and then a few passes share
// out what would still overlap. Each pass reads only what the pass before wrote, so its parts run
// on any thread and give the same result.
//
// It keeps nothing from tick to tick, and moves no unit: the Mover applies the steps.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "tickmarch/sim/base/scratch_pool.h"
#include "tickmarch/sim/base/thread_pool.h"
#include "tickmarch/sim/move/kernels/kernels.h"
#include "tickmarch/sim/move/penetration_limit.h"
#include "tickmarch/sim/move/walls.h"

namespace tickmarch::sim {

class ContactSolver {
 public:
  // Called on any thread for each run of agents, once they have chosen the steps that they want.
  // It may change those steps, which are in Agents::step[0].
  using AfterSteering = std::function<void(std::uint32_t begin, std::uint32_t end)>;

  ContactSolver(const Units& units, const Walls& walls, bool vectorised);

  // A tick calls begin(), then on any thread put() and fills in the input() for each of the units,
  // and then calls solve().
  // `gears` is indexed by unit, and must last until the next call.
  void begin(std::span<const UnitId> in_play, std::span<const Gear> gears);
  void put(std::size_t index, UnitId unit, Vec2 middle_of_step) {
    hash_.put(index, units_.body_index(unit), gears_[unit], middle_of_step);
  }
  SolverInput& input(UnitId unit) { return inputs_[unit]; }
  void solve(std::span<const UnitId> in_play, ThreadPool& threads, const AfterSteering& hook);

  // All valid until the next begin().
  const SolverInput& input(UnitId unit) const { return inputs_[unit]; }
  const SpatialHash& hash() const { return hash_; }
  const SizeClass& size_class_of(UnitId unit) const {
    return hash_.size_class_of(units_.body_index(unit), gears_[unit]);
  }
  Agents& agents() { return agents_; }
  const Agents& agents() const { return agents_; }
  const Contacts& contacts_of(std::uint32_t agent) const { return contacts_[agent / kRunAgents]; }
  const Agents::Field& steps() const { return agents_.step[kSeparationPasses % 2]; }

 private:
  static constexpr int kSeparationPasses = 4;

  void slide_along_walls(const Contacts& contacts, Agents::Field& steps) const;

  const Units& units_;
  const Walls& walls_;
  Kernels kernels_;
  std::span<const Gear> gears_;
  std::vector<SolverInput> inputs_;  // by unit
  SpatialHash hash_;
  Agents agents_;
  std::vector<Contacts> contacts_;  // by run of agents
  ScratchPool<NeighbourLists> neighbour_lists_;
  PenetrationLimit penetration_limit_;
};

}  // namespace tickmarch::sim
