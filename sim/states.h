// The two state machines of a unit. Each has one transition function; nothing else assigns them.
#pragma once

#include <cstdint>
#include <string_view>

namespace tickmarch::sim {

enum class PathState : std::uint8_t {
  WaitingForDestination,  // no order
  NeedInitPath,           // has a destination and no route to it
  Computing,              // its request is queued or being searched
  ReadyToMove,            // the mover has its corners
  NeedUpdate,             // needs two fresh corners, or a new route
  Finish,                 // arrived, or as near as can be
};

enum class MoveState : std::uint8_t {
  WaitingForPath,      // has no corner
  MoveToFirstCorner,   // on reaching it, asks for an update and carries on
  MoveToSecondCorner,  // keeps walking while the update is made
  MoveToLastCorner,    // slows down, stops, and tells the path machine
};

std::string_view name_of(PathState state);
std::string_view name_of(MoveState state);

}  // namespace tickmarch::sim
