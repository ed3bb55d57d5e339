// Everything that decides a match besides its input, and the limits on it.
#pragma once

#include <cstdint>
#include <vector>

#include "tickmarch/maps/map.h"
#include "tickmarch/maps/result.h"
#include "tickmarch/sim/path/navigator.h"
#include "tickmarch/sim/tuning.h"
#include "tickmarch/sim/types.h"

namespace tickmarch::sim {

// Goes up whenever the same setup and input can give another state.
inline constexpr std::uint32_t kSimulationVersion = 2;

inline constexpr int kMaxUnits = 1 << 18;
inline constexpr int kGenerations = 4096;  // of the units in one slot, after which the count wraps
inline constexpr int kMaxMovementClasses = 16;
inline constexpr int kMaxProfiles = 32;  // distinct pairs of movement class and radius
inline constexpr Coord kMinRadius = kCell / 10;
inline constexpr Coord kMaxRadius = 8 * kCell;
inline constexpr Coord kMinSpeed = kCell / 4;
inline constexpr Coord kMaxSpeed = 40 * kCell;
inline constexpr Coord kMaxAcceleration = 1000 * kCell;
inline constexpr int kMaxTurnRate = 7200;
inline constexpr int kMaxMass = 1'000'000;
inline constexpr int kMinTicksPerSecond = 10;
inline constexpr int kMaxTicksPerSecond = 60;
inline constexpr Work kDefaultPathBudget = 1'250'000;
inline constexpr Work kMaxPathBudget = 1'000'000'000;

inline constexpr Coord kMaxSight = 31 * kCell;
inline constexpr int kMaxStructureSize = 16;

// The bit that stands for a team in a set of the teams that see something. Team 0 has none.
constexpr std::uint16_t team_bit(TeamId team) {
  return static_cast<std::uint16_t>((1U << team) >> 1);
}

// land, water, amphibious and air, in that order.
std::vector<MovementClass> default_movement_classes();

// A unit that is to be put on the map.
struct Spawn {
  PlayerId player = 1;
  std::uint8_t type = 0;  // index into Setup::unit_types
  Place place;

  friend bool operator==(const Spawn&, const Spawn&) = default;
};

enum class Graph : std::uint8_t { Grid, Navmesh };

struct Setup {
  maps::Map map;
  Graph graph = Graph::Grid;  // Navmesh needs map.navmesh baked for profiles_of(setup)
  std::int32_t ticks_per_second = 20;
  Work path_budget = kDefaultPathBudget;  // a tick
  std::vector<MovementClass> movement_classes = default_movement_classes();
  std::vector<UnitType> unit_types;
  std::vector<Spawn> units;  // get the ids 0, 1, 2...
  // Player 1's first. Players past its end are each the team of their own number.
  std::vector<TeamId> teams;
  // Each team finds paths on a nav graph of its own, which shows an edit only once
  // World::reveal_edits() has passed it on.
  bool team_graphs = false;
  MovementTuning tuning;  // files set, and replays store, the members in tuning_keys.h

  Tick ticks_in(int milliseconds) const { return ticks_per_second * milliseconds / 1000; }
  int player_count() const;
  bool has_gates() const;
  // The teams that have a nav graph of their own, in order of their first player. With gates they
  // all do.
  std::vector<TeamId> teams_with_graphs() const;
  TeamId team_of(PlayerId player) const {
    if (player == 0 || player == kNeutral) return 0;
    return player <= teams.size() ? teams[player - 1] : player;
  }

  friend bool operator==(const Setup&, const Setup&) = default;
};

// Refuses anything past the limits above, naming it.
Result<void> validate(const Setup& setup);
// The error is the rest of a sentence about the unit, such as "is outside the map".
Result<void> validate(const Setup& setup, const Spawn& spawn);

// Of a structure, in cells; zero for a unit.
constexpr Cell size_of(const UnitType& type) {
  return {type.size, type.size_y != 0 ? type.size_y : type.size};
}
constexpr Vec2 half_size_of(const UnitType& type) {
  return {size_of(type).x * kCell / 2, size_of(type).y * kCell / 2};
}
// The cells that a structure covers, put as near to `at` as the grid allows.
CellRect footprint_of(const UnitType& type, Vec2 at);

Profile profile_of(const Setup& setup, const UnitType& type);
// The distinct profiles of the types that move, in order of first use.
std::vector<Profile> profiles_of(const Setup& setup);
// The index in profiles_of() of a type that moves.
ProfileId profile_id(const Setup& setup, const UnitType& type);

}  // namespace tickmarch::sim
