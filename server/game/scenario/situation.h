// A match at one tick, in terms that outlive a change to the simulation, the rules or the mode:
// what is where, what it was told to do, and what each team knows. It has no routes.
//
// A scenario that has one begins there, and not at tick 0. Its types, fields and kinds of order are
// those of that scenario. One that was rebuilt from a replay's track has only the members up to
// `rules_json`.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "tickmarch/server/mode.h"
#include "tickmarch/sim/setup.h"

namespace tickmarch::server {

struct Situation {
  // By field or UnitStatus, and then by slot. A column that is missing or empty stays as it starts.
  using Columns = std::vector<std::vector<std::int32_t>>;

  struct Slot {
    sim::Spawn unit{.player = 0};  // its player is 0 if the slot is empty
    std::uint16_t generation = 0;
    std::uint16_t known_to = 0;  // of a structure: bit n if team n + 1 remembers it
  };
  struct Player {
    bool surrendered = false;
    std::vector<std::int32_t> fields, status;  // the second is by PlayerStatus
    bool defeated = false;
    std::optional<std::uint64_t> random{};  // the state of its generator
  };
  // An order that its units have, and the call of Game that gave it.
  struct GivenOrder {
    enum class Call : std::uint8_t { Command, Enqueue, Steer };

    game::Order order;
    Call call = Call::Command;
    std::optional<game::OrderKind> walk{};  // for Enqueue
  };
  struct Restraint {
    game::UnitId unit = game::kNoUnit;
    sim::Tick frozen_ticks = 0, push_ticks = 0;
    Vec2 push;
  };
  struct Horde {
    sim::PlayerId player = 0;
    std::uint8_t number = 0;
    game::Teams teams = 0;
    std::vector<game::UnitId> targets, members;
  };
  struct Reveal {
    sim::TeamId team = 0;
    bool detects = false;
    Cell middle;
    std::int32_t radius = 0;  // in cells
    sim::Tick until = 0;
  };
  // What a team knows under fog. Its slots are the team's own, and so give its ids.
  struct Memory {
    sim::TeamId team = 0;
    // Only a structure that is out of sight has a `unit`, fields and a status, as last seen.
    std::vector<Slot> slots;
    std::vector<game::UnitId> real_ids;  // by slot; kNoUnit for a free one
    Columns fields, status;
    std::vector<maps::Edit> edits;  // from the map to the ground as the team believes it is
  };
  // What Mode::keep() listed, for Mode::migrate().
  struct Kept {
    std::uint32_t mode_version = 0;
    std::vector<std::uint8_t> bytes;
  };

  sim::Tick tick = 0;
  std::vector<maps::Edit> edits;  // from the map to the ground as it is
  std::vector<Slot> slots;
  Columns fields, status;
  std::vector<Player> players;      // the seats, and then the sides
  std::vector<game::Order> orders;  // as for Mode::restored()
  // The rules by which the mode numbered what is in its fields, and what it keeps.
  std::string rules_json{};

  std::vector<GivenOrder> given{};  // in the order in which to give them again
  std::vector<Restraint> restraints{};
  std::vector<Horde> hordes{};
  std::vector<Reveal> reveals{};
  std::vector<Memory> memories{};
  std::optional<Kept> kept{};
  std::optional<game::Outcome> outcome{};
};

}  // namespace tickmarch::server
