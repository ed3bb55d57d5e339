// What the table that a mode's file returns says of the mode.
#pragma once

#include <array>
#include <bitset>
#include <optional>

#include "tickmarch/server/modes/script/program.h"

namespace tickmarch::script {

// Those from Damage on need the skirmish.
enum class Hook : std::uint8_t {
  Start,
  Tick,
  Check,
  Order,
  OrderBegan,
  Event,
  Finish,
  Migrate,
  Damage,
  Died,
  Completed,
  Researched,
  AbilityUsed,
  ChooseTarget,
};
inline constexpr auto kHookNames = std::to_array<const char*>(
    {"start", "tick", "check", "order", "order_began", "event", "finish", "migrate", "damage",
     "died", "completed", "researched", "ability_used", "choose_target"});

struct Declaration {
  // It has no make(). The name is empty if the file gives none, and the paths are as written.
  game::ModeInfo info;
  bool on_skirmish = false;
  std::int32_t version = 1;              // the script's own, for its hook migrate
  std::bitset<kHookNames.size()> hooks;  // those that are defined
  std::optional<std::vector<std::string>> choosing_types;
};

// Throws ScriptError.
Declaration read_declaration(Program& program);

}  // namespace tickmarch::script
