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
bool sees_all(const Game& game, TeamId team, CellRect cells);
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
// Fills ctx.plan, whose AI it is given, with what act() would do. Not for buildings, or for workers
// at work.
void plan_fighter(Context& ctx, UnitAi& ai);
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
// Fires at ai.foe, which is in sight, or closes in on it. False if it was not ordered to attack
// that foe, and has no short way to it.
bool engage(Context& ctx, UnitAi& ai);

// chase.cpp
inline constexpr Coord kMaxMeleeRange = kCell;
inline constexpr std::int64_t kLongestChaseWalk = 12 * kCell;  // to a foe of its own choosing
// The places from which the unit can hit the foe.
Goal firing_places(const Context& ctx, const UnitAi& ai, UnitId foe);
// Steers the unit to the nearest of those. False as for engage().
bool close_in(Context& ctx, UnitAi& ai, Coord gap);

// stance.cpp
// For a unit that has its foe in range.
void stand_to_fight(Context& ctx, UnitAi& ai);

// damage.cpp
// All of a tick's hits land before anyone falls.
void land_shots(Context& ctx);

// workers.cpp
void gather(Context& ctx, UnitAi& ai);
void build(Context& ctx, UnitId worker);
void repair(Context& ctx, UnitAi& ai);
// Sends an idle unit to a mine nearby, if it can gather and sees one.
void find_work(Context& ctx, UnitAi& ai);
// Whether it would find one from there.
bool has_work_at(Context& ctx, UnitAi& ai, Place place);
// The mine in sight that is on or beside that point, or kNoUnit.
UnitId mine_at(Context& ctx, TeamId team, Vec2 at);
// The places from which a worker of that type can work on what covers the cells.
Goal working_places(const Context& ctx, std::uint8_t type, CellRect cells, Coord height);

// turns.cpp
inline constexpr Coord kTurnWithin = 3 * kCell;  // of Nook::outside
// The nook that the building stands in, if it does. `inside` is where the worker would reach it,
// and scratch.spots are its spots.
std::optional<Nook> find_nook(Context& ctx, UnitAi& ai, CellRect cells, Place inside);
// Whether there is room in ai.nook for one more.
bool may_enter(Context& ctx, const UnitAi& ai);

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

// ways.cpp
inline constexpr std::int64_t kAnyWalk = INT64_MAX;
inline constexpr std::int64_t kMostSearchWork = 200'000;  // for one choice
void open_search_accounts(Context& ctx);
// Whether nothing but units stands between the two places.
bool is_straight(const Context& ctx, const UnitAi& ai, Place from, Place to);
// As Game::nearest_goal(), within the team's allowance of work. If a walk of any length may do and
// the answer is only a guess, the unit will soon choose again.
NearestGoal find_way(Context& ctx, UnitAi& ai, Place from, std::span<const Goal> goals,
                     std::int64_t max_cost = kAnyWalk);

// spots.cpp
Vec2 middle_of_map(const Game& game);
CellRect cells_of(const Context& ctx, const UnitAi& structure);
// Whether a body of that type can stand there, as far as the team knows.
bool seems_open(const Game& game, TeamId team, std::uint8_t type, Vec2 at);
// Fills scratch.spots with the open places where that type would touch the cells, or the unit.
void find_spots(Context& ctx, TeamId team, std::uint8_t type, CellRect cells);
void find_spots(Context& ctx, TeamId team, std::uint8_t type, const UnitAi& round);
// Puts scratch.spots in order of their distance from that point.
void sort_spots(Context& ctx, Vec2 from);
// The `rank`th of scratch.spots, from 0. It drops those that it finds to be cut off from `from`.
std::optional<Vec2> take_spot(Context& ctx, UnitAi& ai, Place from, Coord height, int rank);

}  // namespace tickmarch::skirmish
