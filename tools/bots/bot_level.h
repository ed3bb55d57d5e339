// The --bot-level setting, shared by every command that has bots.
#pragma once

#include "tickmarch/server/modes/bots/bot.h"
#include "tickmarch/tools/cli/shared_settings.h"

namespace tickmarch::tools {

inline Setting bot_level_setting() {
  return choice_setting("bot-level", "The bots' difficulty in a skirmish",
                        {server::kBotLevelNames.begin(), server::kBotLevelNames.end()});
}

inline server::BotLevel bot_level_from(const Arguments& arguments) {
  return arguments.text("bot-level") == "easy" ? server::BotLevel::Easy : server::BotLevel::Hard;
}

}  // namespace tickmarch::tools
