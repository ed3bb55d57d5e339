// What a rules file defines. See docs/rules.md. Later releases only add members, at the end.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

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

  std::optional<std::uint8_t> type_named(std::string_view name) const {
    for (std::size_t i = 0; i < types.size(); ++i) {
      if (types[i].name == name) return static_cast<std::uint8_t>(i);
    }
    return std::nullopt;
  }
};

}  // namespace tickmarch::game
