// A match at one tick, in terms that outlive a change to the simulation or to its mode: what is
// where, and what it was told to do. It has no routes, and nothing that a mode keeps for itself.
//
// A scenario that has one begins there, and not at tick 0. Its types, fields and kinds of order are
// those of that scenario.
#pragma once

#include <cstdint>
#include <vector>

#include "tickmarch/server/mode.h"
#include "tickmarch/sim/setup.h"

namespace tickmarch::server {

struct Situation {
  struct Slot {
    sim::Spawn unit;  // its player is 0 if the slot is empty
    std::uint16_t generation = 0;
    std::uint16_t known_to = 0;  // of a structure: bit n if team n + 1 remembers it
  };
  struct Player {
    bool surrendered = false;
    std::vector<std::int32_t> fields, status;  // the second is by PlayerStatus
  };

  sim::Tick tick = 0;
  std::vector<maps::Edit> edits;  // from the map to the ground as it is
  std::vector<Slot> slots;
  // By field or UnitStatus, and then by slot. A column that is missing or empty stays as it starts.
  std::vector<std::vector<std::int32_t>> fields, status;
  std::vector<Player> players;      // of the seats
  std::vector<game::Order> orders;  // as for Mode::restored()
};

}  // namespace tickmarch::server
