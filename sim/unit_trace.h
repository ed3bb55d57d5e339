// Why one unit went the way that it did. An observation, and no part of the state.
#pragma once

#include <cstdint>
#include <vector>

#include "tickmarch/sim/types.h"

namespace tickmarch::sim {

inline constexpr UnitId kUntraced = UINT32_MAX;

enum class TraceKind : std::uint8_t {
  SetOut,          // for `goal`
  Stood,           // on a stop or a hold
  Routed,          // got `route` toward `goal`, in a group of `group_size`
  Detoured,        // the same, round standing units
  NoRoute,         // the search found none
  NoDetour,        // the same
  HeldUp,          // by `other`, which it cannot push
  JoinedDetour,    // that `other` of its group asked for
  DetourEnded,     // so it needs the rest of the way
  GaveWay,         // to a friend
  Stalled,         // got no nearer for long
  LostRoute,       // can reach no corner of it
  RouteBlocked,    // by something built on `cells`
  ShortcutOpened,  // perhaps, by the clearing of `cells`
  Arrived,
  GaveUp,
};

struct TraceEvent {
  TraceKind kind;
  Vec2 at;
  Vec2 goal;
  std::uint32_t group_size = 0;
  UnitId other = kUntraced;
  CellRect cells;
  std::vector<Vec2> route;  // before smoothing
};

}  // namespace tickmarch::sim
