// What a rules file defines. See docs/rules.md. Later releases only add members, at the end.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "tickmarch/maps/map_object.h"
#include "tickmarch/sim/types.h"

namespace tickmarch::game {

// By kind of ground. A unit sees neither onto nor past ground that is higher than its own.
using Elevations = std::array<std::uint8_t, 256>;

// A studio's own whole numbers, for its own game mode.
using Custom = std::map<std::string, std::int32_t, std::less<>>;

// Lengths are in 1/1024 of a cell, and run from rim to rim.
struct Weapon {
  std::string name;
  std::vector<std::int32_t> damage;  // to each type, before armour; 0 where it cannot hit
  Coord range = 0;
  Coord min_range = 0;
  std::int32_t cooldown_ms = 1000;
  Coord projectile_speed = 0;  // a second; 0 hits at once
  Coord splash = 0;
};

inline constexpr int kMaxResources = 8;
// An amount of each of Rules::resources.
using Price = std::array<std::int32_t, kMaxResources>;

// What a type is worth and can do. Lists hold indices into Rules::types.
struct Traits {
  std::int32_t health = 0;  // 0 for a mine, which cannot be hurt
  std::int32_t armour = 0;
  std::optional<std::uint8_t> weapon;  // an index into Rules::weapons
  std::int32_t cost = 0;
  std::int32_t time_ms = 0;  // to train or build
  std::int32_t supply = 0;
  std::int32_t houses = 0;
  std::vector<std::uint8_t> makes;  // a building trains them, and a unit builds them
  std::vector<std::uint8_t> needs;
  std::int32_t carries = 0;
  std::int32_t gather_ms = 0;
  bool depot = false;
  std::int32_t gold = 0;     // above 0, it is a mine
  std::int32_t diggers = 0;  // how many can work a mine at once
  bool vital = false;
  Custom custom;
  maps::Property properties{};  // all of `custom`, with its text, lists and tables

  Price price{};              // `cost` is the first of these
  std::uint8_t resource = 0;  // of which a mine holds `gold`
  // Bit n stands for resource n: those that a worker gathers, or that a depot takes.
  std::uint8_t resources = UINT8_MAX;
  // Indices into Rules::upgrades, and then into Rules::abilities.
  std::vector<std::uint8_t> researches{}, needs_upgrades{}, abilities{};
  std::int32_t holds = 0;  // the room that it has for cargo
  std::int32_t bulk = 1;   // the room that it takes; 0 if it cannot board
  bool cloaked = false;
  Coord detects = 0;
};

// Ground that workers can harvest, such as trees.
struct Crop {
  std::string symbols;
  std::uint8_t resource = 0;
  std::int32_t amount = 0;             // in each cell
  maps::Ground leaves = maps::kPlain;  // once that is gone
};

struct Upgrade {
  std::string name;
  Price price{};
  std::int32_t time_ms = 0;
  std::vector<std::uint8_t> needs, needs_upgrades;  // buildings, and other upgrades
  // It adds these four to each of the player's units of those types.
  std::vector<std::uint8_t> types;
  std::int32_t damage = 0, armour = 0;
  Coord speed = 0, sight = 0;
  std::vector<std::array<std::uint8_t, 2>> becomes;  // units of the first type turn into the second
};

// An order of the mode's own, for which the skirmish walks a unit into range and keeps the time.
struct Ability {
  enum class Aim : std::uint8_t { Nothing, Place, Enemy, Friend };

  std::string name;
  Aim aim = Aim::Nothing;
  Coord range = 0;
  std::int32_t cooldown_ms = 0;
  Price price{};
};

struct Faction {
  std::string name;
  std::vector<std::int32_t> start_units;  // how many of each type, beside Rules::start_units
};

struct Rules {
  Elevations elevations{};
  std::vector<sim::MovementClass> movement_classes;
  std::vector<sim::UnitType> types;  // units, then buildings, then mines, each in the file's order
  std::vector<Traits> traits;        // one for each type
  std::vector<Weapon> weapons;

  std::int32_t start_gold = 0;
  std::vector<std::int32_t> start_units;  // how many of each type
  std::int32_t max_supply = 0;
  std::int32_t time_limit_s = 0;  // 0 for none
  bool score_decides = false;     // at the time limit
  Custom custom;

  // All of it as JSON, which is how clients and replays get it.
  std::string json;

  maps::Property properties{};                 // as in Traits
  std::vector<std::string> resources{"gold"};  // gold is always the first
  Price start_resources{};                     // `start_gold` is the first of these
  std::vector<Crop> crops{};
  std::vector<Upgrade> upgrades{};
  std::vector<Ability> abilities{};
  std::vector<Faction> factions{};

  std::optional<std::uint8_t> type_named(std::string_view name) const {
    for (std::size_t i = 0; i < types.size(); ++i) {
      if (types[i].name == name) return static_cast<std::uint8_t>(i);
    }
    return std::nullopt;
  }
};

}  // namespace tickmarch::game
