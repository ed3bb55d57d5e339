// What a rules file defines. See docs/rules.md.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "tickmarch/sim/setup.h"

namespace tickmarch::game {

// By kind of ground. A unit sees neither onto nor past ground that is higher than its own.
using Elevations = std::array<std::uint8_t, 256>;

struct Rules {
  Elevations elevations{};
  std::vector<sim::MovementClass> movement_classes;
  std::vector<sim::UnitType> types;
  // All of it as JSON, which is how clients and replays get it.
  std::string json;
};

}  // namespace tickmarch::game
