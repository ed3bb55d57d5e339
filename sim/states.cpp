#include "tickmarch/sim/states.h"

#include <array>

namespace tickmarch::sim {

PathState transition(PathState state, PathEvent event) {
  using enum PathState;
  const auto only_from = [state](PathState from, PathState to) {
    return state == from ? to : state;
  };
  const bool has_route = state == ReadyToMove || state == NeedUpdate;
  switch (event) {
    case PathEvent::Ordered:
      return NeedInitPath;
    case PathEvent::Requested:
      return state == NeedInitPath || has_route ? Computing : state;
    case PathEvent::Routed:
      return only_from(Computing, NeedUpdate);
    case PathEvent::Disturbed:
      return only_from(ReadyToMove, NeedUpdate);
    case PathEvent::CornersTaken:
      return only_from(NeedUpdate, ReadyToMove);
    case PathEvent::RouteLost:
      return has_route ? NeedInitPath : state;
    case PathEvent::Ended:
      return state == WaitingForDestination ? state : Finish;
    case PathEvent::Released:
      return only_from(Finish, WaitingForDestination);
  }
  return state;
}

MoveState transition(MoveState state, MoveEvent event) {
  using enum MoveState;
  switch (event) {
    case MoveEvent::GotCorners:
      return MoveToFirstCorner;
    case MoveEvent::GotLastCorner:
      return MoveToLastCorner;
    case MoveEvent::ReachedCorner:
      return state == MoveToFirstCorner ? MoveToSecondCorner : WaitingForPath;
    case MoveEvent::Halted:
      return WaitingForPath;
  }
  return state;
}

std::string_view name_of(PathState state) {
  constexpr std::array<std::string_view, 6> kNames = {
      "WaitingForDestination", "NeedInitPath", "Computing", "ReadyToMove", "NeedUpdate", "Finish"};
  return kNames[static_cast<std::size_t>(state)];
}

std::string_view name_of(MoveState state) {
  constexpr std::array<std::string_view, 4> kNames = {"WaitingForPath", "MoveToFirstCorner",
                                                      "MoveToSecondCorner", "MoveToLastCorner"};
  return kNames[static_cast<std::size_t>(state)];
}

}  // namespace tickmarch::sim
