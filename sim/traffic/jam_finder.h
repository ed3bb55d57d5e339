// Finds the places where an army is jammed: at a gap, round a bend, or among other units. The units
// beside a CentreLine count as a jam too, since it is the JamGuide that keeps them to one side.
#pragma once

#include <vector>

#include "tickmarch/sim/route/path_follower.h"
#include "tickmarch/sim/traffic/armies.h"

namespace tickmarch::sim {

struct Jam {
  struct Walker {
    ProfileId profile;
    Coord to_go;
    UnitId unit;

    friend auto operator<=>(const Walker&, const Walker&) = default;
  };
  struct Lead {
    UnitId unit;
    Vec2 corner;
  };

  Walker leader;  // the jammed unit that is furthest on
  Vec2 middle;
  std::vector<Walker> walkers;  // in it, a little before it and a little behind it
  CentreLine centre_line;

  // Along the leader's corridor. The last is the exit.
  std::vector<Corridor::Ahead> way_out;
  Coord width = 0;

  std::vector<Lead> leads;  // the JamGuide's result
  Work work = 0;
};

struct JamFinder {
  // An army is led through this many jams at most.
  static constexpr std::size_t kMostJams = 16;
  // A jam's exit is this far ahead of its first unit. Those near the exit go by their lanes.
  static constexpr Coord kExitAhead = 20 * kCell, kNearExit = 8 * kCell;

  // On any thread. It appends the army's jams, with no way out yet, and returns the work spent.
  Work find(const Army& army, std::vector<Jam>& jams) const;
  // On one thread, since it may smooth more of a corridor. The way stays empty if there is none.
  void find_way_out(Jam& jam) const;

  const MovementTuning& tuning;
  const NavGraphs& graphs;
  const Units& units;
  const Mover& mover;
  PathFollower& follower;

 private:
  bool follows_lanes(const Army& army, UnitId unit) const;
  bool is_slow(UnitId unit) const;
};

}  // namespace tickmarch::sim
