// The functions that the files of the skirmish share.
//
// The engine keeps each unit's queue of orders. The unit's AI works on the one at its head as a
// Job, and acts only on the ticks that it asks for. Nothing that it does may depend on what its
// team cannot see.
#pragma once

#include "tickmarch/maps/bounds.h"
#include "tickmarch/server/modes/skirmish/state.h"

namespace tickmarch::skirmish {

// start.cpp
void set_up(Context& ctx);

// order_rules.cpp
bool is_for_buildings(OrderKind kind);
// Whether an order of that kind is aimed at a unit. The target of any other kind is ignored.
bool has_target(OrderKind kind);
// Whether this unit has a part in the order.
bool can_obey(const Game& game, const UnitAi& ai, const Order& order);
Result<void> check_order(const Game& game, const State& state, const Order& order);

// orders.cpp
void take_order(Context& ctx, const Order& order);
// Orders one unit as its player could, in place of its other orders.
void order_unit(Context& ctx, const UnitAi& ai, OrderKind kind, Place to, UnitId target = kNoUnit);

// jobs.cpp
void act(Context& ctx, UnitId unit);
// For Mode::order_began.
void begin_order(Context& ctx, UnitAi& ai, const Order& order);
// Changes what the unit is doing, and leaves its queue as it is.
void set_job(Context& ctx, UnitAi& ai, const Job& job);
bool has_next(const Context& ctx, const UnitAi& ai);
// Begins the unit's next order, if it has one.
void end_job(Context& ctx, UnitAi& ai);

// targeting.cpp
// Picks a foe and fights it. False if there is none.
bool fight(Context& ctx, UnitAi& ai, bool may_chase);
// Fires at ai.foe, which is in sight, or closes in on it.
void engage(Context& ctx, UnitAi& ai);

// damage.cpp
// All of a tick's hits land before anyone falls.
void land_shots(Context& ctx);

// workers.cpp
void gather(Context& ctx, UnitAi& ai);
void build(Context& ctx, UnitId worker);
void repair(Context& ctx, UnitAi& ai);
// Sends an idle unit to a mine nearby, if it can gather and sees one.
void find_work(Context& ctx, UnitAi& ai);
// The nearest mine in sight within `radius`, or kNoUnit.
UnitId mine_near(Context& ctx, TeamId team, Vec2 at, Coord radius);

// training.cpp
int queue_length(const UnitAi& building);
void queue_training(Context& ctx, UnitAi& building, std::uint8_t type);
void cancel_last(Context& ctx, UnitAi& building);
void train(Context& ctx, UnitId building);

// bookkeeping.cpp
// Gives a unit that has just been spawned its AI, and counts it for its player.
UnitAi& register_unit(Context& ctx, UnitId unit, bool finished = true);
void complete_building(Context& ctx, UnitAi& building);
void destroy_unit(Context& ctx, UnitId unit);
// A negative price is a refund.
void pay(Context& ctx, PlayerId player, std::int32_t price);

// spots.cpp
Vec2 middle_of_map(const Game& game);
CellRect cells_of(const Context& ctx, const UnitAi& structure);
// Whether a body of that type can stand there, as far as the team knows.
bool seems_open(const Game& game, TeamId team, std::uint8_t type, Vec2 at);
// Fills scratch.spots with the open places where that type would touch the cells, or the unit.
void find_spots(Context& ctx, TeamId team, std::uint8_t type, CellRect cells);
void find_spots(Context& ctx, TeamId team, std::uint8_t type, const UnitAi& round);
// The `rank`th nearest of scratch.spots, from 0. There must be some.
Vec2 nearest_spot(Context& ctx, Vec2 from, int rank = 0);

}  // namespace tickmarch::skirmish
