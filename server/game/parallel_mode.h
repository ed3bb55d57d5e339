// What a built-in mode needs to think for many units at once. It is not installed, since it ties a
// mode to the engine's internals.
//
// Inside a parallel pass, a mode may call nearest_goal_in_line() and Game's const members, except
// units(). But only one thread at a time may make a team's path queries, other than line_of_walk().
#pragma once

#include "tickmarch/server/mode.h"
#include "tickmarch/sim/base/thread_pool.h"

namespace tickmarch::game {

sim::ThreadPool& threads_of(const Game& game);

struct GoalInLine {
  NearestGoal way;  // as Game::nearest_goal() gives with no work
  bool is_settled;  // no search would better it
};
GoalInLine nearest_goal_in_line(const Game& game, PlayerId player, std::uint8_t type, Place from,
                                std::span<const Goal> goals, std::int64_t max_cost);

}  // namespace tickmarch::game
