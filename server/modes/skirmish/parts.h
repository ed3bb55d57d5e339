// What the files of the skirmish ask of each other. None of it may depend on what the unit's team
// cannot see.
#pragma once

#include "tickmarch/server/modes/skirmish/state.h"

namespace tickmarch::skirmish {

// start.cpp
void set_up(Play& play);

// order_checks.cpp
bool is_for_buildings(OrderKind kind);
bool names_target(OrderKind kind);
// Whether this unit has a part in the order.
bool takes(const Game& game, const Mind& mind, const Order& order);
Result<void> check_order(const Game& game, const State& state, const Order& order);

// orders.cpp
void take_order(Play& play, const Order& order);

// jobs.cpp
void act(Play& play, UnitId unit);
// `walking` says that its group has been sent on the way.
void begin_job(Play& play, Mind& mind, const Job& job, bool walking = false);
bool has_next(const Play& play, const Mind& mind);
void end_job(Play& play, Mind& mind);

// targeting.cpp
// Picks a foe and fights it. False if there is none.
bool fight(Play& play, Mind& mind, bool may_chase);
// Fires at mind.foe, which is in sight, or closes in on it.
void engage(Play& play, Mind& mind);

// damage.cpp
// All of a tick's hits land before anyone falls.
void land_shots(Play& play);

// work.cpp
void gather(Play& play, Mind& mind);
void build(Play& play, UnitId worker);
void repair(Play& play, Mind& mind);
// Sends one who has nothing else to do to a mine nearby, if it can gather and sees one.
void find_work(Play& play, Mind& mind);
// The nearest in sight within `radius`, or kNoUnit.
UnitId mine_near(Play& play, TeamId team, Vec2 at, Coord radius);

// training.cpp
int queue_length(const Mind& building);
void enqueue(Play& play, Mind& building, std::uint8_t type);
void cancel_last(Play& play, Mind& building);
void train(Play& play, UnitId building);

// roster.cpp
// Enters a unit that has just been spawned in the books.
Mind& enlist(Play& play, UnitId unit, bool finished = true);
void open_building(Play& play, Mind& building);
void discharge(Play& play, UnitId unit);
// A negative price is a refund.
void pay(Play& play, PlayerId player, std::int32_t price);

// places.cpp
Vec2 middle_of(CellRect cells);
Vec2 middle_of_map(const Game& game);
Coord distance_to(Vec2 from, CellRect cells);
CellRect cells_of(const Play& play, const Mind& structure);
// Whether a body of that type can stand there, as far as the team knows.
bool seems_open(const Game& game, TeamId team, std::uint8_t type, Vec2 at);
// Fills scratch.spots with the open places where that type would touch the cells, or the unit.
void find_spots(Play& play, TeamId team, std::uint8_t type, CellRect cells);
void find_spots(Play& play, TeamId team, std::uint8_t type, const Mind& round);
// The `rank`th nearest of scratch.spots, from 0. There must be some.
Vec2 nearest_spot(Play& play, Vec2 from, int rank = 0);

}  // namespace tickmarch::skirmish
