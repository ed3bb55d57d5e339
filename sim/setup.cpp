#include "tickmarch/sim/setup.h"

#include <algorithm>

#include "tickmarch/maps/formats/text.h"
#include "tickmarch/sim/tuning_keys.h"

namespace tickmarch::sim {
namespace {

// Keeps the first value that is out of range.
class RangeChecks {
 public:
  void require(bool holds, const std::string& subject, const char* complaint) {
    if (!holds && result_) result_ = fail(subject + complaint);
  }
  // `unit` is how many of the value make one of what users write.
  void range(const std::string& subject, std::int64_t value, std::int64_t low, std::int64_t high,
             int unit = 1) {
    if ((value >= low && value <= high) || !result_) return;
    result_ = fail(subject + " must be from " + decimal(low, unit) + " to " + decimal(high, unit));
  }
  const Result<void>& result() const { return result_; }

 private:
  static std::string decimal(std::int64_t value, int unit) {
    const std::int64_t hundredths = (value * 100 + unit / 2) / unit;
    std::string whole = std::to_string(hundredths / 100);
    if (hundredths % 100 == 0) return whole;
    return whole + "." + std::to_string(100 + hundredths % 100).substr(1);
  }

  Result<void> result_;
};

bool on_map(const maps::Terrain& terrain, Place place) {
  return terrain.contains(cell_of(place.at)) && place.height >= -maps::kMaxMapSide * kCell &&
         place.height <= maps::kMaxMapSide * kCell;
}

void check_map(const maps::Map& map, RangeChecks& checks) {
  checks.range("the map's width", map.terrain.width(), 1, maps::kMaxMapSide);
  checks.range("the map's height", map.terrain.height(), 1, maps::kMaxMapSide);
  checks.range("the number of links", std::ssize(map.links), 0, maps::kMaxLinks);
  for (std::size_t i = 0; i < map.links.size() && checks.result(); ++i) {
    const maps::Link& link = map.links[i];
    const std::string subject = "link " + std::to_string(i);
    checks.require(on_map(map.terrain, link.from) && on_map(map.terrain, link.to), subject,
                   " has an end outside the map");
    checks.range(subject + ": cost", link.cost, 1, maps::kMaxLinkCost);
  }
}

void check_types(const Setup& setup, RangeChecks& checks) {
  checks.range("the number of movement classes", std::ssize(setup.movement_classes), 1,
               kMaxMovementClasses);
  for (const MovementClass& movement : setup.movement_classes) {
    checks.range("movement class " + maps::quote(movement.name) + ": a cost",
                 std::ranges::max(movement.costs), 0, maps::kMaxFactor);
  }
  checks.range("the number of unit types", std::ssize(setup.unit_types), 0, kMaxUnitTypes);
  for (const UnitType& type : setup.unit_types) {
    const std::string subject = "unit type " + maps::quote(type.name);
    checks.range(subject + ": size", type.size, 0, kMaxStructureSize);
    checks.range(subject + ": size along y", type.size_y, 0,
                 type.size != 0 ? kMaxStructureSize : 0);
    checks.require(!type.gate || type.size != 0, subject, " is a gate, and so needs a size");
    checks.range(subject + ": sight", type.sight, 0, kMaxSight, kCell);
    checks.range(subject + ": radius", type.radius, type.size == 0 ? kMinRadius : 0, kMaxRadius,
                 kCell);
    checks.range(subject + ": speed", type.speed, type.size == 0 ? kMinSpeed : 0, kMaxSpeed, kCell);
    checks.range(subject + ": acceleration", type.acceleration, 0, kMaxAcceleration, kCell);
    checks.range(subject + ": turn rate", type.turn_rate, 0, kMaxTurnRate);
    checks.range(subject + ": mass", type.mass, 0, kMaxMass);
    checks.require(type.movement_class < setup.movement_classes.size(), subject,
                   " has an unknown movement class");
  }
  if (!checks.result()) return;
  checks.range("the number of distinct pairs of movement class and radius",
               std::ssize(profiles_of(setup)), 0, kMaxProfiles);
}

void check_tuning(const MovementTuning& tuning, RangeChecks& checks) {
  for (const TuningKey& key : kTuningKeys) {
    checks.range("movement." + std::string(key.name), tuning.*key.member, key.low, key.high,
                 key.kind == TuningKey::Kind::Time ? 1000 : 1);
  }
}

// Each profile has a graph of the whole map for each team, so a short file could ask for 100 GB.
void check_graphs(const Setup& setup, RangeChecks& checks) {
  constexpr std::int64_t kMaxGraphCells = std::int64_t{1} << 30;
  if (!checks.result()) return;
  checks.range(
      "the map's cells, times the pairs of class and radius, times the teams under fog or with "
      "gates,",
      std::ssize(setup.map.terrain.cells()) * std::ssize(profiles_of(setup)) *
          std::max<std::int64_t>(1, std::ssize(setup.teams_with_graphs())),
      0, kMaxGraphCells);
}

void check_units(const Setup& setup, RangeChecks& checks) {
  checks.range("the number of units", std::ssize(setup.units), 0, kMaxUnits);
  for (std::size_t i = 0; i < setup.units.size() && checks.result(); ++i) {
    const Spawn& spawn = setup.units[i];
    const std::string subject = "unit " + std::to_string(i);
    if (const Result<void> valid = validate(setup, spawn); !valid) {
      checks.require(false, subject + " ", valid.error().c_str());
    }
  }
}

}  // namespace

std::vector<MovementClass> default_movement_classes() {
  return {{"land", maps::land_costs()},
          {"water", maps::water_costs()},
          {"amphibious", maps::amphibious_costs()},
          {"air", maps::air_costs(), true}};
}

Result<void> validate(const Setup& setup) {
  RangeChecks checks;
  checks.range("ticks a second", setup.ticks_per_second, kMinTicksPerSecond, kMaxTicksPerSecond);
  checks.range("the path budget", setup.path_budget, 1, kMaxPathBudget);
  checks.require(setup.graph == Graph::Grid || setup.graph == Graph::Navmesh, "the graph",
                 " must be grid or navmesh");
  check_map(setup.map, checks);
  check_types(setup, checks);
  check_tuning(setup.tuning, checks);
  checks.range("the number of players", std::ssize(setup.teams), 0, kMaxPlayers);
  for (const TeamId team : setup.teams) checks.range("a team", team, 1, kMaxPlayers);
  check_units(setup, checks);
  check_graphs(setup, checks);
  return checks.result();
}

Result<void> validate(const Setup& setup, const Spawn& spawn) {
  if (spawn.type >= setup.unit_types.size()) return fail("has an unknown type");
  const UnitType& type = setup.unit_types[spawn.type];
  if (spawn.player == kNeutral) {
    if (type.size == 0) return fail("is neutral, which only a structure can be");
  } else if (spawn.player < 1 || spawn.player > kMaxPlayers) {
    return fail("must have a player from 1 to " + std::to_string(kMaxPlayers));
  }
  if (!on_map(setup.map.terrain, spawn.place) ||
      (type.size != 0 && !setup.map.terrain.contains(footprint_of(type, spawn.place.at)))) {
    return fail("is outside the map");
  }
  return {};
}

int Setup::player_count() const {
  int count = static_cast<int>(teams.size());
  for (const Spawn& spawn : units) {
    if (spawn.player != kNeutral) count = std::max<int>(count, spawn.player);
  }
  return count;
}

bool Setup::has_gates() const { return std::ranges::any_of(unit_types, &UnitType::gate); }

std::vector<TeamId> Setup::teams_with_graphs() const {
  std::vector<TeamId> found;
  for (int player = 1, last = team_graphs || has_gates() ? player_count() : 0; player <= last;
       ++player) {
    const TeamId team = team_of(static_cast<PlayerId>(player));
    if (std::ranges::find(found, team) == found.end()) found.push_back(team);
  }
  return found;
}

CellRect footprint_of(const UnitType& type, Vec2 at) {
  const Cell low = cell_of(at - half_size_of(type) + Vec2{kCell / 2, kCell / 2});
  return {low, {low.x + size_of(type).x - 1, low.y + size_of(type).y - 1}};
}

Profile profile_of(const Setup& setup, const UnitType& type) {
  return {setup.movement_classes[type.movement_class].costs, type.radius};
}

std::vector<Profile> profiles_of(const Setup& setup) {
  std::vector<Profile> profiles;
  for (const UnitType& type : setup.unit_types) {
    if (type.size != 0) continue;
    const Profile profile = profile_of(setup, type);
    if (std::ranges::find(profiles, profile) == profiles.end()) profiles.push_back(profile);
  }
  return profiles;
}

ProfileId profile_id(const Setup& setup, const UnitType& type) {
  const std::vector<Profile> profiles = profiles_of(setup);
  return static_cast<ProfileId>(std::ranges::find(profiles, profile_of(setup, type)) -
                                profiles.begin());
}

}  // namespace tickmarch::sim
