// The two state machines of a unit. The path machine goes from an order to corners, and the move
// machine from corners to steps. Each has one transition function, and nothing else sets its state.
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

enum class PathEvent : std::uint8_t {
  Ordered,       // a new destination
  Requested,     // its request for a route or a detour entered the queue
  Routed,        // the search answered
  Disturbed,     // it reached a corner or was held up, or the map changed
  CornersTaken,  // the mover was given two fresh corners
  RouteLost,     // no corner can be walked to, or a better route may exist
  Ended,         // it arrived, gave up or was stopped
  Released,      // its route and order were put away
};

enum class MoveEvent : std::uint8_t { GotCorners, GotLastCorner, ReachedCorner, Halted };

// What a game has done to a unit, as bits. The first three hold it: its path machine then waits in
// NeedInitPath, if it has somewhere to go.
enum Condition : std::uint8_t { kFrozen = 1, kPushed = 2, kStowed = 4, kCloaked = 8 };

// A unit's facing is an Angle, with this bit added while it faces the way that it walks instead.
inline constexpr std::uint16_t kFacesItsWay = 256;

// An event that means nothing in a state leaves it as it is.
PathState transition(PathState state, PathEvent event);
MoveState transition(MoveState state, MoveEvent event);

std::string_view name_of(PathState state);
std::string_view name_of(MoveState state);

}  // namespace tickmarch::sim
