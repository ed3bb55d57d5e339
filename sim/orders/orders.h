// From a player's order to each unit's destination, and on to its next when it is done.
#pragma once

#include "tickmarch/sim/world/state.h"

namespace tickmarch::sim {

Result<void> check_order(const State& state, const Order& order);
// The order must have passed check_order().
void apply_order(State& state, const Order& order);

// Leaves no trace of them, as before the unit is removed.
void drop_orders(State& state, UnitId unit);

// Gives the unit a journey to the goal of its task. It walks on along its old corridor meanwhile,
// if that leads to about the same place.
void set_out(State& state, UnitId unit);

enum class Ending : std::uint8_t { Arrived, GaveUp };
void end_journey(State& state, UnitId unit, Ending ending);
// Starts what comes next for each unit that ended a journey in the last tick.
void release_finished(State& state);

// Whether it only has to pass near its goal, on the way to another.
bool passes_through(const State& state, UnitId unit);

// Keeps followers up with their leaders, and formations in step.
void escort(State& state);

}  // namespace tickmarch::sim
